"""Single events: incidents, failures, and the course of a session."""

import os
from datetime import datetime

from msgspec import Struct

from vglint.journal.activity import verdict_of
from vglint.journal.window import REMARKS, Window, local_time
from vglint.model.errors import UsageError

_SUBJECT = "replace(subject, project || :separator, '')"


class Incident(Struct):
    time: datetime
    host: str
    verdict: str
    rule: str
    subject: str


class Failure(Struct):
    last: datetime
    times: int
    cause: str


class SessionTotals(Struct):
    session: str
    host: str
    started: datetime
    last: datetime
    events: int
    interventions: int
    project: str


class Said(Struct):
    rule: str
    effect: str
    path: str
    text: str


class Step(Struct):
    time: datetime
    moment: str
    tool: str
    verdict: str
    ms: float
    subject: str
    remarks: list[Said]


def incidents(window: Window, most: int) -> list[Incident]:
    """The latest calls that were stopped and results that were hidden, latest first."""
    query = f"""SELECT time, host, event.effect, group_concat(DISTINCT name), {_SUBJECT}
        FROM {REMARKS} WHERE remark.effect IN ('ask', 'deny', 'hide') AND name != 'consent'
        AND {{window}} GROUP BY remark.event ORDER BY remark.event DESC LIMIT :most"""
    rows = window.rows(query, most=most, separator=os.sep)
    return [Incident(local_time(time), *rest) for time, *rest in rows]


def failures(window: Window) -> list[Failure]:
    """The guard's own, commonest first."""
    query = f"""SELECT max(time), count(*), text FROM {REMARKS}
        WHERE name = 'failure' AND {{window}} GROUP BY text ORDER BY 2 DESC, 1 DESC"""
    return [Failure(local_time(time), *rest) for time, *rest in window.rows(query)]


def sessions(window: Window, most: int, prefix: str = "") -> list[SessionTotals]:
    """Latest first."""
    query = """SELECT session, host, min(time), max(time), count(*), sum(effect != 'record'),
        min(project) FROM event WHERE {window} AND substr(session, 1, length(:prefix)) = :prefix
        GROUP BY session, host ORDER BY session = :prefix DESC, 4 DESC LIMIT :most"""
    rows = window.rows(query, most=most, prefix=prefix)
    return [
        SessionTotals(session, host, local_time(first), local_time(last), *rest)
        for session, host, first, last, *rest in rows
    ]


def find_session(window: Window, prefix: str) -> SessionTotals:
    found = sessions(window, 2, prefix)
    if not found:
        raise UsageError(f"no session begins `{prefix}`; `vglint observe session` lists them")
    if len(found) > 1 and found[0].session != prefix:
        raise UsageError(f"several sessions begin `{prefix}`; give more of the id")
    return found[0]


def steps(window: Window, session: SessionTotals) -> list[Step]:
    query = f"""SELECT id, time, moment, tool, event.effect, milliseconds, {_SUBJECT},
        name, remark.effect, path, text FROM event LEFT JOIN remark ON remark.event = id
        WHERE session = :session AND host = :host AND {{window}} ORDER BY id, remark.rowid"""
    rows = window.rows(query, session=session.session, host=session.host, separator=os.sep)
    found: dict[int, Step] = {}
    for event, time, moment, tool, effect, milliseconds, subject, *said in rows:
        step = Step(local_time(time), moment, tool, verdict_of(effect), milliseconds, subject, [])
        found.setdefault(event, step).remarks += [Said(*said)] if said[0] else []
    return [*found.values()]
