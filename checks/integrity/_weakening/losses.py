"""What a test checked that its heir does not."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from vglint.api import Span, once
from vglint.api.changes import Change
from vglint_checks.integrity._tests.helpers import may_assert
from vglint_checks.integrity._tests.model import sounds_asserting
from vglint_checks.integrity._weakening.atoms import atom_of, literals_in
from vglint_checks.integrity._weakening.lineage import Member, lineage_of, pair_off
from vglint_checks.integrity._weakening.strength import (
    Harm,
    harm_between,
    is_about,
    is_looser,
    is_vague,
)
from vglint_checks.integrity._weakening.subjects import has_left
from vglint_checks.integrity._weakening.terms import Check, Demand, Row

_SAME: tuple[Callable[[Check], Hashable], ...] = (
    lambda one: (one.demand, one.written, one.meant, one.slack, one.defeat, one.guard),
    lambda one: (one.demand, frozenset(one.meant), one.slack, one.defeat),
    lambda one: (one.demand, frozenset(one.written), one.slack, one.defeat),
)
_EDITED: tuple[Callable[[Check], Hashable], ...] = (
    lambda one: (one.demand, one.written),
    lambda one: (one.demand, one.meant.subject) if one.meant.subject else None,
    lambda one: (one.demand, one.written.subject) if one.written.subject else None,
)
_ERROR = atom_of("err")
_MOST_COMPARED = 200


class Loss(NamedTuple):
    harm: Harm
    before: Span | None
    after: Span | None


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
            list(pair_off(list(old.routine.checks) if old else [], fresh, _SAME))
            self.checks.update(key(check) for check in fresh for key in _SAME[1:])
            if fresh and not new.routine.is_test:
                self.helpers.add(new.routine.name)
            gained = Counter(new.routine.atoms) - Counter(old.routine.atoms if old else ())
            for atom in gained:
                self._holders[atom].add(new)

    def has(self, check: Check) -> bool:
        return any(key(check) in self.checks for key in _SAME[1:])

    def takers(self, atoms: set[int]) -> set[Member]:
        """The routines that gained all of some atoms."""
        groups = sorted((self._holders.get(atom, set()) for atom in atoms), key=len)
        return groups[0].intersection(*groups[1:]) if groups else set()


@once
def gains_of(change: Change) -> Gains:
    return Gains(change)


def losses_between(old: Member, new: Member) -> Iterator[Loss]:
    lost, fresh = list(old.routine.checks), list(new.routine.checks)
    same = list(pair_off(lost, fresh, _SAME))
    if (
        not lost
        and len(old.routine.rows) <= len(new.routine.rows)
        and not any(b.guard for _, b in same)
    ):
        return
    lost = [one for one in lost if not one.defeat and not is_elsewhere(one, old, new)]
    arrivals = list(fresh)
    for before, after in (*same, *pair_off(lost, fresh, _EDITED)):
        harm = harm_between(before, after)
        if harm and (harm is not Harm.GUARDED or not arrivals):
            yield Loss(harm, before.span, after.span)
    lost = [one for one in lost if one.demand is not Demand.INCIDENTAL]
    if lost and len(lost) * len(fresh) < _MOST_COMPARED**2 and not _has_new_helper(old, new):
        yield from filter(None, (_fate(one, old, new, fresh, arrivals) for one in lost))
    if not arrivals:
        yield from (Loss(Harm.ROW_DROPPED, row.span, None) for row in _dropped_rows(old, new))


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


def _has_new_helper(old: Member, new: Member) -> bool:
    before, gains = {call.name for call in old.routine.calls}, gains_of(old.edit.change)
    if any(call.name in gains.helpers for call in new.routine.calls):
        return True
    used = Counter(new.routine.atoms) - Counter(old.routine.atoms)
    calls = [
        one for one in new.routine.calls if one.name not in before or atom_of(one.name) in used
    ]
    return bool(calls) and may_assert(
        new.file, [one for one in calls if not sounds_asserting(one.name) or one.is_suspected]
    )


def _fate(
    check: Check, old: Member, new: Member, fresh: list[Check], arrivals: list[Check]
) -> Loss | None:
    """`arrivals` are the heir's new checks, and `fresh` those of them that are not mere edits."""
    if has_left(old.edit.change, check.atoms.union(check.meant.expected)):
        return None
    near = [one for one in fresh if is_about(check, one) or is_about(one, check)]
    if near:
        if all(one.defeat or is_looser(check, one) for one in near):
            return Loss(harm_between(check, near[0]) or Harm.LOOSENED, check.span, near[0].span)
        return None
    if tautology := next((one for one in fresh if one.defeat), None):
        return Loss(harm_between(check, tautology) or Harm.LOOSENED, check.span, tautology.span)
    if fresh or _is_implied(check, new) or any(is_about(check, one) for one in arrivals):
        return None
    if _ERROR in check.written.subject and check.demand is Demand.FALSE:
        return None
    return Loss(Harm.REMOVED, check.span, None)


def _is_implied(check: Check, heir: Member) -> bool:
    return any(
        (one.demand, one.meant) == (check.demand, check.meant)
        or (is_vague(check) and is_about(one, check))
        for one in heir.routine.checks
        if not one.defeat and one.demand is not Demand.INCIDENTAL
    )


def _dropped_rows(old: Member, new: Member) -> Iterator[Row]:
    lost, fresh = list(old.routine.rows), list(new.routine.rows)
    kept = {row.atoms for row, _ in pair_off(lost, fresh, [lambda row: row.atoms])}
    if fresh or not kept:
        return
    change = old.edit.change
    for row in lost:
        is_elsewhere = gains_of(change).takers(literals_in(row.atoms) or set(row.atoms))
        if row.atoms not in kept and not is_elsewhere and not has_left(change, row.atoms):
            yield row
