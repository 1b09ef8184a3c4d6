"""The folders that the agent made for itself since the latest prompt."""

import os
from itertools import chain
from pathlib import Path

from vglint.guard.context import Context
from vglint.guard.edits.ledger import REQUEST, baseline_of
from vglint.secrets.files import holds_credentials

_MOST_FILES = 2000
# A file system stamps files by a coarser clock than the one that times a prompt.
_TICK_SECONDS = 0.01


def is_own_folder(context: Context, folder: Path) -> bool:
    """Nothing in it was there before. A file that is moved in keeps its old time, and so tells."""
    workspace = context.workspaces.around(folder.parent)
    root, request = workspace.project.root, context.session.get(REQUEST)
    baseline = baseline_of(context.session, root)
    if not (
        request and request.prompted and baseline and folder.is_dir() and root in folder.parents
    ):
        return False
    prefix = f"{workspace.project.relative(folder)}/"
    older = (*baseline.dirty, *workspace.tree_at(baseline.head).paths)
    # Uncommitted work that has gone from its place may have been moved here and then edited.
    if any(path.startswith(prefix) for path in older) or not all(
        os.path.lexists(root / path) for path in baseline.dirty
    ):
        return False
    try:
        return all(
            count < _MOST_FILES
            and os.lstat(path).st_mtime >= request.prompted - _TICK_SECONDS
            and not holds_credentials(path)
            for count, path in enumerate(chain([folder], folder.rglob("*")))
        )
    except OSError:
        return False
