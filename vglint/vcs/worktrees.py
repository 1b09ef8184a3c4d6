"""The git worktrees that agents made, and whether one can go without any loss."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import psutil

from vglint.hosts.places import PLACES
from vglint.snapshot.git import Repository, run_git, split_records
from vglint.vcs.rebuildable import first_irreplaceable
from vglint.vcs.repository import checkout_around

_TRUNKS = ("refs/remotes/origin/HEAD", "refs/heads/main", "refs/heads/master")
_TRACES = ("HEAD", "index", "logs/HEAD")
_UNFINISHED = ("rebase-merge", "rebase-apply", "sequencer", "MERGE_HEAD", "BISECT_LOG")


class Worktree(NamedTuple):
    path: Path
    main: Path
    """The repository's own worktree."""
    is_locked: bool


def agent_worktrees(folder: Path) -> Iterator[Worktree]:
    """Those of the repository around a folder that lie where a host puts its own."""
    if (checkout := checkout_around(folder)) is None:
        return
    listing = os.fsdecode(checkout.git("worktree", "list", "--porcelain"))
    entries = [
        dict(line.partition(" ")[::2] for line in entry.split("\n"))
        for entry in listing.strip("\n").split("\n\n")
    ]
    paths = [Path(entry.get("worktree", "")) for entry in entries]
    homes = [paths[0] / places.in_project / "worktrees" for places in PLACES.values()]
    homes += [places.user_folder().resolve() / "worktrees" for places in PLACES.values()]
    for path, entry in zip(paths[1:], entries[1:], strict=True):
        if any(map(path.is_relative_to, homes)) and (path / ".git").is_file():
            yield Worktree(path, paths[0], "locked" in entry)


def reason_to_keep(
    worktree: Worktree, idle_since: float, last_events: Mapping[Path, float]
) -> str | None:
    if worktree.is_locked:
        return "it is locked"
    repository = checkout_around(worktree.path)
    if repository is None or repository.root != worktree.path.resolve():
        return "git cannot read it"
    own = repository.git_path("HEAD").parent
    traces = filter(os.path.exists, (worktree.path, *(own / name for name in _TRACES)))
    if max(last_events.get(repository.root, 0), *map(os.path.getmtime, traces)) > idle_since:
        return "it was used lately"
    if any((own / name).exists() for name in _UNFINISHED):
        return "a merge, rebase or bisect is under way"
    if unsaved := _unsaved_work(repository):
        return unsaved
    if not repository.git("for-each-ref", "--contains=HEAD", *_TRUNKS):
        return "it is not merged"
    if commit := _only_in_reflog(repository):
        return f"only its reflog holds the commit {commit[:12]}"
    return "a process is working in it" if _is_occupied(repository.root) else None


def remove(worktree: Worktree) -> None:
    """Never forced, so git looks once more for changes. The branch stays."""
    run_git(worktree.main, "worktree", "remove", "--", str(worktree.path))


def _unsaved_work(repository: Repository) -> str | None:
    options = ("--ignored=matching", "--untracked-files=normal", "--ignore-submodules=none")
    entries = split_records(repository.git("status", "--porcelain", "-z", *options))
    if not all(entry.startswith("!! ") for entry in entries):
        return "it has uncommitted changes"
    # Removing a worktree deletes its ignored files.
    if path := first_irreplaceable(repository.root, [e.removeprefix("!! ") for e in entries]):
        return f"it holds `{path}`, which git ignores"
    for entry in split_records(repository.git("ls-files", "-v", "-z")):
        if not entry.startswith("H") and os.path.lexists(repository.root / entry[2:]):
            return f"git is told to overlook changes to `{entry[2:]}`"
    return None


def _only_in_reflog(repository: Repository) -> str:
    """A worktree's reflog goes with it, but those of the branches stay."""
    visited = repository.git("rev-list", "--walk-reflogs", "HEAD").split()
    kept = repository.git("rev-list", "--walk-reflogs", "--branches").split()
    wanted = b"\n".join([*visited, *(b"^" + commit for commit in kept), b""])
    shared = ("--not", "--branches", "--tags", "--remotes")
    return repository.git("rev-list", "-1", "--stdin", *shared, stdin=wanted).decode().strip()


def _is_occupied(root: Path) -> bool:
    folders = (process.info["cwd"] for process in psutil.process_iter(["cwd"]))
    return any(folder and Path(folder).is_relative_to(root) for folder in folders)
