"""`repeated-failure`: the same call has failed in the same way three times."""

import json
import re
from collections.abc import Iterator

from vglint.guard.conduct.activity import has_failed
from vglint.guard.context import Context
from vglint.guard.events import Event, Shell
from vglint.guard.verdict import Effect, Remark
from vglint.journal.session import Slot
from vglint.model.text import digest

NAME = "repeated-failure"
_TIMES = 3
_MOST_CALLS = 50
_FAILURES: Slot[dict[str, tuple[str, int]]] = Slot("failures", dict[str, tuple[str, int]], {})
"""For each call's digest, that of its last error, and how often in a row it came."""
# What differs between two runs that failed alike: times, addresses, process ids, temporary files.
_INCIDENTAL = re.compile(
    r"\b\d+(?:\.\d+)? ?(?:m?s|secs?|seconds)\b|\d\d:\d\d:\d\d(?:[.,]\d+)?|\b0x[\da-fA-F]+"
    r"|(?i:\bpg?id|_seconds|_ms)\W{1,3}[\d.]+|/(?:tmp|var/folders)/[\w./-]+"
)


def begin_request(context: Context) -> list[Remark]:
    context.session.clear(_FAILURES)
    return []


def count_failure(context: Context) -> Iterator[Remark]:
    event, session = context.event, context.session
    if not has_failed(event):
        if (known := session.get(_FAILURES)) and (call := _call_of(event)) in known:
            session.update(_FAILURES, lambda now: {c: f for c, f in now.items() if c != call})
        return
    call, error = _call_of(event), digest(_INCIDENTAL.sub("", json.dumps(event.result)))

    def counted(failures: dict[str, tuple[str, int]]) -> dict[str, tuple[str, int]]:
        last, times = failures.get(call, ("", 0))
        others = [pair for pair in failures.items() if pair[0] != call][-_MOST_CALLS:]
        return dict(others) | {call: (error, times + 1 if last == error else 1)}

    if session.update(_FAILURES, counted)[call][1] == _TIMES:
        text = (
            f"this call has now failed {_TIMES} times with the same error. Find the cause, try"
            " another way, or tell the user what blocks you"
        )
        yield Remark(NAME, Effect.ADVISE, text, is_reminder=True)


def _call_of(event: Event) -> str:
    """A command's description and time limit do not make it another call."""
    is_shell = isinstance(event.action, Shell)
    given = repr(event.action) if is_shell else json.dumps(event.arguments, sort_keys=True)
    return digest(event.agent, event.tool, given)
