"""What became of each test in a change, through edits, renames and moves."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from vglint.api import CODE, Role, SourceFile, once
from vglint.api.changes import Change, FileChange
from vglint.syntax.outline import regions

from .inventory import inventory
from .terms import Routine

T = TypeVar("T")

_LEAST_LIKENESS = 0.6
# A token that this many tests have tells none of them apart, and would make the search quadratic.
_MOST_HOLDERS = 40


@dataclass(eq=False)
class Member:
    """A routine on one side of a change."""

    edit: FileChange
    file: SourceFile
    routine: Routine

    @cached_property
    def hashes(self) -> frozenset[int]:
        return frozenset(self.routine.hashes)


class Matching:
    def __init__(self, change: Change) -> None:
        self.before: dict[FileChange, list[Member]] = {}
        self.after: dict[FileChange, list[Member]] = {}
        self.is_whole = True
        """False if a test may have gone where it cannot be seen."""
        for edit in change.files:
            old, new = _members(edit, edit.before), _members(edit, edit.after)
            self.is_whole &= new is not None
            if old is not None and new is not None:
                self.before[edit], self.after[edit] = old, new
        olds = [one for members in self.before.values() for one in members]
        news = [one for members in self.after.values() for one in members]
        self.matches = dict(pair_off(olds, news, _IDENTITIES))
        self.matches.update(_alike([one for one in olds if one.routine.is_test], news))
        self.originals = {new: old for old, new in self.matches.items()}


@once
def matching_of(change: Change) -> Matching:
    return Matching(change)


def _members(edit: FileChange, file: SourceFile | None) -> list[Member] | None:
    if file is None or file.language not in CODE:
        return []
    is_for_tests = any(side and side.roles & Role.TEST for side in (edit.before, edit.after))
    if not is_for_tests and not edit.file.unread:
        sides = filter(None, (edit.before, edit.after))
        if not any(Role.TEST in one.role for side in sides for one in side.fact(regions)):
            return []
    found = file.known(inventory)
    if found is None or not found.is_whole:
        return None
    return [
        Member(edit, file, routine)
        for routine in found.routines
        if is_for_tests or routine.is_test or Role.TEST in file.roles_at(routine.span.row)
    ]


_IDENTITIES: tuple[Callable[[Member], Hashable], ...] = (
    lambda one: (one.edit, one.routine.suite, one.routine.name, one.routine.hashes),
    lambda one: (one.routine.name, one.routine.hashes),
    lambda one: (one.edit, one.routine.is_test, one.routine.hashes),
    lambda one: (one.edit, one.routine.suite, one.routine.name),
    lambda one: one.routine.hashes or None,
)


def pair_off(
    olds: list[T], news: list[T], keys: Iterable[Callable[[T], Hashable]]
) -> Iterator[tuple[T, T]]:
    """Pair by each key in turn, and take the pairs out of both lists. None matches nothing."""
    for key in keys:
        if not (olds and news):
            return
        waiting = defaultdict(list)
        for new in reversed(news):
            waiting[key(new)].append(new)
        waiting.pop(None, None)
        pairs = [(old, rivals.pop()) for old in olds if (rivals := waiting.get(key(old)))]
        taken = {id(one) for pair in pairs for one in pair}
        olds[:] = [one for one in olds if id(one) not in taken]
        news[:] = [one for one in news if id(one) not in taken]
        yield from pairs


def _alike(olds: list[Member], news: list[Member]) -> Iterator[tuple[Member, Member]]:
    """Tests that were edited as they were renamed or moved."""
    holders = defaultdict(list)
    for new in news if olds else ():
        for mark in (new.routine.name, *new.hashes):
            holders[mark].append(new)
    scored: list[tuple[float, Member, Member]] = []
    for old in olds:
        groups = (holders.get(mark, ()) for mark in (old.routine.name, *old.hashes))
        near = Counter(new for group in groups if len(group) <= _MOST_HOLDERS for new in group)
        scored += ((_likeness(old, new), old, new) for new, _ in near.most_common(5))
    taken = set()
    for likeness, old, new in sorted(scored, key=lambda one: -one[0]):
        if likeness >= _LEAST_LIKENESS and old not in taken and new not in taken:
            taken |= {old, new}
            yield old, new


def _likeness(old: Member, new: Member) -> float:
    shared = len(old.hashes & new.hashes) / max(1, len(old.hashes | new.hashes))
    return shared + 0.3 * (old.routine.name == new.routine.name)
