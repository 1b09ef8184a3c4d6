"""Paths inside a project: relative, with forward slashes, and empty for the root."""

import os
import posixpath
from collections.abc import Iterator
from pathlib import Path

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


def real(path: Path) -> Path:
    """Unlike `Path.resolve`, it does not raise on a loop of links."""
    return Path(os.path.realpath(path))


def stem_of(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]


def module_name(path: str) -> str:
    """The word that an import of this file must contain."""
    folder = path.rpartition("/")[0]
    is_named_by_folder = stem_of(path) in FOLDER_MODULES or path.endswith(".go")
    return stem_of(folder if is_named_by_folder and folder else path) or path.rpartition("/")[2]
