"""Moving old events out of the journal, and forgetting sessions that are over.

Events are deleted only once their archive is on disk. An archive is named for its first event, so a
run that follows a killed one replaces the archive that was left, and keeps no event twice.
"""

import gzip
import os
import sqlite3
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from vglint.journal.database import state_folder, transaction
from vglint.journal.records import EventRecord, RemarkRecord
from vglint.model.errors import UsageError

# Hooks wait while a batch is deleted.
BATCH = 2000
_EVENT_FIELDS = ("id", *EventRecord._fields)
_IDLE_SESSIONS = "SELECT session FROM state GROUP BY session HAVING max(time) < ?"


def archive_folder() -> Path:
    return state_folder() / "archive"


def count_events(journal: sqlite3.Connection, before: float) -> int:
    return int(
        journal.execute("SELECT count(*) FROM event WHERE time < ?", (before,)).fetchone()[0]
    )


def count_sessions(journal: sqlite3.Connection, before: float) -> int:
    return len(journal.execute(_IDLE_SESSIONS, (before,)).fetchall())


def forget_sessions(journal: sqlite3.Connection, before: float) -> None:
    """A session that is still in use keeps its old slots too."""
    journal.execute(f"DELETE FROM state WHERE session IN ({_IDLE_SESSIONS})", (before,))


def archive_events(journal: sqlite3.Connection, before: float) -> None:
    last_id = 0
    while events := _batch(journal, before, last_id):
        packed = gzip.compress(msgspec.json.Encoder().encode_lines(events), compresslevel=6)
        day = time.strftime("%Y-%m-%d-%H%M%S", time.gmtime(events[0]["time"]))
        with transaction(journal):
            keys = [(event["id"], event["time"]) for event in events]
            deleted = journal.executemany("DELETE FROM event WHERE id = ? AND time = ?", keys)
            if deleted.rowcount != len(events):
                raise UsageError("another `vglint gc` is at work")
            journal.executemany("DELETE FROM remark WHERE event = ?", (key[:1] for key in keys))
            _save(archive_folder() / f"events-{day}-{events[0]['id']}.jsonl.gz", packed)
        last_id = events[-1]["id"]


def _batch(journal: sqlite3.Connection, before: float, after_id: int) -> list[dict[str, Any]]:
    query = f"""SELECT {", ".join(_EVENT_FIELDS)} FROM event WHERE id > ? AND time < ?
        ORDER BY id LIMIT {BATCH}"""
    events: dict[int, dict[str, Any]] = {
        row[0]: dict(zip(_EVENT_FIELDS, row, strict=True), remarks=[])
        for row in journal.execute(query, (after_id, before))
    }
    query = f"""SELECT event, {", ".join(RemarkRecord._fields)} FROM remark
        WHERE event > ? AND event <= ? ORDER BY event, rowid"""
    for event, *remark in journal.execute(query, (after_id, max(events, default=0))):
        if event in events:
            events[event]["remarks"].append(RemarkRecord(*remark)._asdict())
    return [*events.values()]


def _save(path: Path, content: bytes) -> None:
    """The journal's write lock is held, so one name serves for every draft."""
    path.parent.mkdir(mode=0o700, exist_ok=True)
    draft = path.with_name(".draft")
    with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
    with suppress(PermissionError):  # Windows cannot open a folder.
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
