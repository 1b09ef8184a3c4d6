"""Which commits were written in a worktree, as against brought into it, by HEAD's reflog."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct

from vglint.model.text import digest
from vglint.snapshot.git import GitError, Repository
from vglint.snapshot.history import is_ancestor

_MOST_MOVES = 1000
_MARK_LENGTH = 3
# Git names the command that moved HEAD, and then the stage of that command.
_COMMIT = re.compile(r"commit(?: \((?:initial|amend)\))?:")
_MERGE_BY_HAND = re.compile(r"commit \(merge\):")
_REBASE_START = re.compile(r"(?:rebase|pull)\b[^:]*\(start\):")
_REBASE_BY_HAND = re.compile(r"(?:rebase|pull)\b[^:]*\(continue\):")


class Move(NamedTuple):
    """One entry of the reflog."""

    commit: str
    time: int
    cause: str
    parents: tuple[str, ...]


class Stretch(Struct, frozen=True):
    """Work that was committed with nothing brought in between."""

    starts: tuple[str | None, ...]
    """The commits that it built on. A merge has several, and a first commit has None."""
    end: str


def moves_of_head(repository: Repository, most: int = _MOST_MOVES) -> list[Move]:
    """Newest first."""
    options = (f"--max-count={most}", "--date=unix", "--no-show-signature")
    try:
        log = repository.git("log", "-g", *options, "--format=%H%x00%gd%x00%gs%x00%P", "HEAD", "--")
    except GitError:
        return []  # There is no commit yet.
    rows = (line.split("\0") for line in log.decode(errors="replace").split("\n") if line)
    return [
        Move(commit, int(selector.rpartition("{")[2][:-1]), cause, tuple(parents.split()))
        for commit, selector, cause, parents in rows
    ]


def mark_of(moves: Sequence[Move]) -> str:
    """Names a place in the reflog. A count would not do, since git expires old entries."""
    return digest(*map(repr, moves[:_MARK_LENGTH]))


def current_mark(repository: Repository) -> str:
    return mark_of(moves_of_head(repository, _MARK_LENGTH))


def work_since(
    repository: Repository, mark: str, start: str | None, head: str | None
) -> tuple[list[Stretch], set[str]]:
    """What was committed since HEAD was at `start`, and every commit that it has been at."""
    moves = moves_since(repository, mark)
    if moves:
        return stretches_in(moves, start), {move.commit for move in moves}
    # With no reflog to go by, whatever was added on top of the start counts.
    is_ahead = head != start and (start is None or is_ancestor(repository, start, head))
    return [Stretch((start,), head)] if head and is_ahead else [], set()


def moves_since(repository: Repository, mark: str) -> list[Move] | None:
    """Oldest first. None if the reflog no longer reaches back to the mark."""
    moves = moves_of_head(repository)
    for count in range(len(moves) + (len(moves) < _MOST_MOVES)):
        if mark_of(moves[count : count + _MARK_LENGTH]) == mark:
            return moves[:count][::-1]
    return None


def stretches_in(moves: Iterable[Move], start: str | None) -> list[Stretch]:
    """The work that these moves committed, HEAD having been at `start`.

    The commits are the original ones, so a later rebase, squash or deleted branch loses nothing.
    """
    stretches: list[Stretch] = []
    previous, rebased = start, start
    for move in moves:
        if _COMMIT.match(move.cause):
            stretches.append(_continued(stretches, previous, move.commit))
        elif _MERGE_BY_HAND.match(move.cause):
            stretches.append(Stretch(move.parents, move.commit))
        elif _REBASE_BY_HAND.match(move.cause):
            stretches.append(Stretch((previous, rebased), move.commit))
        elif _REBASE_START.match(move.cause):
            rebased = previous
        previous = move.commit
    return stretches


def _continued(stretches: list[Stretch], parent: str | None, commit: str) -> Stretch:
    """Takes out the stretch that a commit goes on from, if there is one."""
    earlier = next((one for one in reversed(stretches) if one.end == parent), None)
    if earlier is None:
        return Stretch((parent,), commit)
    stretches.remove(earlier)
    return Stretch(earlier.starts, commit)
