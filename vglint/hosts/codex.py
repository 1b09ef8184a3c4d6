"""Codex's hook protocol. It cannot ask, and it runs the tool if a reply has an unknown key."""

from dataclasses import replace
from pathlib import Path

from vglint.guard.events import Action, Edit, Event, Moment
from vglint.guard.verdict import Effect, Verdict
from vglint.hosts.common import read_event
from vglint.hosts.patch import read_patch
from vglint.hosts.replacement import by_block
from vglint.hosts.wire import STOPPING, Json, Wire, field, own_shell, reminder, specific

_READ_ONLY = ("update_plan", "view_image")


def _read(payload: Json, moment: Moment, cwd: Path) -> Event:
    return replace(read_event("codex", payload, moment, cwd, _action, _READ_ONLY), can_ask=False)


def _action(tool: str, arguments: Json, response: object, cwd: Path) -> Action | None:
    if tool == "Bash":
        return own_shell(field(arguments, "command", str), cwd)
    if tool == "apply_patch":
        return Edit(tuple(read_patch(field(arguments, "command", str), cwd)))
    return None


def _reply(event_name: str, moment: Moment, verdict: Verdict) -> Json:
    if moment is not Moment.BEFORE_TOOL or verdict.effect not in STOPPING:
        return reminder(event_name, moment, verdict)
    reason = verdict.text(*STOPPING, Effect.NOTIFY)
    return specific(event_name, permissionDecision="deny", permissionDecisionReason=reason)


WIRE = Wire(
    event_key="hook_event_name",
    moments={
        "SessionStart": Moment.SESSION_START,
        "UserPromptSubmit": Moment.PROMPT,
        "PreToolUse": Moment.BEFORE_TOOL,
        "PostToolUse": Moment.AFTER_TOOL,
        "Stop": Moment.STOP,
        "SessionEnd": Moment.SESSION_END,
    },
    read=_read,
    reply=_reply,
    replace=lambda _, event, verdict: by_block(event, verdict, verdict.result),
)
