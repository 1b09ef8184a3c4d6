"""What the guard remembers of one session. It outlives any process, and holds no content."""

import sqlite3
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import msgspec

from vglint.journal.database import transaction

T = TypeVar("T")

# A value is damaged, or another version wrote it.
_UNREADABLE = (msgspec.MsgspecError, TypeError, UnicodeDecodeError)


@dataclass(frozen=True)
class Slot(Generic[T]):
    name: str
    schema: Any
    empty: T


class Session:
    def __init__(self, journal: sqlite3.Connection, name: str, *, is_kept: bool = True) -> None:
        """It is not kept when the journal is only a stand-in, in memory."""
        self.journal = journal
        self.name = name
        self._is_kept = is_kept

    def get(self, slot: Slot[T]) -> T:
        try:
            return self._read(slot)
        except _UNREADABLE:
            return slot.empty

    def has_lost(self, slot: Slot[Any]) -> bool:
        """Whether a fault may have taken what was put in the slot."""
        try:
            self._read(slot)
        except (sqlite3.Error, *_UNREADABLE):
            return True
        return not self._is_kept

    def _read(self, slot: Slot[T]) -> T:
        query = "SELECT value FROM state WHERE session = ? AND slot = ?"
        row = self.journal.execute(query, (self.name, slot.name)).fetchone()
        return msgspec.json.decode(row[0], type=slot.schema) if row else slot.empty

    def update(self, slot: Slot[T], change: Callable[[T], T]) -> T:
        """No other hook can come between the reading and the writing."""
        with transaction(self.journal):
            value = change(self.get(slot))
            row = (self.name, slot.name, time.time(), msgspec.json.encode(value))
            self.journal.execute("INSERT OR REPLACE INTO state VALUES (?, ?, ?, ?)", row)
        return value

    def clear(self, *slots: Slot[Any]) -> None:
        rows = [(self.name, slot.name) for slot in slots]
        with transaction(self.journal):
            self.journal.executemany("DELETE FROM state WHERE session = ? AND slot = ?", rows)
