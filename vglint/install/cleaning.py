"""What `gc` clears away. Each chore is named before it is done, so that a dry run is exact."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

from vglint.index.cache import cache_folder, remove_cache, stale_caches
from vglint.journal import archive
from vglint.journal.database import journal_path, open_journal
from vglint.journal.window import journal_faults, open_window
from vglint.model.text import counted
from vglint.snapshot.git import GitError
from vglint.vcs import worktrees

_SESSION_DAYS = 30


class Chore(NamedTuple):
    verb: str
    subject: str
    do: Callable[[], None] | None
    """None for what is kept."""


def chores(folder: Path, event_days: int, worktree_days: int) -> list[Chore]:
    """Worktrees are sought in the repository around `folder`, and in those of the journal."""
    events_before = _days_ago(event_days)
    sessions_before = _days_ago(min(event_days, _SESSION_DAYS))
    with open_window(0, None) as window:
        events = archive.count_events(window.journal, events_before)
        sessions = archive.count_sessions(window.journal, sessions_before)
        rows = window.rows("SELECT project, max(time) FROM event GROUP BY project")
        last_events = {Path(project): latest for project, latest in rows}
    found = [*_worktree_chores(folder, _days_ago(worktree_days), last_events)]
    if events:
        subject = f"{counted(events, 'event')} to {archive.archive_folder()}"
        found.append(Chore("archive", subject, _on_journal(archive.archive_events, events_before)))
    if sessions:
        subject = f"the state of {counted(sessions, 'idle session')}"
        found.append(
            Chore("forget", subject, _on_journal(archive.forget_sessions, sessions_before))
        )
    return found + [
        Chore("remove", f"the cache {path}", partial(remove_cache, path))
        for path in stale_caches(cache_folder())
    ]


def _days_ago(days: int) -> float:
    return max(0, int(time.time()) - days * 86400)


def _on_journal(
    work: Callable[[sqlite3.Connection, float], None], before: float
) -> Callable[[], None]:
    def do() -> None:
        with journal_faults(), closing(open_journal(journal_path())) as journal:
            work(journal, before)

    return do


def _worktree_chores(
    folder: Path, idle_since: float, last_events: dict[Path, float]
) -> Iterator[Chore]:
    roots = [folder, *(root for root in last_events if os.path.exists(root / ".git"))]
    for worktree in sorted({one for root in roots for one in worktrees.agent_worktrees(root)}):
        try:
            reason = worktrees.reason_to_keep(worktree, idle_since, last_events)
        except (GitError, OSError) as error:
            reason = str(error)
        if reason:
            yield Chore("keep", f"the worktree {worktree.path}: {reason}", None)
        else:
            subject = f"the worktree {worktree.path}"
            yield Chore("remove", subject, partial(worktrees.remove, worktree))
