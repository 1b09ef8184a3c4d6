"""What every tree of files offers."""

import hashlib
from collections.abc import Set
from pathlib import Path
from typing import Protocol

from vglint.snapshot.git import Repository

# Installed packages and tool state belong to the machine, even where nobody told git.
ENVIRONMENT_FOLDERS = frozenset(
    {".git", ".hg", ".nox", ".svn", ".tox", ".venv", "__pycache__", "node_modules", "site-packages"}
)


class Snapshot(Protocol):
    """Paths are relative to `root`, with forward slashes."""

    @property
    def root(self) -> Path: ...

    @property
    def repository(self) -> Repository | None: ...

    @property
    def paths(self) -> Set[str]: ...

    @property
    def opaque(self) -> Set[str]:
        """Paths that exist but are not looked into: submodules, links, sparse files."""

    def size(self, path: str) -> int: ...

    def read(self, path: str) -> bytes:
        """The file's bytes. Raises OSError."""

    def content_id(self, path: str) -> str:
        """Git's id for the file's bytes, so that all snapshots share one cache. Raises OSError."""


def blob_id(content: bytes, repository: Repository | None) -> str:
    hash_name = repository.hash_name if repository else "sha1"
    blob = b"blob %d\0%b" % (len(content), content)
    return hashlib.new(hash_name, blob, usedforsecurity=False).hexdigest()


def is_environment(path: str) -> bool:
    return not ENVIRONMENT_FOLDERS.isdisjoint(path.split("/"))
