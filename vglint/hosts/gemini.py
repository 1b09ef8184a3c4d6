"""Gemini CLI's hook protocol."""

import json
import os
import re
from dataclasses import replace
from itertools import islice
from pathlib import Path

from vglint.guard.edits.operations import Operation, Replace, Write
from vglint.guard.events import Action, Edit, Event, Moment, Read, Search, Shell
from vglint.guard.verdict import SIGNATURE, Effect, Verdict
from vglint.hosts.common import read_event
from vglint.hosts.replacement import by_block
from vglint.hosts.wire import (
    STOPPING,
    Json,
    Wire,
    field,
    location,
    mentioned,
    own_shell,
    reminder,
    with_notices,
)

_READ_ONLY = ("list_directory", "read_many_files", "write_todos")
_MOST_FOLDERS = 50
_EXIT_CODE = re.compile(r"^(?:Exit Code: -?[1-9]\d*|Signal: \w+)$", re.MULTILINE)
_UNFINISHED = re.compile(
    r"Command (?:was (?:automatically )?cancelled|(?:moved to|is running in) back)"
)


def _read(payload: Json, moment: Moment, cwd: Path) -> Event:
    event = read_event("gemini", payload, moment, cwd, _action, _READ_ONLY)
    if moment is Moment.PROMPT:  # What a hook says at stop comes back as if the user had typed it.
        return replace(event, is_repeat=event.text.lstrip().startswith(SIGNATURE))
    if moment is not Moment.AFTER_TOOL:
        return replace(event, can_advise=moment is not Moment.BEFORE_TOOL)
    response = field(payload, "tool_response", Json, {})
    shown = str(response.get("llmContent")) if isinstance(event.action, Shell) else ""
    return replace(
        event,
        has_failed=bool(response.get("error") or _EXIT_CODE.search(shown[-200:])),
        is_unfinished=bool(event.arguments.get("is_background") or _UNFINISHED.search(shown[:200])),
    )


def _action(tool: str, arguments: Json, response: object, cwd: Path) -> Action | None:
    match tool:
        case "run_shell_command":
            folder = location(cwd, field(arguments, "dir_path", str, ""))
            return own_shell(field(arguments, "command", str), folder)
        case "read_file":
            return Read(mentioned(cwd, field(arguments, "file_path", str)))
        case "glob" | "grep_search" | "search_file_content":
            folder = location(cwd, field(arguments, "dir_path", str, ""))
            return Search(folder, shows_content=tool != "glob")
        case "write_file" | "replace":
            path = mentioned(cwd, given := field(arguments, "file_path", str))
            if arguments.get("old_string") and not os.path.exists(path):
                path = _completed(given, cwd) or path
            return Edit((_operation(tool, arguments, path),), _originals(response, path))
    return None


def _completed(partial: str, cwd: Path) -> Path | None:
    """Gemini CLI takes a relative path for the end of one, if just one file nearby fits."""
    if os.path.isabs(partial):
        return None
    folders = [cwd]
    for folder in islice(folders, _MOST_FOLDERS):
        names = next(os.walk(folder), ("", [], []))[1]
        folders += (folder / name for name in names if name[0] != "." and name != "node_modules")
    found = [path for folder in folders if os.path.isfile(path := folder / partial)]
    return found[0] if len(found) == 1 else None


def _operation(tool: str, arguments: Json, path: Path) -> Operation:
    if tool == "write_file":
        return Write(path, field(arguments, "content", str))
    old, new = (field(arguments, key, str) for key in ("old_string", "new_string"))
    everywhere = field(arguments, "allow_multiple", bool, False)
    return Replace(path, ((old, new),), everywhere) if old else Write(path, new)


def _originals(response: object, path: Path) -> dict[Path, str | None]:
    shown = response.get("returnDisplay") if isinstance(response, dict) else None
    if not isinstance(shown, dict) or "originalContent" not in shown:
        return {}
    return {
        path: None if shown.get("isNewFile") else field(shown, "originalContent", str, "") or None
    }


def _reply(event_name: str, moment: Moment, verdict: Verdict) -> Json:
    if moment is not Moment.BEFORE_TOOL:
        return reminder(event_name, moment, verdict)
    if verdict.effect is Effect.ASK:
        return {"decision": "ask", "systemMessage": verdict.text(Effect.ASK, Effect.NOTIFY)}
    refusal = verdict.text(*STOPPING)
    return with_notices({"decision": "deny", "reason": refusal} if refusal else {}, verdict)


def _replace(event_name: str, event: Event, verdict: Verdict) -> Json:
    masked = _for_the_model(verdict.result)
    # An edit's display has the whole file, but only the user sees that.
    if verdict.effect is Effect.REDACT and masked == _for_the_model(event.result):
        return reminder(event_name, event.moment, verdict)
    return by_block(event, verdict, masked)


def _for_the_model(response: object) -> str:
    table = response if isinstance(response, dict) else {}
    content, error = table.get("llmContent"), table.get("error")
    parts = [*content] if isinstance(content, list) else [content]
    texts = [part.get("text", _text_of(part)) if isinstance(part, dict) else part for part in parts]
    texts.append(error.get("message") if isinstance(error, dict) else error)
    return "\n".join(str(text) for text in texts if text)


def _text_of(part: Json) -> str:
    return "" if "inlineData" in part else json.dumps(part, ensure_ascii=False)


WIRE = Wire(
    event_key="hook_event_name",
    moments={
        "SessionStart": Moment.SESSION_START,
        "BeforeAgent": Moment.PROMPT,
        "BeforeTool": Moment.BEFORE_TOOL,
        "AfterTool": Moment.AFTER_TOOL,
        "AfterAgent": Moment.STOP,
        "SessionEnd": Moment.SESSION_END,
    },
    read=_read,
    reply=_reply,
    replace=_replace,
)
