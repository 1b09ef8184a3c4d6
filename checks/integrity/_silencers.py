"""Which of a change's suppressions were there before, perhaps in another place or shape."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass

from vglint.api import SourceFile, once
from vglint.api.changes import Change, FileChange
from vglint.api.suppressions import Suppression, suppressions_in
from vglint.model.outline import LAST_ROW

_LEAST_LIKENESS = 0.6
# Keeps the search linear where a change rewrites thousands of suppressed lines.
_MOST_CANDIDATES = 200
_ROWS_OF_SUBJECT = 3
_WORD = re.compile(r"\w+")


@dataclass(eq=False)
class Silencer:
    edit: FileChange
    comment: Suppression
    symbol: str
    subject: tuple[str, ...] | None
    """The words of the code that it covers; None if the text is not at hand."""
    narrower: "Silencer | None" = None
    """What stood in its place, if it was widened."""

    @property
    def is_file_wide(self) -> bool:
        return self.comment.last_row == LAST_ROW

    def includes(self, other: "Silencer") -> bool:
        if other.is_file_wide and not self.is_file_wide:
            return False
        mine, theirs = self.comment.codes, other.comment.codes
        # `@ts-expect-error` is the stricter form of `@ts-ignore`.
        if not mine or (mine, theirs) == (("ts-ignore",), ("ts-expect-error",)):
            return True
        return bool(theirs) and set(theirs) <= set(mine)


@once
def new_silencers(change: Change) -> dict[FileChange, list[Silencer]]:
    old = [one for edit in change.files for one in _silencers(edit, edit.before)]
    new = [one for edit in change.files for one in _silencers(edit, edit.after)]
    pairing = _Pairing(old, new)
    pairing.pair(lambda one: (one.edit, one.comment.tool, one.symbol, one.subject))
    pairing.pair(lambda one: (one.edit, one.comment.tool, one.subject))
    pairing.pair(lambda one: (one.comment.tool, one.subject))
    rewritten = list(pairing.old)
    pairing.pair(lambda one: (one.edit, one.comment.tool), _resembles)
    pairing.pair(lambda one: (one.edit, one.comment.tool, one.symbol))
    pairing.pair(lambda one: one.comment.tool, _resembles)
    predecessors = _grouped(rewritten, lambda one: one.edit)
    found = defaultdict(list)
    for one in pairing.new:
        nearby = predecessors[one.edit][:_MOST_CANDIDATES]
        if not any(_is_rewritten(other, one) for other in nearby):
            alike = (o for o in nearby if o.comment.tool == one.comment.tool and one.includes(o))
            one.narrower = next((other for other in alike if _resembles(other, one)), None)
            found[one.edit].append(one)
    return dict(found)


class _Pairing:
    """Holds those on each side that have no partner yet."""

    def __init__(self, old: list[Silencer], new: list[Silencer]) -> None:
        self.old = old
        self.new = new

    def pair(
        self,
        key: Callable[[Silencer], Hashable],
        fits: Callable[[Silencer, Silencer], bool] = lambda old, new: True,
    ) -> None:
        groups = _grouped(self.old, key)
        unpaired = []
        for one in self.new:
            group = groups[key(one)]
            candidates = group[:_MOST_CANDIDATES]
            if partner := next((o for o in candidates if o.includes(one) and fits(o, one)), None):
                group.remove(partner)
            else:
                unpaired.append(one)
        self.old = [one for group in groups.values() for one in group]
        self.new = unpaired


def _grouped(
    silencers: list[Silencer], key: Callable[[Silencer], Hashable]
) -> dict[Hashable, list[Silencer]]:
    groups = defaultdict(list)
    for one in silencers:
        groups[key(one)].append(one)
    return groups


def _resembles(old: Silencer, new: Silencer) -> bool:
    if old.subject is None or new.subject is None:
        return True
    before, after = set(old.subject), set(new.subject)
    return len(before & after) >= _LEAST_LIKENESS * min(len(before), len(after))


def _is_rewritten(old: Silencer, new: Silencer) -> bool:
    """Its line was split in several, or it now speaks to another tool."""
    if old.comment.tool != new.comment.tool:
        return old.subject == new.subject and old.is_file_wide >= new.is_file_wide
    return old.includes(new) and set(new.subject or ()) < set(old.subject or ())


def _silencers(edit: FileChange, file: SourceFile | None) -> Iterator[Silencer]:
    if file is None or not file.is_own or not (comments := suppressions_in(file)):
        return
    code = list(file.lines)
    for span in (comment.span for comment in comments if code):
        code[span.row - 1] = code[span.row - 1][: span.column - 1]
        code[span.row : span.end_row] = [""] * (span.end_row - span.row)
    for comment in comments:
        first = comment.first_row - 1
        covered = code[first : min(comment.last_row, first + _ROWS_OF_SUBJECT)]
        words = tuple(_WORD.findall(" ".join(covered))) if comment.last_row != LAST_ROW else ()
        definition = file.definition_at(comment.span.row)
        symbol = definition.qualified_name if definition else ""
        yield Silencer(edit, comment, symbol, words if code else None)
