"""The ways in which hosts change a file, replayed in memory on text with plain newlines."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

# Typographic quotes, dashes and spaces, which a patch may spell plainly.
_PLAIN = {
    code: plain
    for plain, codes in (
        ("'", range(0x2018, 0x201C)),
        ('"', range(0x201C, 0x2020)),
        ("-", (*range(0x2010, 0x2016), 0x2212)),
        (" ", (*range(0x2002, 0x200B), 0xA0, 0x202F, 0x205F, 0x3000)),
    )
    for code in codes
}
# Strictest first.
_SPELLINGS: tuple[Callable[[str], str], ...] = (
    str,
    str.rstrip,
    str.strip,
    lambda line: line.strip().translate(_PLAIN),
)


class NoMatchError(Exception):
    """The outcome cannot be known. Hosts match more loosely, so the edit may still succeed."""


class NoFileError(Exception):
    """The file to edit does not exist."""


@dataclass(frozen=True)
class Operation:
    """On its own, a change to a file that cannot be replayed."""

    path: Path

    @property
    def target(self) -> Path:
        """Where the file is afterwards."""
        return self.path

    def apply(self, text: str | None) -> str | None:
        """The text afterwards. None stands for no file."""
        raise NoMatchError

    def undo(self, text: str | None) -> str | None:
        """The text before, from the text afterwards."""
        raise NoMatchError


@dataclass(frozen=True)
class Write(Operation):
    content: str | None
    """None deletes the file."""

    def apply(self, text: str | None) -> str | None:
        return self.content


@dataclass(frozen=True)
class Replace(Operation):
    pairs: tuple[tuple[str, str], ...]
    """Old and new texts. All are looked for in the file as it was."""
    everywhere: bool = False
    takes_newline: bool = False
    """Deleting a line's text deletes its newline too."""

    def apply(self, text: str | None) -> str | None:
        if text is None:
            raise NoFileError
        pairs = [(self._extent(old, new, text), new) for old, new in self._plain_pairs()]
        if not self.everywhere:
            return _swapped(text, pairs)
        for old, new in pairs:
            if not old or old not in text:
                raise NoMatchError
            text = text.replace(old, new)
        return text

    def undo(self, text: str | None) -> str | None:
        if text is None:
            raise NoMatchError
        # Old text may look like the new, so only a single place is certain.
        return _swapped(text, [(new, old) for old, new in self._plain_pairs()])

    def _plain_pairs(self) -> list[tuple[str, str]]:
        return [(old.replace("\r\n", "\n"), new.replace("\r\n", "\n")) for old, new in self.pairs]

    def _extent(self, old: str, new: str, text: str) -> str:
        is_deletion = self.takes_newline and not new and not old.endswith("\n")
        return f"{old}\n" if is_deletion and f"{old}\n" in text else old


def _swapped(text: str, pairs: list[tuple[str, str]]) -> str:
    """Each old text must be in one place, and no two places may overlap."""
    if any(not old or old not in text or text.find(old) != text.rfind(old) for old, _ in pairs):
        raise NoMatchError
    places = sorted((text.index(old), text.index(old) + len(old), new) for old, new in pairs)
    if any(end > start for (_, end, _), (start, _, _) in pairwise(places)):
        raise NoMatchError
    for start, end, new in reversed(places):
        text = text[:start] + new + text[end:]
    return text


class Hunk(NamedTuple):
    lines: tuple[str, ...]
    """Each begins with `-`, `+` or a space."""
    anchors: tuple[str, ...] = ()
    """Lines to pass before looking for the old ones."""
    is_at_end: bool = False

    @property
    def old(self) -> list[str]:
        return [line[1:] for line in self.lines if line[0] != "+"]

    def inverse(self) -> "Hunk":
        signs = {"+": "-", "-": "+"}
        return self._replace(lines=tuple(signs.get(line[0], " ") + line[1:] for line in self.lines))

    def rewrite(self, found: list[str]) -> Iterator[str]:
        """Context stays as the file has it, however loosely the hunk spelt it."""
        old = iter(found)
        for line in self.lines:
            text = line[1:] if line[0] == "+" else next(old)
            if line[0] != "-":
                yield text


@dataclass(frozen=True)
class Patch(Operation):
    hunks: tuple[Hunk, ...]
    moved_to: Path | None = None

    @property
    def target(self) -> Path:
        return self.moved_to or self.path

    def apply(self, text: str | None) -> str | None:
        if text is None:
            raise NoFileError
        return _patched(text, self.hunks)

    def undo(self, text: str | None) -> str | None:
        inverses = [hunk.inverse() for hunk in self.hunks if hunk.old]
        if text is None or not all(hunk.old for hunk in inverses):
            raise NoMatchError
        appended = tuple(line for hunk in self.hunks if not hunk.old for line in hunk.lines)
        if appended:
            text = _patched(text, [Hunk(appended, is_at_end=True).inverse()])
        return _patched(text, inverses)


def _patched(text: str, hunks: Iterable[Hunk]) -> str:
    """The first match after the previous hunk wins, and a hunk that only adds goes last."""
    lines = text.removesuffix("\n").split("\n") if text else []
    finder = _LineFinder(lines)
    done: list[str] = []
    appended: list[str] = []
    copied = position = 0
    for hunk in hunks:
        for anchor in hunk.anchors:
            position = finder.find([anchor], position) + 1
        if not hunk.old:
            appended += hunk.rewrite([])
            continue
        start, hunk = _placed(hunk, finder, position, len(lines))
        position = start + len(hunk.old)
        done += [*lines[copied:start], *hunk.rewrite(lines[start:position])]
        copied = position
    return "".join(f"{line}\n" for line in (*done, *lines[copied:], *appended))


def _placed(hunk: Hunk, finder: "_LineFinder", position: int, length: int) -> tuple[int, Hunk]:
    """A blank line that ends a hunk may be only the space before the next."""
    trimmed = [hunk._replace(lines=hunk.lines[:-1])] if hunk.lines[-1] == " " else []
    for one in (hunk, *trimmed):
        with suppress(NoMatchError):
            start = max(position, length - len(one.old)) if one.is_at_end else position
            return finder.find(one.old, start), one
    raise NoMatchError


class _LineFinder:
    """Finds a run of lines: as they are, or else by ever looser spellings."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._joined: dict[Callable[[str], str], tuple[str, list[int]]] = {}

    def find(self, run: list[str], start: int) -> int:
        for spell in _SPELLINGS:
            if spell not in self._joined:
                self._joined[spell] = _joined(map(spell, self._lines))
            text, starts = self._joined[spell]
            if (at := text.find(_joined(map(spell, run))[0], starts[start])) >= 0:
                return bisect_left(starts, at)
        raise NoMatchError


def _joined(lines: Iterable[str]) -> tuple[str, list[int]]:
    """The lines, each between newlines, and the offset of the newline before each."""
    parts = [f"\n{line}" for line in lines]
    return "".join(parts) + "\n", [0, *accumulate(map(len, parts))]
