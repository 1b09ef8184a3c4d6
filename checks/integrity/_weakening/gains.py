"""Where a check may have gone: what a change adds to its tests."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable

from vglint.api import once
from vglint.api.changes import Change

from .matching import Member, matching_of, pair_off
from .terms import Check
from .tokens import literals_in


def exact_form(one: Check) -> Hashable:
    return one.demand, one.written, one.meant, one.slack, one.defeat, one.guard


SAME: tuple[Callable[[Check], Hashable], ...] = (
    exact_form,
    lambda one: (one.demand, frozenset(one.meant), one.slack, one.defeat),
    lambda one: (one.demand, frozenset(one.written), one.slack, one.defeat),
)
"""The ways in which two checks are the same, strictest first."""


class Gains:
    """What a change's tests have that they lacked before."""

    def __init__(self, change: Change) -> None:
        matching = matching_of(change)
        self.checks: set[Hashable] = set()
        self.helpers: set[str] = set()
        """The routines, other than tests, that check something new."""
        self._holders: dict[int, set[Member]] = defaultdict(set)
        for new in (one for members in matching.after.values() for one in members):
            old = matching.originals.get(new)
            if old and old.routine.hashes == new.routine.hashes:
                continue
            fresh = [one for one in new.routine.checks if not one.defeat]
            list(pair_off(list(old.routine.checks) if old else [], fresh, SAME))
            self.checks.update(key(check) for check in fresh for key in SAME[1:])
            if fresh and not new.routine.is_test:
                self.helpers.add(new.routine.name)
            gained = Counter(new.routine.hashes) - Counter(old.routine.hashes if old else ())
            for hashed in gained:
                self._holders[hashed].add(new)

    def has(self, check: Check) -> bool:
        return any(key(check) in self.checks for key in SAME[1:])

    def gained_by(self, hashes: set[int]) -> set[Member]:
        """The routines that gained all of these tokens."""
        groups = sorted((self._holders.get(hashed, set()) for hashed in hashes), key=len)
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
    names = check.hashes - given
    return any(
        other is not new and 2 * len(names & other.hashes) >= len(names)
        for other in gains.gained_by(given)
    )
