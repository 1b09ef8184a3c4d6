"""`check --pre-commit`: working out what the pre-commit framework was asked to check.

It passes file names in every mode, and says outright only when it was given a range of commits.
"""

import argparse
import os
import sys
from collections.abc import Collection
from pathlib import Path

from vglint.snapshot.git import Repository
from vglint.snapshot.revisions import parents_of_next_commit, staged_paths, unstaged_paths


def settle_arguments(arguments: argparse.Namespace) -> None:
    """Turn the arguments into those of a plain check."""
    # The framework activates the environment that it made for vglint, which is not the project's.
    if os.environ.get("VIRTUAL_ENV") == sys.prefix and "PRE_COMMIT" in os.environ:
        del os.environ["VIRTUAL_ENV"]
    arguments.force_exclude = True
    if base := os.environ.get("PRE_COMMIT_FROM_REF"):
        arguments.base, arguments.head = base, os.environ.get("PRE_COMMIT_TO_REF")
    elif _is_staged_run(arguments.paths):
        arguments.staged = True
    else:
        return
    arguments.paths = []  # A change can break files that it does not touch.


def _is_staged_run(paths: Collection[str]) -> bool:
    """Unlike `--all-files` and `--files`, it sets unstaged edits aside and names staged files."""
    if (repository := Repository.around(Path.cwd())) is None:
        return False
    if len(parents_of_next_commit(repository)) > 1:
        return True  # After a conflict, it names files that need not differ from HEAD.
    return set(paths) <= set(staged_paths(repository)) - set(unstaged_paths(repository))
