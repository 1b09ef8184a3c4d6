"""Claude Code's hook protocol."""

from dataclasses import replace
from pathlib import Path

from vglint.guard.edits.cells import CellEdit
from vglint.guard.edits.operations import Operation, Replace, Write
from vglint.guard.events import Action, Edit, Event, Moment, Read, Search, Shell
from vglint.hosts.claude_results import FAILURE, replace_result
from vglint.hosts.common import read_event
from vglint.hosts.wire import (
    Json,
    Wire,
    decision,
    field,
    location,
)

_EVENT = "hook_event_name"
_NOTICES = ("<task-notification>", "<teammate-message", "<system-reminder>")
_READ_ONLY = ("AskUserQuestion", "LS", "LSP", "TaskGet", "TaskList", "TodoWrite", "ToolSearch")


def _read(payload: Json, moment: Moment, cwd: Path) -> Event:
    event = read_event("claude", payload, moment, cwd, _action, _READ_ONLY)
    if moment is Moment.PROMPT:
        return replace(event, is_notice=event.text.lstrip().startswith(_NOTICES))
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


def _caller(payload: Json) -> str | None:
    """Cursor, Copilot and VS Code can all run Claude Code's hooks, with their own payloads."""
    if "cursor_version" in payload:
        return "cursor"
    if "hookEventName" in payload and _EVENT not in payload:
        return None
    return "copilot" if "timestamp" in payload else ""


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
    reply=decision,
    replace=replace_result,
    caller=_caller,
)
