"""Noting how each worktree or project stood before the agent's work in it.

The tree is never copied, since it may hold secrets. A baseline is HEAD, the findings that already
stood beyond HEAD, and the dirty files' facts.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from vglint.config.loading import ConfigFile, find_config
from vglint.config.request import Request
from vglint.engine.compare import gather_integrity_facts
from vglint.engine.lint import Outcome
from vglint.engine.scan import settings_of
from vglint.guard.edits.findings import PATIENCE_SECONDS, identity
from vglint.guard.edits.hiding import hidden_findings
from vglint.guard.edits.ledger import Baseline
from vglint.index.change import Change
from vglint.model.text import digest
from vglint.secrets.redaction import redact_all
from vglint.snapshot.base import Snapshot
from vglint.snapshot.git import Repository
from vglint.snapshot.overlay import Overlay
from vglint.snapshot.reflog import current_mark, mark_of, moves_of_head
from vglint.snapshot.revisions import commit_named
from vglint.workspace.workspace import Workspace


def baseline_now(workspace: Workspace) -> tuple[Baseline, Outcome]:
    repository = workspace.project.repository
    head = commit_named(repository, "HEAD") if repository else None
    mark = current_mark(repository) if repository else ""
    return _baseline(workspace, workspace.tree(), head, mark)


def baseline_at(workspace: Workspace, time: float) -> tuple[Baseline, Outcome]:
    """For a place that the guard hears of only after the agent has worked there.

    A file that has changed since that time is taken to have been as git had it.
    """
    repository, tree = workspace.project.repository, workspace.tree()
    head, mark = _head_at(repository, time) if repository else (None, "")
    stored = workspace.tree_at(head)
    return _baseline(workspace, Overlay(stored, dict(_older(tree, stored, time))), head, mark)


def config_digest(config: ConfigFile) -> str:
    return digest(msgspec.json.encode((config.config, config.rules)).decode())


def changed_at(path: Path) -> float:
    """When a file was last written. The folder around a deleted one tells when it went."""
    for place in (path, *path.parents):
        with suppress(OSError):
            return os.lstat(place).st_ctime
    return 0.0


def _baseline(
    workspace: Workspace, tree: Snapshot, head: str | None, mark: str
) -> tuple[Baseline, Outcome]:
    config = find_config(tree)
    change = workspace.indexer.change(workspace.tree_at(head), tree, settings_of(config, Request()))
    outcome, is_whole = workspace.judge(change, PATIENCE_SECONDS)
    baseline = Baseline(
        root=str(workspace.project.root),
        head=head,
        standing=[identity(one) for one in (*outcome.findings, *hidden_findings(change.files))],
        dirty=_remember_dirty_files(change),
        config=config_digest(config),
        is_partial=not is_whole,
        mark=mark,
    )
    return baseline, outcome


def _head_at(repository: Repository, time: float) -> tuple[str | None, str]:
    moves = moves_of_head(repository)
    if not moves:
        return commit_named(repository, "HEAD"), mark_of(moves)
    # An entry's time is in whole seconds, and the file's is finer.
    is_all_older = changed_at(repository.git_path("logs/HEAD")) < time
    older = [move for move in moves if is_all_older or move.time < int(time)]
    # A new worktree or clone began at its first entry, but a new repository began empty.
    if not older and not moves[-1].cause.startswith("commit"):
        older = moves[-1:]
    return older[0].commit if older else None, mark_of(older)


def _older(tree: Snapshot, stored: Snapshot, time: float) -> Iterator[tuple[str, bytes | None]]:
    """The uncommitted changes that were made before a time."""
    for path in {*tree.paths, *stored.paths}:
        if changed_at(tree.root / path) >= time:
            continue
        with suppress(OSError):
            if path not in tree.paths:
                yield path, None
            elif path not in stored.paths or stored.content_id(path) != tree.content_id(path):
                yield path, tree.read(path)


def _remember_dirty_files(change: Change) -> dict[str, str]:
    """Puts into the cache the facts that change rules will ask of these files."""
    files = [edit.after for edit in change.files if edit.after and not edit.after.unread]
    for file in files:
        gather_integrity_facts(file)
    # A path with a secret in it cannot be stored.
    paths = [file.path for file in files]
    storable = (
        path for path, masked in zip(paths, redact_all(paths), strict=True) if path == masked
    )
    return {path: change.after.snapshot.content_id(path) for path in storable}
