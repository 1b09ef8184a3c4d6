"""The fields that the hosts with command hooks all send."""

from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

from vglint.guard.events import Action, Event, Moment
from vglint.hosts.transcripts import latest_requests, latest_results
from vglint.hosts.wire import Json, any_command, field, location

ReadAction = Callable[[str, Json, object, Path], Action | None]
"""From a tool's name, input and response, and the agent's directory."""

_TEXT_KEYS = ("prompt_response", "last_assistant_message", "prompt")


def read_event(
    host: str,
    payload: Json,
    moment: Moment,
    cwd: Path,
    action: ReadAction,
    read_only: Collection[str],
) -> Event:
    cwd = location(cwd, field(payload, "cwd", str, ""))
    is_tool = moment in (Moment.BEFORE_TOOL, Moment.AFTER_TOOL)
    tool = field(payload, "tool_name", str) if is_tool else ""
    given = payload.get("tool_input")
    arguments = given if isinstance(given, dict) else {}
    transcript = cwd / str(payload.get("transcript_path") or "")
    return Event(
        host=host,
        moment=moment,
        session=field(payload, "session_id", str, ""),
        cwd=cwd,
        tool=tool,
        call=field(payload, "tool_use_id", str, ""),
        agent=field(payload, "agent_id", str, ""),
        arguments=arguments,
        result=payload.get("tool_response", payload.get("error")),
        action=action(tool, arguments, payload.get("tool_response"), cwd)
        or any_command(tool, arguments, cwd),
        is_read_only=tool in read_only,
        requests=partial(latest_requests, host, transcript),
        results_given=partial(latest_results, host, transcript),
        text=next((field(payload, key, str, "") for key in _TEXT_KEYS if key in payload), ""),
        is_repeat=field(payload, "stop_hook_active", bool, False),
        can_ask=moment is Moment.BEFORE_TOOL,
    )
