"""The disposable content cache. Any fault in it is a miss."""

import os
import sqlite3
import time
import zlib
from contextlib import suppress
from pathlib import Path

from vglint.model.text import digest

_MAX_BYTES = 512 * 2**20
_MAX_IDLE_SECONDS = 30 * 86400
# Two installations may take turns at one project.
_MAX_SUPERSEDED_SECONDS = 2 * 86400
# SQLite quotes a damaged schema in its message, which is then not text.
_FAULTS = (sqlite3.Error, OSError, UnicodeDecodeError)
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("vglint")


def cache_path(root: Path, code_version: str) -> Path:
    return cache_folder() / f"{digest(str(root))}-{code_version}.sqlite"


class Cache:
    """Bytes by key. Writes wait in memory until `save`. With no path, nothing is kept."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._unsaved: dict[str, bytes] = {}
        self._database: sqlite3.Connection | None = None
        if path is not None:
            try:
                self._open(path)
            except _FAULTS as error:
                self._give_up(error)

    def _open(self, path: Path) -> None:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            for stale in stale_caches(path.parent):
                remove_cache(stale)
        elif path.stat().st_size > _MAX_BYTES:
            remove_cache(path)
        self._database = sqlite3.connect(path, timeout=2)
        self._database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;"
            "CREATE TABLE IF NOT EXISTS entry (key TEXT PRIMARY KEY, checksum INT, value BLOB)"
        )

    def get(self, key: str) -> bytes | None:
        if self._database is None:
            return None
        try:
            query = "SELECT checksum, value FROM entry WHERE key = ?"
            checksum, value = self._database.execute(query, (key,)).fetchone() or (None, None)
        except _FAULTS as error:
            self._give_up(error)
            return None
        return value if isinstance(value, bytes) and checksum == _checksum(key, value) else None

    def put(self, key: str, value: bytes) -> None:
        if self._database is not None:
            self._unsaved[key] = value

    def save(self) -> None:
        unsaved, self._unsaved = self._unsaved, {}
        if self._database is None or not unsaved:
            return
        rows = ((key, _checksum(key, value), value) for key, value in unsaved.items())
        try:
            with self._database:
                self._database.executemany("INSERT OR REPLACE INTO entry VALUES (?, ?, ?)", rows)
        except _FAULTS as error:
            self._give_up(error)

    def close(self) -> None:
        self.save()
        self._disconnect()

    def _disconnect(self) -> None:
        if self._database is not None:
            with suppress(sqlite3.Error):
                self._database.close()
            self._database = None

    def _give_up(self, error: Exception) -> None:
        """Carry on without the cache, and let the next run start afresh if it is damaged."""
        self._disconnect()
        is_damaged = getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED
        if self._path and (is_damaged or isinstance(error, UnicodeDecodeError)):
            remove_cache(self._path)


def _checksum(key: str, value: bytes) -> int:
    # SQLite notices damage to its own structures, but not to the values.
    return zlib.crc32(value, zlib.crc32(key.encode()))


def remove_cache(path: Path) -> None:
    for suffix in ("", "-wal", "-shm"):
        with suppress(OSError):
            os.remove(f"{path}{suffix}")


def stale_caches(folder: Path) -> list[Path]:
    """Those long unused, and those that another version of the code has taken over from."""
    idle: dict[Path, float] = {}
    for path in folder.glob("*.sqlite"):
        with suppress(OSError):
            idle[path] = time.time() - path.stat().st_mtime
    stale, projects = [], set()
    for path in sorted(idle, key=idle.__getitem__):
        project = path.name.partition("-")[0]
        if idle[path] > (_MAX_SUPERSEDED_SECONDS if project in projects else _MAX_IDLE_SECONDS):
            stale.append(path)
        projects.add(project)
    return stale
