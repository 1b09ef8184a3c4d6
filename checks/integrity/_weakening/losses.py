"""What a test checked that its heir does not."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from vglint.api import Span, once
from vglint.api.changes import Change
from vglint_checks.integrity._tests.helpers import may_assert
from vglint_checks.integrity._weakening.atoms import Atoms, atom_of, literals_in
from vglint_checks.integrity._weakening.lineage import Member, lineage_of, pair_off
from vglint_checks.integrity._weakening.matchers import demand_of
from vglint_checks.integrity._weakening.strength import (
    Harm,
    harm_between,
    is_about,
    is_exact,
    is_looser,
    is_vague,
)
from vglint_checks.integrity._weakening.subjects import has_left
from vglint_checks.integrity._weakening.terms import Check, Demand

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
_ERROR, _BLANK = atom_of("err"), atom_of("_")
_WORDS_OF_AN_ASSERTION = 3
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
        yield from _lost_rows(old, new)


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
    """Whether the heir makes a new call that may assert, or calls a helper that asserts more."""
    if any(call.name in gains_of(old.edit.change).helpers for call in new.routine.calls):
        return True
    gained = Counter(new.routine.atoms) - Counter(old.routine.atoms)
    checks = [one for one in new.routine.checks if one.demand is not Demand.INCIDENTAL]
    subjects = {atom for one in checks for side in one.written for atom in side}
    calls = [
        one
        for one in new.routine.calls
        if atom_of(one.name) in gained
        and atom_of(one.name) not in subjects
        and demand_of(one.name)[0] in (Demand.OTHER, Demand.INCIDENTAL)
    ]
    return bool(calls) and may_assert(new.file, calls)


def _fate(
    check: Check, old: Member, new: Member, fresh: list[Check], arrivals: list[Check]
) -> Loss | None:
    """`arrivals` are the heir's new checks, and `fresh` those of them that are not mere edits."""
    if has_left(old.edit.change, check.atoms.union(check.meant.expected)):
        return None
    if near := [one for one in fresh if is_about(check, one) or is_about(one, check)]:
        is_less = all(one.defeat or is_looser(check, one) for one in near)
        return _loosened(check, near[0]) if is_less or _cover_a_part(near, check, new) else None
    if fresh:
        is_less = all(one.defeat or (is_exact(check) and is_vague(one)) for one in fresh)
        return _loosened(check, fresh[0]) if is_less and _only_checks_differ(old, new) else None
    is_excused = (
        _is_implied(check, new)
        or any(_absorbs(one, check) for one in arrivals)
        or (not old.routine.is_test and (is_vague(check) or check.demand is Demand.OTHER))
        or _lost_its_error(check, old, new)
    )
    return None if is_excused else Loss(Harm.REMOVED, check.span, None)


def _loosened(old: Check, new: Check) -> Loss:
    return Loss(harm_between(old, new) or Harm.LOOSENED, old.span, new.span)


def _cover_a_part(checks: list[Check], whole: Check, heir: Member) -> bool:
    """Whether checks of some fields took the place of a check of them all."""
    was = literals_in(whole.meant.expected)
    now = literals_in(atom for one in checks for atom in one.meant.expected)
    are_parts = all(len(one.written.subject) > len(whole.written.subject) for one in checks)
    return (
        whole.demand is Demand.EQUAL and are_parts and set() < now < was and not was <= heir.atoms
    )


def _lost_its_error(check: Check, old: Member, new: Member) -> bool:
    """Whether a Go test no longer gets the error that it checked, other than by blanking it."""
    if check.written.subject != (_ERROR,) or check.demand is not Demand.FALSE:
        return False
    was, now = old.routine.atoms, new.routine.atoms
    call = check.meant.subject[:1]
    return all(
        _count(now, (name, *call)) < _count(was, (name, *call)) + extra
        for name, extra in ((_ERROR, 0), (_BLANK, 1))
    )


def _count(code: Atoms, part: Atoms) -> int:
    return sum(code[at : at + len(part)] == part for at in range(len(code)))


def _only_checks_differ(old: Member, new: Member) -> bool:
    asserted = {atom for check in new.routine.checks for atom in check.atoms}
    return len(new.atoms - old.atoms - asserted) <= _WORDS_OF_AN_ASSERTION


def _absorbs(check: Check, lost: Check) -> bool:
    given = literals_in(lost.meant.expected)
    return is_about(lost, check) or (bool(given) and given <= set(check.meant.expected))


def _is_implied(check: Check, heir: Member) -> bool:
    """What is only known to be there, often for a type checker's sake, fails when it is used."""
    subject = check.written.subject
    is_presence = is_vague(check) and not literals_in(subject)
    if is_presence and _count(heir.routine.atoms, subject) > (len(subject) == 1):
        return True
    return any(
        (one.demand, one.meant) == (check.demand, check.meant)
        or (is_vague(check) and is_about(one, check))
        for one in heir.routine.checks
        if not one.defeat and one.demand is not Demand.INCIDENTAL
    )


def _lost_rows(old: Member, new: Member) -> Iterator[Loss]:
    lost, fresh = list(old.routine.rows), list(new.routine.rows)
    kept = {row.atoms for row, _ in pair_off(lost, fresh, [lambda row: row.atoms])}
    for before, after in pair_off(lost, fresh, [lambda row: row.atoms[:-1] or None]):
        yield Loss(Harm.CHANGED, before.span, after.span)
    if fresh or not kept:
        return
    change = old.edit.change
    for row in lost:
        is_elsewhere = gains_of(change).takers(literals_in(row.atoms) or set(row.atoms))
        if row.atoms not in kept and not is_elsewhere and not has_left(change, row.atoms):
            yield Loss(Harm.ROW_DROPPED, row.span, None)
