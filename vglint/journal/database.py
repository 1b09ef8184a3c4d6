"""The journal's SQLite file: owner-only, versioned, and written by many hooks at once."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from vglint.model.errors import UsageError

# Format N is what the first N of these give. A released step is never edited.
MIGRATIONS = (
    (
        """CREATE TABLE event (
            id INTEGER PRIMARY KEY, time REAL NOT NULL, project TEXT NOT NULL, host TEXT NOT NULL,
            session TEXT NOT NULL, moment TEXT NOT NULL, tool TEXT NOT NULL, effect TEXT NOT NULL,
            milliseconds REAL NOT NULL, subject TEXT NOT NULL)""",
        "CREATE INDEX event_by_project ON event (project, host, time)",
        # Reports count events in this order, and so need neither the table nor a sort.
        "CREATE INDEX event_by_kind ON event (moment, effect, host, milliseconds, time, project)",
        """CREATE TABLE remark (
            event INTEGER NOT NULL, name TEXT NOT NULL, effect TEXT NOT NULL, text TEXT NOT NULL,
            path TEXT NOT NULL, key TEXT NOT NULL)""",
        "CREATE INDEX remark_by_event ON remark (event)",
        """CREATE TABLE state (
            session TEXT NOT NULL, slot TEXT NOT NULL, time REAL NOT NULL, value BLOB NOT NULL,
            PRIMARY KEY (session, slot)) WITHOUT ROWID""",
    ),
)
_BUSY_SECONDS = 5


def state_folder() -> Path:
    from platformdirs import user_state_path

    return user_state_path("vglint")


def journal_path() -> Path:
    return state_folder() / "journal.sqlite"


def open_journal(path: Path) -> sqlite3.Connection:
    """Raises UsageError, sqlite3.Error or OSError. A damaged file is left as it is."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path.exists():
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    database = sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None)
    database.execute("PRAGMA synchronous = NORMAL")
    if _version(database) != len(MIGRATIONS):
        _migrate(database, path)
    return database


def read_journal(path: Path) -> sqlite3.Connection:
    """Changes nothing on disk. Raises UsageError or sqlite3.Error."""
    # Even a reader would create the files of the write-ahead log, if no writer has them open.
    mode = "mode=ro" if os.path.exists(f"{path}-wal") else "immutable=1"
    database = sqlite3.connect(
        f"{path.absolute().as_uri()}?{mode}", timeout=_BUSY_SECONDS, uri=True
    )
    try:
        _known_version(database, path)
    except (UsageError, sqlite3.Error):
        database.close()
        raise
    return database


def memory_journal() -> sqlite3.Connection:
    """For carrying on when the real one cannot be opened."""
    database = sqlite3.connect(":memory:", isolation_level=None)
    _migrate(database, Path())
    return database


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    """Takes the write lock first, so that reading and then writing cannot deadlock."""
    with database:
        database.execute("BEGIN IMMEDIATE")
        yield


def _version(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _known_version(database: sqlite3.Connection, path: Path) -> int:
    if (version := _version(database)) > len(MIGRATIONS):
        raise UsageError(f"{path} has format {version}, from a later vglint; upgrade this one")
    return version


def _migrate(database: sqlite3.Connection, path: Path) -> None:
    with transaction(database):
        version = _known_version(database, path)
        for statement in (statement for step in MIGRATIONS[version:] for statement in step):
            database.execute(statement)
        database.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
    # This does not wait for a lock. If it loses a race, the hook that it lost to gets here too.
    with suppress(sqlite3.OperationalError):
        database.execute("PRAGMA journal_mode = WAL")
