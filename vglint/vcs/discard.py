"""Throwing away uncommitted work, by a plan that was seen first and with a copy kept."""

import hashlib
import os
import stat
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from vglint.model.errors import UsageError
from vglint.model.paths import folders_up
from vglint.model.text import digest
from vglint.snapshot.git import GitError, Repository
from vglint.snapshot.status import Entry, uncommitted

_CONFLICTS = ("DD", "AU", "UD", "UA", "DU", "AA", "UU")
_PLAIN_DIFF = ("--binary", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames")


class Loss(NamedTuple):
    entry: Entry
    content: str
    """A digest of what is on disk; empty if nothing is."""

    @property
    def is_in_head(self) -> bool:
        return self.entry.is_tracked and "A" not in (self.entry.staged, self.entry.unstaged)

    @property
    def description(self) -> str:
        if not self.entry.is_tracked:
            return "ignored" if self.entry.is_ignored else "untracked"
        if not self.is_in_head:
            return "added"
        return "deleted" if "D" in (self.entry.staged, self.entry.unstaged) else "modified"


@dataclass(frozen=True)
class Plan:
    repository: Repository
    losses: list[Loss]
    spared: list[str]
    """Submodules and nested repositories."""
    staged: bytes
    """As a patch."""
    head: str

    @property
    def token(self) -> str:
        staged = hashlib.sha256(self.staged).hexdigest()
        return digest(str(self.repository.root), self.head, staged, repr(self.losses))


def plan_discard(repository: Repository, paths: Sequence[str], *, with_ignored: bool) -> Plan:
    """`paths` are from the root; with none, the plan is for the whole tree."""
    root, pathspecs = repository.root, [f":(literal){path}" for path in paths if all(paths)]
    entries = uncommitted(root, *["--ignored"] * with_ignored, pathspecs=pathspecs)
    if any(entry.staged + entry.unstaged in _CONFLICTS for entry in entries):
        raise UsageError("there are unresolved conflicts; finish or abort the merge first")
    spared = [entry.path for entry in entries if _is_repository(root, entry.path)]
    losses = [Loss(e, _content(root, e.path)) for e in entries if e.path not in spared]
    _require_clear_way(root, losses)
    staged = repository.git(
        "diff-index", "--cached", "--patch", "--ignore-submodules", *_PLAIN_DIFF,
        "--ita-invisible-in-index",
        head := _head(repository), "--", *pathspecs,
    )  # fmt: skip
    return Plan(repository, losses, spared, staged, head)


def _head(repository: Repository) -> str:
    """The commit; before the first one, the empty tree."""
    try:
        return repository.git("rev-parse", "--verify", "HEAD").decode().strip()
    except GitError:
        return repository.git("hash-object", "-t", "tree", "--stdin").decode().strip()


def mode_of(root: Path, name: str) -> int:
    """Zero if nothing is there, or if the way to it leads through a link."""
    path = root / name
    is_here = os.path.lexists(path) and Path(os.path.realpath(path.parent)) == path.parent
    return path.lstat().st_mode if is_here else 0


def _is_repository(root: Path, name: str) -> bool:
    return stat.S_ISDIR(mode_of(root, name)) and os.path.lexists(root / name / ".git")


def _content(root: Path, name: str) -> str:
    mode = mode_of(root, name)
    if stat.S_ISLNK(mode):
        return digest("link", os.readlink(root / name))
    if not stat.S_ISREG(mode):
        return ""
    with (root / name).open("rb") as file:
        return digest(oct(mode), hashlib.file_digest(file, "sha256").hexdigest())


def _require_clear_way(root: Path, losses: list[Loss]) -> None:
    """To put a file back, git would remove whatever is in its way, listed or not."""
    listed = {loss.entry.path for loss in losses}
    for name in (loss.entry.path for loss in losses if loss.is_in_head and not loss.content):
        in_the_way = [up for up in folders_up(name) if up and _content(root, up)]
        if stat.S_ISDIR(mode_of(root, name)):
            below = (path.relative_to(root).as_posix() for path in (root / name).rglob("*"))
            in_the_way += (path for path in below if _content(root, path))
        if unlisted := [path for path in in_the_way if path not in listed]:
            raise UsageError(f"`{unlisted[0]}` is in the way of `{name}`; move it first")


def carry_out(plan: Plan) -> None:
    repository, root = plan.repository, plan.repository.root
    new = [loss for loss in plan.losses if not loss.is_in_head]
    if added := [loss for loss in new if loss.entry.is_tracked]:
        repository.git("update-index", "--force-remove", "-z", "--stdin", stdin=_listing(added))
    for name in (loss.entry.path for loss in new if loss.content):
        remove_file(root, name)
    if known := [loss for loss in plan.losses if loss.is_in_head]:
        repository.git(
            "--literal-pathspecs", "restore", f"--source={plan.head}", "--staged", "--worktree",
            "--no-recurse-submodules", "--pathspec-from-file=-", "--pathspec-file-nul",
            stdin=_listing(known),
        )  # fmt: skip


def remove_file(root: Path, name: str) -> None:
    """With the folders that this leaves empty."""
    (root / name).unlink()
    with suppress(OSError):  # The first folder that is not empty.
        for folder in filter(None, folders_up(name.rpartition("/")[0])):
            if not Path.cwd().is_relative_to(root / folder):
                (root / folder).rmdir()


def _listing(losses: list[Loss]) -> bytes:
    return b"".join(os.fsencode(loss.entry.path) + b"\0" for loss in losses)
