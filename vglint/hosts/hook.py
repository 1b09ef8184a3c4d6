"""One call of `vglint hook`: a host's payload in, its reply out. It never raises."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from vglint.guard.catalog import BUILT_IN, REDACT_OUTPUT, Profile
from vglint.guard.conduct.strictness import fail_closed
from vglint.guard.events import Event, Moment
from vglint.guard.guard import Guard, failure
from vglint.guard.user_config import load_user_config
from vglint.guard.verdict import Effect, Verdict
from vglint.hosts.places import instruction_files, settings_files
from vglint.hosts.wire import HOST_NAMES, Json, Wire, field, profile_in, wire_of
from vglint.model.errors import UsageError, describe_crash
from vglint.model.limits import MAX_EVENT_BYTES

_USAGE = f"vglint hook {{{','.join(HOST_NAMES)}}} [--profile {{{','.join(Profile)}}}]"


def answer(guard: Guard, arguments: Sequence[str], payload: bytes, cwd: Path) -> str:
    """Empty when there is nothing to say."""
    host, *options = arguments or [""]
    if host not in HOST_NAMES or (profile := profile_in(options)) is None:
        return refusal(arguments, payload, f"the hook's command is wrong; it should be `{_USAGE}`")
    if len(payload) > MAX_EVENT_BYTES:
        return refusal(arguments, payload, f"the event is over {MAX_EVENT_BYTES // 2**20} MB")
    wire = wire_of(host)
    try:
        document = _document(payload)
        if caller := wire.caller(document):
            return answer(guard, [caller, *options], payload, cwd)
        if caller is None:
            return ""
        name = field(document, wire.event_key, str)
        if (moment := wire.moments.get(name)) is None:
            return ""
        event = wire.read(document, moment, cwd)
    except (ValueError, RecursionError) as error:
        return refusal(arguments, payload, f"the event is invalid: {error}")
    try:
        if moment is Moment.SESSION_START:
            event = replace(event, instructions=instruction_files(host, event.cwd))
        verdict = guard.judge(event, profile, settings_files())
        if moment is Moment.AFTER_TOOL and verdict.replaces_result:
            return _encoded(wire.replace(name, event, verdict))
        return _encoded(wire.reply(name, moment, verdict))
    except Exception as error:
        return refusal(arguments, payload, f"the guard failed: {describe_crash(error)}")


def refusal(arguments: Sequence[str], payload: bytes, cause: str) -> str:
    """The reply when an event cannot be judged. Unless it is known to be harmless, it asks."""
    wire = wire_of(arguments[0] if arguments and arguments[0] in HOST_NAMES else "codex")
    name = _event_name(wire, payload)
    moment = wire.moments[name]
    effect = Effect.ASK if moment is Moment.BEFORE_TOOL else Effect.NOTIFY
    advice = "so this step went unchecked. `vglint doctor` may say more"
    remark = failure(f"{cause}, {advice}", effect)
    if moment is not Moment.AFTER_TOOL or not _redacts(arguments[1:]):
        remarks = fail_closed([remark], moment, profile_in(arguments[1:]))
        return _encoded(wire.reply(name, moment, Verdict(remarks)))
    tool = _unparsed_field(wire.tool_key, payload)
    event = Event(host="", moment=moment, session="", cwd=Path(), tool=tool)
    verdict = Verdict([remark, remark._replace(effect=Effect.HIDE)])
    return _encoded(wire.replace(name, event, verdict))


def _redacts(options: Sequence[str]) -> bool:
    profile = profile_in(options)
    if profile is None or not profile.includes(BUILT_IN[REDACT_OUTPUT]):
        return False
    try:
        return load_user_config().checks.get(REDACT_OUTPUT, True)
    except UsageError:
        return True


def _document(payload: bytes) -> Json:
    document = json.loads(payload.decode("utf-8-sig", errors="replace"))
    if not isinstance(document, dict):
        raise ValueError("it is not a JSON object")
    return document


def _event_name(wire: Wire, payload: bytes) -> str:
    if (name := _unparsed_field(wire.event_key, payload)) in wire.moments:
        return name
    return next(name for name, moment in wire.moments.items() if moment is Moment.BEFORE_TOOL)


def _unparsed_field(key: str, payload: bytes) -> str:
    """Found without parsing, since the payload may be cut short."""
    match = re.search(rb'(?<!\\)"%b"\s*:\s*"([\w.:-]+)"' % key.encode(), payload)
    return match[1].decode() if match else ""


def _encoded(reply: Json) -> str:
    return json.dumps(reply) if reply else ""
