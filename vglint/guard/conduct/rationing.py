"""Keeping advice rare enough to be read. What is held back still goes into the journal."""

from collections import Counter
from collections.abc import Sequence

from vglint.guard.catalog import COMPLETION_CHECK
from vglint.guard.context import Context
from vglint.guard.events import Moment
from vglint.guard.verdict import Effect, Remark
from vglint.journal.session import Slot

BUDGET = 4
_SPENT: Slot[int] = Slot("reminders", int, 0)
_REPEATS: Slot[dict[str, int]] = Slot("repeats", dict[str, int], {})


def is_worth_repeating(times: int) -> bool:
    """The same advice is given the 1st, 2nd, 4th, 8th... time that it is due."""
    return times.bit_count() == 1


def ration(context: Context, remarks: Sequence[Remark]) -> list[Remark]:
    if context.event.begins_request:
        context.session.clear(_SPENT, _REPEATS)
    stale = _backed_off(context, remarks)
    return [
        remark._replace(effect=Effect.RECORD)
        if remark.effect is Effect.ADVISE
        and (remark.key in stale or (remark.is_reminder and not _spend(context, remark)))
        else remark
        for remark in remarks
    ]


def _backed_off(context: Context, remarks: Sequence[Remark]) -> set[str]:
    """At stop, all that still stands is said."""
    keys = {remark.key for remark in remarks if remark.key and remark.effect is Effect.ADVISE}
    if not keys or context.event.moment is Moment.STOP:
        return set()
    repeats = context.session.update(_REPEATS, lambda known: {**Counter(known) + Counter(keys)})
    return {key for key in keys if not is_worth_repeating(repeats[key])}


def _spend(context: Context, remark: Remark) -> bool:
    """The last reminder is kept for the completion check, which matters most and comes last."""
    is_kept = context.runs(COMPLETION_CHECK) and remark.check != COMPLETION_CHECK
    granted = []

    def spent(count: int) -> int:
        granted.append(count < BUDGET - is_kept)
        return count + granted[0]

    context.session.update(_SPENT, spent)
    return granted[0]
