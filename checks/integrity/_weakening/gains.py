"""Where a check may have gone: what a change adds to its tests."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable

from vglint.api import once
from vglint.api.changes import Change

from .atoms import literals_in
from .lineage import Member, lineage_of, pair_off
from .terms import Check

SAME: tuple[Callable[[Check], Hashable], ...] = (
    lambda one: (one.demand, one.written, one.meant, one.slack, one.defeat, one.guard),
    lambda one: (one.demand, frozenset(one.meant), one.slack, one.defeat),
    lambda one: (one.demand, frozenset(one.written), one.slack, one.defeat),
)
"""The ways in which two checks are the same, strictest first."""


class Gains:
    """What a change's tests have that their forebears lacked."""

    def __init__(self, change: Change) -> None:
        lineage = lineage_of(change)
        self.checks: set[Hashable] = set()
        self.helpers: set[str] = set()
        """The routines, other than tests, that check something new."""
        self._holders: dict[int, set[Member]] = defaultdict(set)
        for new in (one for members in lineage.after.values() for one in members):
            old = lineage.forebears.get(new)
            if old and old.routine.atoms == new.routine.atoms:
                continue
            fresh = [one for one in new.routine.checks if not one.defeat]
            list(pair_off(list(old.routine.checks) if old else [], fresh, SAME))
            self.checks.update(key(check) for check in fresh for key in SAME[1:])
            if fresh and not new.routine.is_test:
                self.helpers.add(new.routine.name)
            gained = Counter(new.routine.atoms) - Counter(old.routine.atoms if old else ())
            for atom in gained:
                self._holders[atom].add(new)

    def has(self, check: Check) -> bool:
        return any(key(check) in self.checks for key in SAME[1:])

    def takers(self, atoms: set[int]) -> set[Member]:
        """The routines that gained all of some atoms."""
        groups = sorted((self._holders.get(atom, set()) for atom in atoms), key=len)
        return groups[0].intersection(*groups[1:]) if groups else set()


@once
def gains_of(change: Change) -> Gains:
    return Gains(change)


def is_elsewhere(check: Check, old: Member, new: Member | None = None) -> bool:
    """Whether another routine took a check over, as it was or as a row of a table."""
    gains = gains_of(old.edit.change)
    if gains.has(check):
        return True
    given = literals_in((*check.meant.subject, *check.meant.expected))
    names = check.atoms - given
    return any(
        taker is not new and 2 * len(names & taker.atoms) >= len(names)
        for taker in gains.takers(given)
    )
