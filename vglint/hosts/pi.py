"""Pi has no command hooks, so our extension forwards its events and acts on these replies.

To each event the extension adds `cwd`, `sessionId` and `hasUI`. To a call it adds the user's
latest `requests`, to the result of an edit the `original` text of the file, and at stop the final
answer's `text` and `isRepeat`.
It forwards the finer stages, in the same shape, only if the reply to the prompt says to `watch`.
"""

from functools import partial
from pathlib import Path
from urllib.parse import unquote, urlsplit

from vglint.guard.edits.operations import Operation, Replace, Write
from vglint.guard.events import Action, Edit, Event, Moment, Read, Search, Shell
from vglint.guard.user_config import load_user_config
from vglint.guard.verdict import Verdict
from vglint.hosts import plugins
from vglint.hosts.transcripts import typed_texts
from vglint.hosts.wire import Json, Wire, any_command, field, location, mentioned
from vglint.model.errors import UsageError

_STAGES = {
    "turn_start": Moment.TURN_START,
    "tool_execution_start": Moment.TOOL_START,
    "tool_execution_update": Moment.TOOL_PROGRESS,
    "tool_execution_end": Moment.TOOL_END,
    "agent_end": Moment.LOOP_END,
}
_FINISHED = (Moment.AFTER_TOOL, Moment.TOOL_END)
_WITH_A_TOOL = (Moment.BEFORE_TOOL, Moment.TOOL_START, Moment.TOOL_PROGRESS, *_FINISHED)
_RESULT_KEYS = ("content", "details", "structuredContent")


def _read(payload: Json, moment: Moment, cwd: Path) -> Event:
    cwd = location(cwd, field(payload, "cwd", str, ""))
    tool = field(payload, "toolName", str) if moment in _WITH_A_TOOL else ""
    return Event(
        host="pi",
        moment=moment,
        session=field(payload, "sessionId", str, ""),
        cwd=cwd,
        tool=tool,
        call=field(payload, "toolCallId", str, ""),
        arguments=field(payload, "input", Json, {}),
        result={key: payload[key] for key in _RESULT_KEYS if key in payload} or None,
        action=_action(tool, payload, cwd),
        is_read_only=tool == "ls",
        requests=partial(typed_texts, field(payload, "requests", list[object], [])),
        has_failed=field(payload, "isError", bool, False) if moment in _FINISHED else None,
        text=field(payload, "text", str, ""),
        is_repeat=field(payload, "isRepeat", bool, False),
        can_ask=field(payload, "hasUI", bool, True),
        has_stages=True,
        turn=field(payload, "turnIndex", int, 0) if moment is Moment.TURN_START else None,
    )


def _action(tool: str, payload: Json, cwd: Path) -> Action | None:
    arguments = field(payload, "input", Json, {})

    def path(default: str | None = None) -> Path:
        given = field(arguments, "path", str, default)
        return mentioned(
            cwd, unquote(urlsplit(given).path) if given.startswith("file://") else given
        )

    match tool:
        case "bash":
            return Shell(field(arguments, "command", str), cwd)
        case "read":
            return Read(path())
        case "grep" | "find":
            return Search(path(""), shows_content=tool == "grep")
        case "write" | "edit":
            original = field(payload, "original", str, "") or None
            originals = {path(): original} if "original" in payload else {}
            return Edit((_operation(tool, arguments, path()),), originals)
    return any_command(tool, arguments, cwd)


def _operation(tool: str, arguments: Json, path: Path) -> Operation:
    if tool == "write":
        return Write(path, field(arguments, "content", str))
    edits = field(arguments, "edits", list[Json], [arguments])
    return Replace(path, tuple((field(e, "oldText", str), field(e, "newText", str)) for e in edits))


def _reply(event_name: str, moment: Moment, verdict: Verdict) -> Json:
    stages = _watched_stages() if moment is Moment.PROMPT else []
    return plugins.reply(event_name, moment, verdict) | ({"watch": stages} if stages else {})


def _watched_stages() -> list[str]:
    try:
        wanted = {str(rule.when) for rule in load_user_config().rules if rule.enabled}
    except UsageError:
        return []  # The verdict already says so.
    return [name for name in _STAGES if name in wanted]


WIRE = Wire(
    event_key="type",
    moments={
        "session_start": Moment.SESSION_START,
        "input": Moment.PROMPT,
        "tool_call": Moment.BEFORE_TOOL,
        "tool_result": Moment.AFTER_TOOL,
        "agent_before_settle": Moment.STOP,
        "session_shutdown": Moment.SESSION_END,
        **_STAGES,
    },
    read=_read,
    reply=_reply,
    replace=plugins.replace,
    tool_key="toolName",
)
