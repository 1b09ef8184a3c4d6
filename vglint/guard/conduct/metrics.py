"""`session-metrics`: at the end of a session, what it did and where it needed correcting."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from vglint.guard.conduct import completion, repeated_failure
from vglint.guard.context import Context
from vglint.guard.events import Moment
from vglint.guard.verdict import Effect, Remark
from vglint.journal.records import (
    EventRecord,
    RemarkRecord,
    last_event_id,
    session_events,
    session_remarks,
)
from vglint.journal.session import Slot
from vglint.model.text import printable

NAME = "session-metrics"
_OFTEN = 3
_FRICTION_SHARE = 0.25
# Work that spans many files returns to each more often.
_MANY_FILES, _OFTEN_AMONG_MANY = 5, 7
_STOPPING = (Effect.ASK, Effect.DENY)
_CORRECTING = (Effect.ADVISE, *_STOPPING)
_NOT_CORRECTIONS = ("failure", "consent")
_SINCE: Slot[int | None] = Slot("measured-since", int | None, None)
"""The id of the journal's last event before the session began or was resumed."""


def begin_request(context: Context) -> list[Remark]:
    if context.session.get(_SINCE) is None:
        context.session.update(_SINCE, lambda _: last_event_id(context.session.journal))
    return []


def sum_up(context: Context) -> Iterator[Remark]:
    event, journal = context.event, context.session.journal
    if (since := context.session.get(_SINCE)) is None:
        return
    context.session.clear(_SINCE)
    events = session_events(journal, event.host, event.session, since)
    remarks = session_remarks(journal, event.host, event.session, since)
    edits = Counter(_edited_paths(events))
    names = Counter(remark.name for remark in remarks)
    effects = Counter(one.effect for one in events)
    metrics = {
        "seconds": round(events[-1].time - events[0].time) if events else 0,
        "prompts": sum(one.moment == Moment.PROMPT for one in events),
        "tools": sum(one.moment == Moment.BEFORE_TOOL for one in events),
        "edits": edits.total(),
        "files": len(edits),
        "advised": effects[Effect.ADVISE],
        "asked": effects[Effect.ASK],
        "denied": effects[Effect.DENY],
        "checks-passed": names[completion.PASSED],
        "checks-failed": names[completion.FAILED],
    }
    yield Remark(NAME, Effect.RECORD, json.dumps(metrics))
    corrections = sum(effects[effect] for effect in _CORRECTING)
    if corrections >= _OFTEN and corrections > metrics["tools"] * _FRICTION_SHARE:
        yield _signal("friction", corrections)
    if names[completion.FAILED] >= _OFTEN:
        yield _signal("failing-checks", names[completion.FAILED])
    for signal, name in (("stuck", repeated_failure.NAME), ("unverified", completion.NAME)):
        if names[name]:
            yield _signal(signal, names[name])
    often = _OFTEN_AMONG_MANY if len(edits) >= _MANY_FILES else _OFTEN
    yield from (_signal("rework", n, path=path) for path, n in edits.items() if n >= often)
    yield from _by_rule(remarks)


def _by_rule(remarks: list[RemarkRecord]) -> Iterator[Remark]:
    said = [r for r in remarks if r.effect in _CORRECTING and r.name not in _NOT_CORRECTIONS]
    stopped = Counter(remark.name for remark in said if remark.effect in _STOPPING)
    yield from (_signal("stopped", count, key=name) for name, count in stopped.items())
    # A finding that is raised again at stop is still one finding.
    distinct = {(remark.name, remark.key or at) for at, remark in enumerate(said)}
    for name, count in sorted(Counter(name for name, _ in distinct).items()):
        if count >= _OFTEN:
            yield _signal("repeated-rule", count, key=name)


def _edited_paths(events: list[EventRecord]) -> Iterator[str]:
    for event in events:
        for path in map(Path, {*event.subject.splitlines()}):
            if event.moment == Moment.AFTER_TOOL and path.is_relative_to(event.project):
                yield printable(path.relative_to(event.project).as_posix())


def _signal(name: str, count: int, *, path: str = "", key: str = "") -> Remark:
    return Remark(f"signal-{name}", Effect.RECORD, str(count), path=path, key=key)
