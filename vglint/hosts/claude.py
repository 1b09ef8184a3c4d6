"""Claude Code's hook protocol."""

from dataclasses import replace
from pathlib import Path

from vglint.guard.edits.cells import CellEdit
from vglint.guard.edits.operations import Operation, Replace, Write
from vglint.guard.events import Action, Edit, Event, Moment, Read, Search, Shell
from vglint.guard.verdict import SIGNATURE, Verdict
from vglint.hosts.claude_results import FAILURE, replace_result
from vglint.hosts.common import read_event
from vglint.hosts.wire import (
    STOPPING,
    Json,
    Wire,
    field,
    location,
    reminder,
    specific,
    with_notices,
)

_EVENT = "hook_event_name"
_NOTICES = ("<task-notification>", "<teammate-message", "<system-reminder>")
_COPILOTS_NAMES = {
    "path": "file_path",
    "file_text": "content",
    "old_str": "old_string",
    "new_str": "new_string",
}


def _read(payload: Json, moment: Moment, cwd: Path) -> Event:
    is_copilot = "timestamp" in payload
    event = read_event("claude", payload, moment, cwd, _copilots_action if is_copilot else _action)
    if moment is Moment.PROMPT:
        text = event.text.lstrip()
        is_repeat = is_copilot and text.startswith(SIGNATURE)
        return replace(event, is_notice=text.startswith(_NOTICES), is_repeat=is_repeat)
    if moment is Moment.BEFORE_MODEL:
        calls = field(payload, "tool_calls", list[Json], [])
        return replace(event, result=[call.get("tool_response") for call in calls])
    if moment is Moment.AFTER_TOOL:
        has_failed = payload[_EVENT] == FAILURE
        is_unfinished = _is_unfinished(event)
        return replace(
            event, has_failed=has_failed, can_hide=not has_failed, is_unfinished=is_unfinished
        )
    return event


def _is_unfinished(event: Event) -> bool:
    """A command that outlasts its time limit is moved to the background too."""
    response = event.result if isinstance(event.result, dict) else {}
    is_cut_off = response.get("interrupted") or response.get("backgroundTaskId")
    return bool(is_cut_off or event.arguments.get("run_in_background") or event.tool == "Monitor")


def _is_foreign(payload: Json) -> bool:
    """Cursor and VS Code can run Claude Code's hooks, and name their events otherwise."""
    return "cursor_version" in payload or ("hookEventName" in payload and _EVENT not in payload)


def _copilots_action(tool: str, arguments: Json, response: object, cwd: Path) -> Action | None:
    """Copilot CLI uses Claude Code's names for tools, but its own for their arguments."""
    renamed = {_COPILOTS_NAMES.get(name, name): value for name, value in arguments.items()}
    try:
        return _action(tool, renamed | arguments, response, cwd)
    except ValueError:
        return None


def _action(tool: str, arguments: Json, response: object, cwd: Path) -> Action | None:
    match tool:
        case "Bash":
            return Shell(field(arguments, "command", str), cwd)
        case "Read":
            return Read(location(cwd, field(arguments, "file_path", str)))
        case "Grep" | "Glob":
            path = location(cwd, field(arguments, "path", str, ""))
            return Search(path, shows_content=tool == "Grep")
        case "NotebookEdit":
            path = location(cwd, field(arguments, "notebook_path", str))
            keys = ("cell_id", "new_source", "cell_type", "edit_mode")
            edit = CellEdit(path, *(field(arguments, key, str, "") for key in keys))
            return Edit((edit,), _originals(response, path))
        case "Write" | "Edit" | "MultiEdit":
            path = location(cwd, field(arguments, "file_path", str))
            steps = field(arguments, "edits", list[Json], [arguments])
            return Edit(tuple(_step(tool, one, path) for one in steps), _originals(response, path))
    return None


def _step(tool: str, arguments: Json, path: Path) -> Operation:
    if tool == "Write":
        return Write(path, field(arguments, "content", str))
    old, new = (field(arguments, key, str) for key in ("old_string", "new_string"))
    if not old:
        return Write(path, new)
    everywhere = field(arguments, "replace_all", bool, False)
    return Replace(path, ((old, new),), everywhere, takes_newline=True)


def _originals(response: object, path: Path) -> dict[Path, str | None]:
    if not isinstance(response, dict):
        return {}
    if response.get("type") == "create" or response.get("oldString") == "":
        return {path: None}
    original = response.get("originalFile") or response.get("original_file")
    return {path: original} if isinstance(original, str) else {}


def _reply(event_name: str, moment: Moment, verdict: Verdict) -> Json:
    if moment is not Moment.BEFORE_TOOL or verdict.effect not in STOPPING:
        return reminder(event_name, moment, verdict)
    reason = verdict.text(*STOPPING)
    decision = specific(
        event_name, permissionDecision=verdict.effect, permissionDecisionReason=reason
    )
    return with_notices(decision, verdict)


WIRE = Wire(
    event_key=_EVENT,
    moments={
        "SessionStart": Moment.SESSION_START,
        "UserPromptSubmit": Moment.PROMPT,
        "PreToolUse": Moment.BEFORE_TOOL,
        "PostToolUse": Moment.AFTER_TOOL,
        FAILURE: Moment.AFTER_TOOL,
        "PostToolBatch": Moment.BEFORE_MODEL,
        "Stop": Moment.STOP,
        "SessionEnd": Moment.SESSION_END,
    },
    read=_read,
    reply=_reply,
    replace=replace_result,
    is_foreign=_is_foreign,
)
