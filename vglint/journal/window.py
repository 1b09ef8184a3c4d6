"""The part of the journal that a question is about."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from vglint.journal.database import journal_path, memory_journal, read_journal
from vglint.journal.records import stored_project
from vglint.model.errors import UsageError

# Remarks are far fewer than events, so they lead the join.
REMARKS = "remark CROSS JOIN event ON id = remark.event"
# An agent's worktrees lie inside the project. `+` keeps the planner on the index that groups.
_IN_PROJECT = "(+project = :project OR (+project > :first AND +project < :last))"


@dataclass(frozen=True)
class Window:
    journal: sqlite3.Connection
    since: float
    project: Path | None
    """None stands for all."""

    def rows(self, query: str, **values: object) -> sqlite3.Cursor:
        """`{window}` in the query is the condition that an event is in the window."""
        condition, root = "+time >= :since", stored_project(str(self.project))
        if self.project:
            condition += f" AND {_IN_PROJECT}"
        bounds = {"project": root, "first": root + os.sep, "last": root + chr(ord(os.sep) + 1)}
        named = {"since": self.since, **bounds, **values}
        return self.journal.execute(query.format(window=condition), named)

    def one(self, query: str, **values: object) -> Any:
        return self.rows(query, **values).fetchone()[0]

    @property
    def is_empty(self) -> bool:
        return not self.one("SELECT EXISTS (SELECT 1 FROM event WHERE {window})")


def local_time(seconds: float) -> datetime:
    return datetime.fromtimestamp(int(seconds)).astimezone()


def _has_journal() -> bool:
    return journal_path().exists() and journal_path().stat().st_size > 0


@contextmanager
def journal_faults() -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, UnicodeDecodeError) as error:
        raise UsageError(f"{journal_path()}: {error}; see `vglint doctor`") from None


@contextmanager
def open_window(since: float, project: Path | None) -> Iterator[Window]:
    """All that is read through it is of one instant, whatever hooks write meanwhile."""
    with journal_faults():
        journal = read_journal(journal_path()) if _has_journal() else memory_journal()
        with closing(journal):
            journal.execute("BEGIN")
            yield Window(journal, since, project)
