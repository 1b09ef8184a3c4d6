"""From the flags of `check` to the snapshots that it judges."""

import argparse
import os
import sys

from vglint.model.errors import UsageError
from vglint.snapshot.base import Snapshot
from vglint.snapshot.overlay import Overlay
from vglint.snapshot.project import Project
from vglint.snapshot.revisions import merge_base, parents_of_next_commit, require_commit
from vglint.snapshot.stored import StoredTree
from vglint.snapshot.worktree import WorkingTree


def add_change_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("report only what a change introduces")
    mode = group.add_mutually_exclusive_group()
    mode.add_argument("--staged", action="store_true", help="the change that is staged for commit")
    mode.add_argument("--base", metavar="REV", help="the change since the merge base with REV")
    mode.add_argument(
        "--pre-commit", action="store_true", help="whatever the pre-commit framework is asked for"
    )
    group.add_argument("--head", metavar="REV", help="with --base: REV, not the working tree")


def is_change(arguments: argparse.Namespace) -> bool:
    if arguments.head is not None and arguments.base is None:
        raise UsageError("--head needs --base")
    if "" in (arguments.base, arguments.head):
        raise UsageError("--base and --head need a commit, but one of them is empty")
    return bool(arguments.staged or arguments.base)


def snapshots_before(project: Project, arguments: argparse.Namespace) -> list[Snapshot]:
    if (repository := project.repository) is None:
        raise UsageError(f"{project.root} is not in a git repository, so it has no change to judge")
    if arguments.base:
        commits = [merge_base(repository, arguments.base, arguments.head)]
    else:
        commits = [*parents_of_next_commit(repository)] or [None]
    return [StoredTree.of_commit(repository, commit) for commit in commits]


def snapshot_after(project: Project, targets: list[str], arguments: argparse.Namespace) -> Snapshot:
    repository = project.repository
    tree: Snapshot
    if repository and arguments.staged:
        tree = StoredTree.of_index(repository)
    elif repository and arguments.head:
        tree = StoredTree.of_commit(repository, require_commit(repository, arguments.head))
    else:
        named = [path for path in targets if not os.path.isdir(project.root / path)]
        tree = WorkingTree(project.root, repository, named)
    if arguments.stdin_filename:
        return Overlay(tree, {targets[0]: sys.stdin.buffer.read()})
    return tree
