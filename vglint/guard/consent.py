"""The user's consent, where the host cannot ask for it."""

import sqlite3
import time

from vglint.guard.events import Event, Moment
from vglint.guard.verdict import Effect, Remark
from vglint.journal.session import Session, Slot
from vglint.model.text import digest

GRANT_MINUTES = 15
_REQUESTED: Slot[dict[str, float]] = Slot("requested", dict[str, float], {})
_GRANTED: Slot[dict[str, float]] = Slot("granted", dict[str, float], {})


def settle_questions(
    journal: sqlite3.Connection, event: Event, remarks: list[Remark]
) -> list[Remark]:
    """Turns each question into a refusal, unless the user has allowed this very call."""
    call = repr(event.action or event.arguments)
    code = digest(event.host, str(event.cwd), event.tool, call, event.text)[:8]
    if _take(journal, _GRANTED, code):
        return [r._replace(effect=Effect.RECORD) if r.effect is Effect.ASK else r for r in remarks]
    _add(journal, _REQUESTED, code)
    how = (
        "this needs the user's consent, which cannot be asked for here. They can do it themselves,"
        f" or run `vglint guard allow {code}` in their own terminal to let you repeat it once"
    )
    if event.moment is Moment.PROMPT:
        how = f"to confirm, run `vglint guard allow {code}` in a terminal and send the prompt again"
    return [*remarks, Remark("consent", Effect.DENY, how)]


def grant(journal: sqlite3.Connection, code: str) -> bool:
    """False if no recent call has that code."""
    is_requested = _take(journal, _REQUESTED, code)
    if is_requested:
        _add(journal, _GRANTED, code)
    return is_requested


def _unexpired(codes: dict[str, float]) -> dict[str, float]:
    return {code: at for code, at in codes.items() if time.time() - at < GRANT_MINUTES * 60}


def _add(journal: sqlite3.Connection, slot: Slot[dict[str, float]], code: str) -> None:
    Session(journal, "").update(slot, lambda codes: _unexpired(codes) | {code: time.time()})


def _take(journal: sqlite3.Connection, slot: Slot[dict[str, float]], code: str) -> bool:
    taken = []

    def without_it(codes: dict[str, float]) -> dict[str, float]:
        codes = _unexpired(codes)
        taken.append(codes.pop(code, None) is not None)
        return codes

    Session(journal, "").update(slot, without_it)
    return taken[0]
