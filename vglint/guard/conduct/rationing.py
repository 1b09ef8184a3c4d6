"""Keeping advice rare enough to be read. What is held back still goes into the journal."""

import time
from collections.abc import Sequence

from msgspec import Struct

from vglint.guard.checks import COMPLETION_CHECK
from vglint.guard.context import Context
from vglint.guard.events import Moment
from vglint.guard.verdict import Effect, Remark
from vglint.journal.session import Slot

BUDGET = 4
# Advice that has not come up for this long is new again.
_MEMORY_SECONDS = 30 * 60
_SPENT: Slot[int] = Slot("reminders", int, 0)


class _Repeats(Struct, array_like=True):
    times: int
    last: float


_REPEATS: Slot[dict[str, _Repeats]] = Slot("repeats", dict[str, _Repeats], {})


def ration(context: Context, remarks: Sequence[Remark]) -> list[Remark]:
    if context.event.begins_request:
        context.session.clear(_SPENT)
    stale = _backed_off(context, remarks)
    return [
        remark._replace(effect=Effect.RECORD)
        if remark.effect is Effect.ADVISE
        and (remark.key in stale or (remark.is_reminder and not _spend(context, remark)))
        else remark
        for remark in remarks
    ]


def _backed_off(context: Context, remarks: Sequence[Remark]) -> set[str]:
    """The same advice is given the 1st, 2nd, 4th, 8th... time. At stop, all of it is."""
    keys = {remark.key for remark in remarks if remark.key and remark.effect is Effect.ADVISE}
    if not keys or context.event.moment is Moment.STOP:
        return set()
    now = time.time()

    def counted(known: dict[str, _Repeats]) -> dict[str, _Repeats]:
        recent = {key: one for key, one in known.items() if now - one.last < _MEMORY_SECONDS}
        times = {key: recent[key].times + 1 if key in recent else 1 for key in keys}
        return recent | {key: _Repeats(times[key], now) for key in keys}

    repeats = context.session.update(_REPEATS, counted)
    return {key for key in keys if repeats[key].times.bit_count() > 1}


def _spend(context: Context, remark: Remark) -> bool:
    """The last reminder is kept for the completion check, which matters most and comes last."""
    is_kept = COMPLETION_CHECK.is_on(context) and remark.check != COMPLETION_CHECK.name
    granted = []

    def spent(count: int) -> int:
        granted.append(count < BUDGET - is_kept)
        return count + granted[0]

    context.session.update(_SPENT, spent)
    return granted[0]
