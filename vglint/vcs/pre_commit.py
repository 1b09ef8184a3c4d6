"""What the pre-commit framework was asked to check.

It passes file names in every mode, and says outright only when it was given a range of commits.
"""

import sys
from collections.abc import Collection, Mapping
from pathlib import Path

from vglint.snapshot.git import Repository
from vglint.snapshot.revisions import parents_of_next_commit, staged_paths, unstaged_paths
from vglint.workspace.scope import Scope


def requested_scope(paths: Collection[str], variables: Mapping[str, str]) -> Scope:
    if base := variables.get("PRE_COMMIT_FROM_REF"):
        return Scope(base=base, head=variables.get("PRE_COMMIT_TO_REF"))
    return Scope(staged=_is_staged_run(paths))


def projects_variables(variables: Mapping[str, str]) -> Mapping[str, str]:
    """The framework activates the environment that it made for vglint, not the project's."""
    is_ours = variables.get("VIRTUAL_ENV") == sys.prefix and "PRE_COMMIT" in variables
    return {**variables, "VIRTUAL_ENV": ""} if is_ours else variables


def _is_staged_run(paths: Collection[str]) -> bool:
    """Unlike `--all-files` and `--files`, it sets unstaged edits aside and names staged files."""
    if (repository := Repository.around(Path.cwd())) is None:
        return False
    if len(parents_of_next_commit(repository)) > 1:
        return True  # After a conflict, it names files that need not differ from HEAD.
    return set(paths) <= set(staged_paths(repository)) - set(unstaged_paths(repository))
