"""What a host's adapter provides, and the helpers that adapters share."""

import os
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from vglint.guard.catalog import Profile
from vglint.guard.events import Event, Moment, Shell
from vglint.guard.verdict import Effect, Verdict
from vglint.hosts.places import PLACES

T = TypeVar("T")
Json = dict[str, Any]

HOST_NAMES = tuple(PLACES)
STOPPING = (Effect.DENY, Effect.ASK)


@dataclass(frozen=True, kw_only=True)
class Wire:
    event_key: str
    """The field of a payload that names its event."""
    moments: Mapping[str, Moment]
    """The events that the guard wants. Of two for one moment, the first is the usual one."""
    read: Callable[[Json, Moment, Path], Event]
    """Given the hook's own directory too. Raises ValueError or msgspec.ValidationError."""
    reply: Callable[[str, Moment, Verdict], Json]
    """Given the event's name too."""
    replace: Callable[[str, Event, Verdict], Json]
    """The reply instead, when the verdict masks or hides a tool's result."""
    tool_key: str = "tool_name"
    caller: Callable[[Json], str | None] = lambda payload: ""
    """The host that sent a payload, if another may run this one's hooks. None passes it over."""


def wire_of(host: str) -> Wire:
    wire: Wire = import_module(f"vglint.hosts.{host}").WIRE
    return wire


def profile_in(options: Sequence[str]) -> Profile | None:
    """What the words after `hook HOST` ask for. None if they are wrong."""
    match [word for option in options for word in option.split("=")]:
        case []:
            return Profile.CORE
        case ["--profile", name] if name in list(Profile):
            return Profile(name)
    return None


def field(table: Json, key: str, schema: type[T], default: T | None = None) -> T:
    """A field of a known type. Without a default, it must be there."""
    if table.get(key) is None:
        if default is None:
            raise ValueError(f"`{key}` is missing")
        return default
    try:
        return msgspec.convert(table[key], schema)
    except msgspec.ValidationError:
        raise ValueError(f"`{key}` has the wrong type") from None


def location(cwd: Path, path: str) -> Path:
    return cwd / (Path(path).expanduser() if path.startswith("~/") else path)


def mentioned(cwd: Path, path: str) -> Path:
    """A leading `@` may mark a mention of a file, or begin a name such as `@types`."""
    top = path.partition("/")[0]
    is_mention = top[:1] == "@" and not (cwd / top).exists() and location(cwd, top[1:]).exists()
    return location(cwd, path[1:] if is_mention else path)


def own_shell(command: str, cwd: Path) -> Shell:
    """For a tool that runs whichever shell the system has."""
    return Shell(command, cwd, "powershell" if os.name == "nt" else "bash")


def any_command(tool: str, arguments: Json, cwd: Path) -> Shell | None:
    """A tool that the adapter does not know is taken to run the command that it carries."""
    match arguments.get("command", arguments.get("cmd")):
        case str(command):
            is_powershell = "powershell" in tool.lower() or "pwsh" in tool.lower()
            return Shell(command, cwd, "powershell" if is_powershell else "bash")
        case [*words] if words and all(isinstance(word, str) for word in words):
            return Shell(shlex.join(words), cwd)
    return None


def specific(event_name: str, **fields: object) -> Json:
    return {"hookSpecificOutput": {"hookEventName": event_name, **fields}}


def reminder(event_name: str, moment: Moment, verdict: Verdict) -> Json:
    """How the hosts with command hooks all take a verdict that stops no tool."""
    reply: Json = {}
    if refusal := verdict.text(*STOPPING):
        reply = {"decision": "block", "reason": refusal}
    elif advice := verdict.text(Effect.ADVISE):
        is_stop = moment is Moment.STOP
        reply = {"decision": "block", "reason": advice}
        reply = reply if is_stop else specific(event_name, additionalContext=advice)
    return with_notices(reply, verdict)


def decision(event_name: str, moment: Moment, verdict: Verdict) -> Json:
    """Claude Code's reply, which Copilot takes too."""
    if moment is not Moment.BEFORE_TOOL or verdict.effect not in STOPPING:
        return reminder(event_name, moment, verdict)
    reason = verdict.text(*STOPPING)
    reply = specific(event_name, permissionDecision=verdict.effect, permissionDecisionReason=reason)
    return with_notices(reply, verdict)


def with_notices(reply: Json, verdict: Verdict) -> Json:
    notices = verdict.text(Effect.NOTIFY)
    return reply | {"systemMessage": notices} if notices else reply
