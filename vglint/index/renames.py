"""Which new files are old ones that moved. Git cannot say, since a snapshot may be in memory."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from vglint.index.index import SourceFile

_LEAST_LIKENESS = 0.5
_SAME_NAME_BONUS = 0.2
# A line that this many files have tells none of them apart, and would make the search quadratic.
_MOST_HOLDERS = 20


def find_renames(
    deleted: Sequence[SourceFile], added: Sequence[SourceFile]
) -> dict[SourceFile, SourceFile]:
    """The old file of each new one that has one."""
    if not deleted or not added:
        return {}
    pairs = sorted(_likenesses(deleted, added), key=lambda p: (-p[0], p[1].path, p[2].path))
    origins: dict[SourceFile, SourceFile] = {}
    taken = set()
    for _, old, new in pairs:
        if new not in origins and old not in taken:
            origins[new] = old
            taken.add(old)
    return origins


def _likenesses(
    deleted: Sequence[SourceFile], added: Sequence[SourceFile]
) -> Iterator[tuple[float, SourceFile, SourceFile]]:
    old_lines = {old: _distinct_lines(old) for old in deleted}
    holders: dict[object, list[SourceFile]] = defaultdict(list)
    for old, lines in old_lines.items():
        for mark in (*lines, (old.name, lines)):
            holders[mark].append(old)
    for new in added:
        lines = _distinct_lines(new)
        sharing = Counter(
            old
            for mark in (*lines, (new.name, lines))
            if len(holders[mark]) <= _MOST_HOLDERS or not isinstance(mark, str)
            for old in holders[mark][:_MOST_HOLDERS]
        )
        for old, _ in sharing.most_common(_MOST_HOLDERS):
            total = len(lines) + len(old_lines[old])
            likeness = 2 * len(lines & old_lines[old]) / total if total else 1
            likeness += _SAME_NAME_BONUS * (old.name == new.name)
            if likeness >= _LEAST_LIKENESS and old.language == new.language:
                yield likeness, old, new


def _distinct_lines(file: SourceFile) -> frozenset[str]:
    """Without the quotes and line endings that formatters disagree on."""
    text = (file.index.read(file.path) or "").replace("'", '"')
    lines = (line.strip().rstrip(",;") for line in text.split("\n"))
    return frozenset(line for line in lines if len(line) > 3)
