"""`read-streak`: seven reads in a row, and nothing done."""

from collections.abc import Iterator

from vglint.guard.conduct.activity import only_reads
from vglint.guard.conduct.rationing import is_worth_repeating
from vglint.guard.context import Context
from vglint.guard.events import Read, Search, Shell
from vglint.guard.verdict import Effect, Remark
from vglint.journal.session import Slot

NAME = "read-streak"
_READS = 7
_STREAK: Slot[int] = Slot("read-streak", int, 0)
"""Once it reaches the limit it stays there, so that a request has one reminder."""
_STREAKS: Slot[int] = Slot("read-streaks", int, 0)


def begin_request(context: Context) -> list[Remark]:
    context.session.clear(_STREAK)
    return []


def count_read(context: Context) -> Iterator[Remark]:
    action, session = context.event.action, context.session
    streak = session.get(_STREAK)
    if context.event.agent or streak >= _READS:  # A subagent is often sent only to read.
        return
    if not (only_reads(action) if isinstance(action, Shell) else isinstance(action, Read | Search)):
        if streak:
            session.clear(_STREAK)
    elif session.update(_STREAK, lambda reads: reads + 1) == _READS:
        text = (
            f"that makes {_READS} reads in a row. If you know enough, act or answer; if the task"
            " needs more reading, carry on. Do not edit just because of this note"
        )
        is_said = is_worth_repeating(session.update(_STREAKS, lambda streaks: streaks + 1))
        yield Remark(NAME, Effect.ADVISE if is_said else Effect.RECORD, text, is_reminder=True)
