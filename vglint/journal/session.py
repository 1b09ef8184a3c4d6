"""What the guard remembers of one session. It outlives any process, and holds no content."""

import sqlite3
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import msgspec

from vglint.journal.database import transaction

T = TypeVar("T")


@dataclass(frozen=True)
class Slot(Generic[T]):
    name: str
    schema: Any
    empty: T


class Session:
    def __init__(self, journal: sqlite3.Connection, name: str) -> None:
        self.journal = journal
        self.name = name

    def get(self, slot: Slot[T]) -> T:
        query = "SELECT value FROM state WHERE session = ? AND slot = ?"
        row = self.journal.execute(query, (self.name, slot.name)).fetchone()
        try:
            return msgspec.json.decode(row[0], type=slot.schema) if row else slot.empty
        except msgspec.MsgspecError:
            return slot.empty  # Another version wrote it, and a session's state is not worth more.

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
