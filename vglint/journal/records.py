"""Writing verdicts into the journal, and the simplest questions about them."""

import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from vglint.journal.database import transaction
from vglint.secrets.redaction import redact

_MOST_CHARACTERS = 300
_OF_SESSION = "id > ? AND host = ? AND session = ?"


class EventRecord(NamedTuple):
    time: float
    project: str
    host: str
    session: str
    moment: str
    tool: str
    effect: str
    milliseconds: float
    subject: str
    """The paths of an edit, or a command that was stopped."""


class RemarkRecord(NamedTuple):
    name: str
    effect: str
    text: str
    path: str
    key: str


def record(
    database: sqlite3.Connection, event: EventRecord, remarks: Iterable[RemarkRecord]
) -> None:
    row = _storable(event._replace(project=redact(event.project), subject=_safe(event.subject)))
    rows = [
        _storable(remark._replace(text=_safe(remark.text), key=redact(remark.key)))
        for remark in remarks
    ]
    with transaction(database):
        cursor = database.execute("INSERT INTO event VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
        numbered = [(cursor.lastrowid, *remark) for remark in rows]
        database.executemany("INSERT INTO remark VALUES (?, ?, ?, ?, ?, ?)", numbered)


def stored_project(root: str) -> str:
    """A project's root, as its events have it."""
    return str(_storable([redact(root)])[0])


def last_event_time(database: sqlite3.Connection, project: str, host: str) -> float | None:
    query = "SELECT max(time) FROM event WHERE project = ? AND host = ?"
    latest: float | None = database.execute(query, _storable((redact(project), host))).fetchone()[0]
    return latest


def last_decisions(
    database: sqlite3.Connection, count: int
) -> list[tuple[float, str, str, str, str]]:
    """The time, host, moment, effect and source of each, oldest first, and no content."""
    query = """SELECT time, host, moment, remark.effect, name FROM remark JOIN event ON id = event
        WHERE remark.effect != 'record' ORDER BY remark.rowid DESC LIMIT ?"""
    return database.execute(query, (count,)).fetchall()[::-1]


def last_event_id(database: sqlite3.Connection) -> int:
    return int(database.execute("SELECT coalesce(max(id), 0) FROM event").fetchone()[0])


def session_events(
    database: sqlite3.Connection, host: str, session: str, since: int
) -> list[EventRecord]:
    """Those after the event with the id `since`, which spares reading the older ones."""
    query = f"SELECT {', '.join(EventRecord._fields)} FROM event WHERE {_OF_SESSION} ORDER BY id"
    return [*map(EventRecord._make, database.execute(query, _storable((since, host, session))))]


def session_remarks(
    database: sqlite3.Connection, host: str, session: str, since: int
) -> list[RemarkRecord]:
    query = (
        "SELECT name, remark.effect, text, path, key FROM event JOIN remark ON remark.event = id"
        f" WHERE {_OF_SESSION}"
    )
    return [*map(RemarkRecord._make, database.execute(query, _storable((since, host, session))))]


def _safe(text: str) -> str:
    """Masked first, since cutting could leave a part of a secret that no longer looks like one."""
    return redact(text)[:_MOST_CHARACTERS] if text else ""


def _storable(row: Iterable[str | float]) -> list[str | float]:
    return [v.encode(errors="backslashreplace").decode() if isinstance(v, str) else v for v in row]
