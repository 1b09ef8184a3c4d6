"""Whether an agent is guarded in a project: right settings, and proof that it obeys them."""

from enum import StrEnum
from typing import NamedTuple

from vglint.install.health import HostHealth, Level, Row, install_step


class State(StrEnum):
    PROTECTED = "PROTECTED"
    DEGRADED = "DEGRADED"
    UNPROTECTED = "UNPROTECTED"


class Protection(NamedTuple):
    state: State
    reason: str
    next_step: str


def protection(health: HostHealth, shared: list[Row]) -> Protection:
    if broken := _first(health.rows, Level.BROKEN):
        return Protection(State.UNPROTECTED, broken.text, broken.remedy)
    if health.command is None:
        reason = "vglint is not installed in it" if health.rows else "it was not found"
        return Protection(State.UNPROTECTED, reason, install_step(health.host))
    if fault := _first(shared, Level.BROKEN) or _first(health.rows + shared, Level.WARNING):
        return Protection(State.DEGRADED, fault.text, fault.remedy)
    if health.last_event is None:
        reason = "the settings are right, but no event has come from it in this project"
        return Protection(State.DEGRADED, reason, f"start `{health.host}` here, and give it a task")
    reason = f"the {health.command.profile} profile"
    if doubt := _first(health.rows, Level.INFO):
        return Protection(State.PROTECTED, f"{reason}. {doubt.text}", doubt.remedy)
    return Protection(State.PROTECTED, reason, "")


def _first(rows: list[Row], level: Level) -> Row | None:
    return next((row for row in rows if row.level is level), None)
