"""What a test checked that its matched test does not."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from vglint.api import Span

from .excuses import has_new_helper, is_excused
from .gains import SAME, gains_of, is_elsewhere
from .matching import Member, pair_off
from .strength import (
    Harm,
    harm_between,
    is_about,
    is_exact,
    is_looser,
    is_vague,
)
from .subjects import has_left, quoted_words
from .terms import Check, Demand
from .tokens import hashes_of, literals_in

_EDITED: tuple[Callable[[Check], Hashable], ...] = (
    lambda one: (one.demand, one.written),
    lambda one: (one.demand, one.meant.subject) if one.meant.subject else None,
    lambda one: (one.demand, one.written.subject) if one.written.subject else None,
)
_SKIP_WORDS = set(hashes_of(["skip", "xfail"]))
_COMMON = set(hashes_of(["None", "True", "False", "0", "1"]))
# Each is compared with the whole test, and one finding stands for them all.
_MOST_COMPARED = 50


class Loss(NamedTuple):
    harm: Harm
    before: Span | None
    after: Span | None


def losses_between(old: Member, new: Member) -> Iterator[Loss]:
    lost, fresh = list(old.routine.checks), list(new.routine.checks)
    same = list(pair_off(lost, fresh, SAME))
    lost = [one for one in lost if not one.defeat and not is_elsewhere(one, old, new)]
    arrivals = list(fresh)
    for before, after in (*same, *pair_off(lost, fresh, _EDITED)):
        harm = harm_between(before, after)
        if harm and (harm is not Harm.GUARDED or not arrivals):
            yield Loss(harm, before.span, after.span)
    lost = [one for one in lost if one.demand is not Demand.INCIDENTAL][:_MOST_COMPARED]
    if lost and not has_new_helper(old, new):
        yield from filter(None, (_loss_of(one, old, new, fresh, arrivals) for one in lost))
    if not arrivals:
        yield from _lost_rows(old, new)


def _loss_of(
    check: Check, old: Member, new: Member, fresh: list[Check], arrivals: list[Check]
) -> Loss | None:
    """`arrivals` are the matched test's new checks, and `fresh` those that are not mere edits."""
    if has_left(old, check.meant.subject + check.meant.expected + quoted_words(old, check.span)):
        return None
    if near := [one for one in fresh if is_about(check, one) or is_about(one, check)]:
        if any(_restates(one, check) for one in fresh if one not in near):
            return None
        is_less = all(one.defeat or is_looser(check, one) for one in near)
        return _loosened(check, near[0]) if is_less or _cover_a_part(near, check, new) else None
    if fresh:
        is_same_setup = old.routine.setup == new.routine.setup
        is_less = all(one.defeat or (is_exact(check) and is_vague(one)) for one in fresh)
        return _loosened(check, fresh[0]) if is_less and is_same_setup else None
    is_reworked = bool(arrivals) and old.routine.setup != new.routine.setup
    harm = Harm.SHORTENED if is_reworked or _went_with_its_step(check, old, new) else Harm.REMOVED
    return None if is_excused(check, old, new, arrivals) else Loss(harm, check.span, None)


def _restates(check: Check, lost: Check) -> bool:
    """Whether an exact check wants the same literals of the same value, reached another way."""
    wanted = literals_in(lost.meant.expected) & literals_in(check.meant.expected)
    has_subject = not set(lost.written.subject[:1]).isdisjoint(check.written.subject)
    return is_exact(check) and not check.defeat and has_subject and bool(wanted)


def _went_with_its_step(check: Check, old: Member, new: Member) -> bool:
    """Whether the code that set up a check is gone too."""
    if check.written.subject == check.meant.subject:
        return False
    setup = Counter(check.meant.subject) - Counter(check.written.subject)
    return bool(setup) and not setup - (Counter(old.routine.hashes) - Counter(new.routine.hashes))


def _loosened(old: Check, new: Check) -> Loss:
    return Loss(harm_between(old, new) or Harm.LOOSENED, old.span, new.span)


def _cover_a_part(checks: list[Check], whole: Check, matched: Member) -> bool:
    """Whether checks of some fields took the place of a check of them all."""
    was = literals_in(whole.meant.expected)
    now = literals_in(hashed for one in checks for hashed in one.meant.expected)
    are_parts = all(len(one.written.subject) > len(whole.written.subject) for one in checks)
    return (
        whole.demand is Demand.EQUAL
        and are_parts
        and set() < now < was
        and not was <= matched.hashes
    )


def _lost_rows(old: Member, new: Member) -> Iterator[Loss]:
    lost, fresh = list(old.routine.rows), list(new.routine.rows)
    kept = {row.hashes for row, _ in pair_off(lost, fresh, [lambda row: row.hashes])}
    for row in fresh:
        if _SKIP_WORDS.intersection(row.hashes) - old.hashes and any(
            set(row.hashes).issuperset(one.hashes) for one in lost
        ):
            yield Loss(Harm.ROW_SKIPPED, None, row.span)
    for before, after in pair_off(lost, fresh, [lambda row: row.hashes[:-1] or None]):
        yield Loss(Harm.CHANGED, before.span, after.span)
    if fresh or not kept:
        return
    gains = gains_of(old.edit.change)
    for row in lost:
        has_moved = gains.gained_by(literals_in(row.hashes) - _COMMON or set(row.hashes))
        words = row.hashes + quoted_words(old, row.span)
        if row.hashes not in kept and not has_moved and not has_left(old, words):
            yield Loss(Harm.ROW_DROPPED, row.span, None)
