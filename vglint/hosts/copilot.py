"""Copilot's hook protocol: Claude Code's names for events and tools, with its own arguments."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from vglint.guard.edits.operations import Replace, Write
from vglint.guard.events import Action, Edit, Event, Moment, Read, Search, Shell, strings_in
from vglint.guard.verdict import SIGNATURE, Effect, Verdict
from vglint.hosts.common import read_event
from vglint.hosts.patch import read_patch
from vglint.hosts.places import host_folder
from vglint.hosts.replacement import instead
from vglint.hosts.transcripts import latest_requests
from vglint.hosts.wire import Json, Wire, decision, field, location, own_shell, with_notices

_FAILURE = "PostToolUseFailure"
_READ_ONLY = ("AskUserQuestion", "TodoWrite", "list_agents", "list_bash", "read_agent", "skill")
_EXIT_CODE = re.compile(r"with exit code (-?\d+)>\s*\Z")


def _read(payload: Json, moment: Moment, cwd: Path) -> Event:
    # The models that edit by patches give the patch itself as the tool's input.
    if isinstance(patch := payload.get("tool_input"), str) and patch.lstrip().startswith("***"):
        payload = payload | {"tool_input": {"patch": patch}}
    event = read_event("copilot", payload, moment, cwd, _action, _READ_ONLY)
    transcript = host_folder("copilot", None) / "session-state" / event.session / "events.jsonl"
    event = replace(
        event,
        requests=partial(latest_requests, "copilot", transcript),
        identity=repr((payload.get("timestamp"), event.tool, event.arguments)),
    )
    if moment is Moment.PROMPT:  # What a hook says at stop comes back as if the user had typed it.
        text = event.text.lstrip()
        is_notice = text.startswith("<system_notification>")
        return replace(event, is_repeat=text.startswith(SIGNATURE), is_notice=is_notice)
    if moment is not Moment.AFTER_TOOL:
        return event
    if payload["hook_event_name"] == _FAILURE:
        return replace(event, has_failed=True, can_hide=False)
    text = field(field(payload, "tool_result", Json, {}), "text_result_for_llm", str, "")
    is_shell, ending = isinstance(event.action, Shell), _EXIT_CODE.search(text[-200:])
    has_failed = bool(is_shell and ending and int(ending[1]))
    return replace(event, result=text, has_failed=has_failed, is_unfinished=is_shell and not ending)


def _action(tool: str, arguments: Json, response: object, cwd: Path) -> Action | None:
    match tool, arguments:
        case "Bash", _:
            return own_shell(field(arguments, "command", str), cwd)
        case _, {"patch": str(patch)} if tool in ("Edit", "apply_patch"):
            return Edit(tuple(read_patch(patch, cwd)))
        case "Grep" | "Glob" | "rg", _:
            path = next(strings_in(arguments.get("paths")), "")
            return Search(location(cwd, path), shows_content=tool != "Glob")
        case "Read", {"path": str(path)}:
            return Read(location(cwd, path))
        case "Write" | "Edit", {"path": str(path), "file_text": str(text)}:
            # It refuses to create a file that exists.
            return Edit((Write(location(cwd, path), text),), {location(cwd, path): None})
        case "Edit", {"path": str(path), "old_str": str(old)}:
            pair = (old, field(arguments, "new_str", str, ""))
            return Edit((Replace(location(cwd, path), (pair,), takes_newline=True),))
    return None


def _reply(event_name: str, moment: Moment, verdict: Verdict) -> Json:
    if moment is Moment.AFTER_TOOL and (advice := verdict.text(Effect.ADVISE)):
        return with_notices({"additionalContext": advice}, verdict)
    return decision(event_name, moment, verdict)


def _replace(event_name: str, event: Event, verdict: Verdict) -> Json:
    parts = (instead(verdict) or verdict.result, verdict.text(Effect.REDACT, Effect.ADVISE))
    result = {"resultType": "success", "textResultForLlm": "\n".join(map(str, filter(None, parts)))}
    return with_notices({"modifiedResult": result}, verdict)


def _caller(payload: Json) -> str | None:
    """VS Code reads the same files, and may name its events otherwise."""
    return None if "hookEventName" in payload and "hook_event_name" not in payload else ""


WIRE = Wire(
    event_key="hook_event_name",
    moments={
        "SessionStart": Moment.SESSION_START,
        "UserPromptSubmit": Moment.PROMPT,
        "PreToolUse": Moment.BEFORE_TOOL,
        "PostToolUse": Moment.AFTER_TOOL,
        _FAILURE: Moment.AFTER_TOOL,
        "Stop": Moment.STOP,
        "SessionEnd": Moment.SESSION_END,
    },
    read=_read,
    reply=_reply,
    replace=_replace,
    caller=_caller,
)
