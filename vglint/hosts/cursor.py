"""Cursor's hook protocol. It does not enforce a question before a tool, so none is asked."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from vglint.guard.edits.operations import Replace, Write
from vglint.guard.events import Action, Edit, Event, Moment, Read, Search
from vglint.guard.verdict import SIGNATURE, Effect, Verdict
from vglint.hosts.common import read_event
from vglint.hosts.replacement import instead
from vglint.hosts.wire import STOPPING, Json, Wire, field, location, own_shell

_FAILURE = "postToolUseFailure"
_READ_ONLY = ("LS", "ReadLints", "TodoWrite")


def _read(payload: Json, moment: Moment, cwd: Path) -> Event:
    # A user's hook starts in Cursor's own folder, and `cwd` may be empty.
    roots = field(payload, "workspace_roots", list[str], [])
    event = read_event("cursor", payload, moment, cwd / "".join(roots[:1]), _action, _READ_ONLY)
    session = field(payload, "conversation_id", str, event.session)
    turns = field(payload, "loop_count", int, 0)
    marks = (event.call, payload.get("generation_id"))
    event = replace(
        event,
        session=session,
        identity=repr((*marks, turns, event.text, event.arguments)) if any(marks) else "",
        is_repeat=turns > 0 or event.text.lstrip().startswith(SIGNATURE),
        can_ask=False,
        can_advise=moment in (Moment.AFTER_TOOL, Moment.STOP),
    )
    if moment is not Moment.AFTER_TOOL:
        return event
    result = payload.get("tool_output", payload.get("error_message"))
    with suppress(ValueError):
        result = json.loads(result) if isinstance(result, str) else result
    status = result.get("exitCode") if isinstance(result, dict) else None
    is_failure = payload["hook_event_name"] == _FAILURE
    can_hide = event.tool.startswith("MCP:") and not is_failure
    return replace(event, result=result, has_failed=is_failure or bool(status), can_hide=can_hide)


def _action(tool: str, arguments: Json, response: object, cwd: Path) -> Action | None:
    path = location(cwd, field(arguments, "file_path", str, field(arguments, "path", str, "")))
    match tool, arguments:
        case "Shell", _:
            folder = field(arguments, "working_directory", str, field(arguments, "cwd", str, ""))
            return own_shell(field(arguments, "command", str), location(cwd, folder))
        case "Read", _:
            return Read(path)
        case "Grep" | "Glob", _:
            return Search(path, shows_content=tool == "Grep")
        case "Delete", _:
            return Edit((Write(path, None),))
        case "Write", {"content": str(text)} | {"contents": str(text)}:
            return Edit((Write(path, text),))
        case "Write" | "StrReplace", {"old_string": str(old), "new_string": str(new)}:
            return Edit(
                (Replace(path, ((old, new),), field(arguments, "replace_all", bool, False)),)
            )
    return None


def _reply(event_name: str, moment: Moment, verdict: Verdict) -> Json:
    refusal, advice = verdict.text(*STOPPING), verdict.text(Effect.ADVISE)
    if moment is Moment.BEFORE_TOOL and refusal:
        # The editor gives the agent the second, and the CLI only the first.
        return {"permission": "deny", "user_message": refusal, "agent_message": refusal}
    if moment is Moment.PROMPT and refusal:
        return {"continue": False, "user_message": refusal}
    key = "followup_message" if moment is Moment.STOP else "additional_context"
    return {key: advice} if advice else {}


def _replace(event_name: str, event: Event, verdict: Verdict) -> Json:
    if hidden := instead(verdict):
        return {"updated_mcp_tool_output": {"content": [{"type": "text", "text": hidden}]}}
    advice = verdict.text(Effect.REDACT, Effect.ADVISE)
    return {"updated_mcp_tool_output": verdict.result, "additional_context": advice}


def _caller(payload: Json) -> str | None:
    """Work that the user broke off is judged with the next request."""
    is_broken_off = payload.get("hook_event_name") == "stop" and payload.get("status") == "aborted"
    return None if is_broken_off else ""


WIRE = Wire(
    event_key="hook_event_name",
    moments={
        "sessionStart": Moment.SESSION_START,
        "beforeSubmitPrompt": Moment.PROMPT,
        "preToolUse": Moment.BEFORE_TOOL,
        "postToolUse": Moment.AFTER_TOOL,
        _FAILURE: Moment.AFTER_TOOL,
        "stop": Moment.STOP,
        "sessionEnd": Moment.SESSION_END,
    },
    read=_read,
    reply=_reply,
    replace=_replace,
    caller=_caller,
)
