"""Paths inside a project: relative, with forward slashes, and empty for the root."""

import posixpath
from collections.abc import Iterator

FOLDER_MODULES = ("__init__", "index", "mod", "lib")
"""The stems of the files that stand for their folder."""


def folders_up(folder: str) -> Iterator[str]:
    """A folder, then each one around it, ending with the root."""
    while folder:
        yield folder
        folder = folder.rpartition("/")[0]
    yield ""


def join(folder: str, *parts: str) -> str:
    """A normalised path. It starts with `..` or `/` if it leaves the project."""
    path = posixpath.normpath(posixpath.join(folder, *parts))
    return "" if path == "." else path
