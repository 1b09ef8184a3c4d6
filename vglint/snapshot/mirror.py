"""A snapshot as files on disk, for a tool that can read nothing else."""

import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from vglint.model.paths import folders_up, join
from vglint.snapshot.base import Snapshot
from vglint.snapshot.worktree import WorkingTree

_MOST_COPIED_BYTES = 2**20


@contextmanager
def mirrored(
    snapshot: Snapshot, copied: Iterable[str], matters: Callable[[str], bool]
) -> Iterator[Path]:
    """Only the folders of `copied`, and of files that matter and differ on disk, are made anew.

    All else is linked, which also brings along what git ignores, such as installed packages.
    """
    is_live = isinstance(snapshot, WorkingTree)
    disk = snapshot if is_live else WorkingTree(snapshot.root, snapshot.repository)
    candidates = () if is_live else filter(matters, {*disk.paths, *snapshot.paths})
    differing = {path for path in candidates if _differs(path, snapshot, disk)}
    folders = {up for path in (*copied, *differing) for up in folders_up(path.rpartition("/")[0])}
    with tempfile.TemporaryDirectory(prefix="vglint-") as temporary:
        # Python finds a package at the root by the folder's name.
        root = Path(temporary).resolve() / (snapshot.root.name or "project")
        for folder in sorted(folders | {""}):
            (root / folder).mkdir(exist_ok=True)
            for path in _entries(snapshot.root, folder):
                if path not in folders and path not in differing:
                    _bring(snapshot, root, path)
        for path in differing & {*snapshot.paths}:
            (root / path).write_bytes(snapshot.read(path))
        yield root


def _differs(path: str, snapshot: Snapshot, disk: Snapshot) -> bool:
    if path not in snapshot.paths or path not in disk.paths:
        return True
    with suppress(OSError):
        return snapshot.content_id(path) != disk.content_id(path)
    return False


def _entries(root: Path, folder: str) -> list[str]:
    try:
        return [join(folder, name) for name in os.listdir(root / folder) if name != ".git"]
    except OSError:
        return []


def _bring(snapshot: Snapshot, root: Path, path: str) -> None:
    """A small file is copied, so that a tool which rewrites it harms nothing."""
    real = snapshot.root / path
    if path in snapshot.paths and real.is_file() and real.stat().st_size < _MOST_COPIED_BYTES:
        (root / path).write_bytes(real.read_bytes())
    else:
        (root / path).symlink_to(real)
