"""Which ignored files a tool would make again. A folder's name alone shows nothing."""

import os
from collections.abc import Iterable
from pathlib import Path

from vglint.model.paths import folders_up, join
from vglint.secrets.files import holds_credentials

_LOCK_FILES = (
    "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml yarn.lock bun.lock bun.lockb deno.lock"
)
_MARKS = ("CACHEDIR.TAG", "pyvenv.cfg")
_OF_AN_ENVIRONMENT = "bin etc include lib lib64 man share Include Lib Scripts"
_LEFT_BY_TOOLS = (*_MARKS, "README.md", "missing_stubs")


def first_irreplaceable(root: Path, ignored: Iterable[str]) -> str | None:
    """`ignored` are as `git status` lists them: from the root, and folders with a slash."""
    looked_into = set()
    for path in ignored:
        folder = next((up for up in folders_up(path.rstrip("/")) if _is_made(root, up)), None)
        if folder is None:
            if not (path.endswith(".pyc") and "__pycache__/" in path):
                return path
        elif folder not in looked_into:
            looked_into.add(folder)
            if stray := _stray_in(root / folder):
                return join(folder, stray)
    return None


def _is_made(root: Path, folder: str) -> bool:
    if not folder or not (root / folder).is_dir():
        return False
    if folder.rpartition("/")[2] == "node_modules":
        above = folders_up(folder.rpartition("/")[0])
        return any((root / up / name).is_file() for up in above for name in _LOCK_FILES.split())
    has_mark = any((root / folder / mark).is_file() for mark in _MARKS)
    return has_mark or folder.rpartition("/")[2] == "__pycache__"


def _stray_in(folder: Path) -> str | None:
    """Something that a person put there: a file at the top, or a repository at any depth."""
    is_environment = (folder / "pyvenv.cfg").is_file()
    for entry in folder.iterdir():
        is_tools_own = entry.name in _LEFT_BY_TOOLS or entry.suffix == ".pyc"
        if entry.name.startswith("."):
            is_tools_own = not holds_credentials(entry)
        elif entry.is_dir():
            is_tools_own = not is_environment or entry.name in _OF_AN_ENVIRONMENT.split()
        if not is_tools_own:
            return entry.name
    for place, folders, files in os.walk(folder):
        if ".git" in folders or ".git" in files:
            return Path(place, ".git").relative_to(folder).as_posix()
    return None
