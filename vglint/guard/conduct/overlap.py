"""`overlap`: two sessions, or two agents of one session, are editing the same file."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from vglint.guard.conduct.activity import edited_paths
from vglint.guard.context import Context
from vglint.guard.verdict import Effect, Remark
from vglint.journal.session import Session, Slot
from vglint.model.text import digest, printable

NAME = "overlap"
_MINUTES = 30


class _Writer(NamedTuple):
    session: str
    agent: str
    time: float


_Writers = dict[str, _Writer]
_WRITERS: Slot[_Writers] = Slot("writers", _Writers, {})
"""Shared by all sessions: who last edited each file, by the digest of its path."""
_HANDOVER: Slot[float] = Slot("handover", float, 0.0)
_TOLD: Slot[frozenset[str]] = Slot("told-of-overlap", frozenset[str], frozenset())


def note_handover(context: Context) -> list[Remark]:
    """Work passes between an agent and its subagents by tools that the guard does not know.

    Edits on either side of such a call take turns, and do not overlap.
    """
    if not context.event.agent:
        context.session.update(_HANDOVER, lambda _: time.time())
    return []


def check_edit(context: Context) -> Iterator[Remark]:
    event, session = context.event, context.session
    if not event.session:
        return
    me = _Writer(digest(session.name), digest(event.agent), time.time())
    for path in edited_paths(context):
        file = digest(str(context.workspace.project.root), path)
        other = _take_over(_shared(context), file, me)
        if other is None or other[:2] == me[:2]:
            continue
        is_kin, key = other.session == me.session, digest(file, *sorted([*me[:2], *other[:2]]))
        if (is_kin and other.time < session.get(_HANDOVER)) or key in session.get(_TOLD):
            continue
        session.update(_TOLD, frozenset([key]).union)
        text = printable(
            f"another {'agent of this session' if is_kin else 'session'} edited `{path}` in the"
            f" last {_MINUTES} minutes. Read it again before your next edit and keep their work;"
            " work in parallel is safer in a git worktree"
        )
        yield Remark(NAME, Effect.ADVISE, text, path=path, key=key, is_reminder=True)


def end_session(context: Context) -> list[Remark]:
    mine = digest(context.session.name)
    _shared(context).update(
        _WRITERS, lambda writers: {f: one for f, one in writers.items() if one.session != mine}
    )
    return []


def _shared(context: Context) -> Session:
    return Session(context.session.journal, "")


def _take_over(shared: Session, file: str, me: _Writer) -> _Writer | None:
    """Gives the file's last writer, if that was recent."""
    recent: _Writers = {}

    def with_me(writers: _Writers) -> _Writers:
        recent.update((f, one) for f, one in writers.items() if me.time - one.time < _MINUTES * 60)
        return recent | {file: me}

    shared.update(_WRITERS, with_me)
    return recent.get(file)
