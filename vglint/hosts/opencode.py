"""OpenCode has no command hooks, so our plugin forwards its events and acts on these replies.

To each event the plugin adds `cwd`, the user's latest `requests` and `session`, which for a
subagent is its parent's. To the result of an edit it adds the `original` text of the file.
"""

from functools import partial
from pathlib import Path

from vglint.guard.edits.operations import Replace, Write
from vglint.guard.events import Action, Edit, Event, Moment, Read, Search
from vglint.guard.verdict import SIGNATURE
from vglint.hosts import plugins
from vglint.hosts.patch import read_patch
from vglint.hosts.transcripts import typed_texts
from vglint.hosts.wire import Json, Wire, any_command, field, location, own_shell

_FAILURE = "tool.error"
_READ_ONLY = ("list", "lsp", "question", "skill", "todowrite")


def _read(payload: Json, moment: Moment, cwd: Path) -> Event:
    cwd, text = location(cwd, field(payload, "cwd", str, "")), field(payload, "text", str, "")
    is_after = moment is Moment.AFTER_TOOL
    tool = field(payload, "tool", str) if is_after or moment is Moment.BEFORE_TOOL else ""
    result, is_failure = field(payload, "result", Json, {}), payload["type"] == _FAILURE
    status = field(result, "metadata", Json, {}).get("exit", 0)
    return Event(
        host="opencode",
        moment=moment,
        session=field(payload, "session", str, ""),
        cwd=cwd,
        tool=tool,
        call=field(payload, "callID", str, ""),
        agent=field(payload, "agent", str, ""),
        arguments=field(payload, "args", Json, {}),
        result=result or None,
        action=_action(tool, payload, cwd),
        is_read_only=tool in _READ_ONLY,
        requests=partial(typed_texts, field(payload, "requests", list[object], [])),
        has_failed=is_failure or bool(status) if is_after else None,
        is_unfinished=status is None,
        text=text,
        is_repeat=field(payload, "isRepeat", bool, text.startswith(SIGNATURE)),
        can_ask=False,
        can_hide=not is_failure,
    )


def _action(tool: str, payload: Json, cwd: Path) -> Action | None:
    arguments = field(payload, "args", Json, {})
    match tool:
        case "bash":
            folder = location(cwd, field(arguments, "workdir", str, ""))
            return own_shell(field(arguments, "command", str), folder)
        case "read":
            return Read(location(cwd, field(arguments, "filePath", str)))
        case "grep" | "glob":
            folder = location(cwd, field(arguments, "path", str, ""))
            return Search(folder, shows_content=tool == "grep")
        case "apply_patch":
            return Edit(tuple(read_patch(field(arguments, "patchText", str), cwd)))
        case "write" | "edit":
            path = location(cwd, field(arguments, "filePath", str))
            old = field(arguments, "oldString", str, "")
            new = field(arguments, "content" if tool == "write" else "newString", str)
            everywhere = field(arguments, "replaceAll", bool, False)
            operation = Replace(path, ((old, new),), everywhere) if old else Write(path, new)
            original = field(payload, "original", str, "") or None
            return Edit((operation,), {path: original} if "original" in payload else {})
        case "task":
            return None  # Its `command` is the slash command that started it.
    return any_command(tool, arguments, cwd)


WIRE = Wire(
    event_key="type",
    moments={
        "session.created": Moment.SESSION_START,
        "chat.message": Moment.PROMPT,
        "tool.execute.before": Moment.BEFORE_TOOL,
        "tool.execute.after": Moment.AFTER_TOOL,
        _FAILURE: Moment.AFTER_TOOL,
        "session.idle": Moment.STOP,
        "dispose": Moment.SESSION_END,
    },
    read=_read,
    reply=plugins.reply,
    replace=plugins.replace,
    tool_key="tool",
)
