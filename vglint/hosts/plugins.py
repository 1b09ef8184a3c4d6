"""The replies that our own plugins act on, in the hosts that have no command hooks."""

from vglint.guard.events import Event, Moment
from vglint.guard.verdict import Effect, Verdict
from vglint.hosts.replacement import instead
from vglint.hosts.wire import STOPPING, Json


def reply(event_name: str, moment: Moment, verdict: Verdict) -> Json:
    said = {
        str(verdict.effect): verdict.text(*STOPPING),
        "warn": verdict.text(Effect.ADVISE),
        "notice": verdict.text(Effect.NOTIFY),
    }
    return {key: part for key, part in said.items() if part}


def replace(event_name: str, event: Event, verdict: Verdict) -> Json:
    reason = instead(verdict)
    said = {
        "hide": reason,
        "result": None if reason else verdict.result,
        "warn": verdict.text(Effect.ADVISE, *(() if reason else [Effect.REDACT])),
        "notice": verdict.text(Effect.NOTIFY),
    }
    return {key: part for key, part in said.items() if part}
