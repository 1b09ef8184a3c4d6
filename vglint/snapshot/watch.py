"""A working tree for a lasting process, which lists it again only when that may have changed.

Git takes longer to list a project than a hook may take. But the listing is decided by the entries
of each folder, the ignore rules and git's index, and a look at their stamps is quick.
"""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from vglint.snapshot.base import ENVIRONMENT_FOLDERS
from vglint.snapshot.listing import ENVIRONMENT_MARKS, Listing, list_project
from vglint.snapshot.project import Project, ignore_test
from vglint.snapshot.stamps import Stamp, has_settled, settled_before, stamp_of
from vglint.snapshot.worktree import WorkingTree

_GIT_FILES = ("index", "config", "info/exclude", "info/sparse-checkout")


class _Folder(NamedTuple):
    changed: int | None
    """None while it is too new to tell a later change."""
    entries: dict[str, tuple[bool, bool]]
    """Whether each is a folder, and whether a link."""


class WatchedTree:
    def __init__(self, project: Project, tree_of: Callable[[Listing], WorkingTree]) -> None:
        self._project = project
        self._tree_of = tree_of
        self._folders: dict[str, _Folder] = {}
        self._rules: dict[str, Stamp | bytes | None] = {}
        self._git_index = ""
        self._tree: WorkingTree | None = None

    def current(self) -> WorkingTree:
        if self._tree and not self._has_changed():
            return self._tree.again()
        self._tree, root, repository = None, self._project.root, self._project.repository
        # The folders are read first, so that a file which comes meanwhile is noticed next time.
        self._walk()
        listing = list_project(root, repository)
        # Git tracks some files in folders that it ignores.
        holders = {f"{root}/{path}".rpartition("/")[0] for path in listing.paths}
        self._folders |= {one: _read_folder(one) for one in holders - self._folders.keys()}
        self._tree = self._tree_of(listing)
        return self._tree

    def _has_changed(self) -> bool:
        if any(_state_of(path) != state for path, state in self._rules.items()):
            return True
        for location, known in self._folders.items():
            if known.changed is None or _changed(location) != known.changed:
                # An editor that saves through a temporary file leaves the entries as they were.
                if (folder := _read_folder(location)).entries != known.entries:
                    return True
                self._folders[location] = folder
        return False

    def _walk(self) -> None:
        """Reads every folder in which git would notice a new file, empty ones too."""
        root, ignores = str(self._project.root), ignore_test(self._project)
        are_rules_alike = all(
            _state_of(path) == state
            for path, state in self._rules.items()
            if path != self._git_index
        )
        earlier, self._folders = self._folders, {}
        self._rules = {path: _state_of(path) for path in self._files_of_git()}
        pending = [root]
        for location in pending:
            folder = earlier.get(location)
            if not (folder and folder.changed and folder.changed == _changed(location)):
                folder = _read_folder(location)
            self._folders[location] = folder
            if ".gitignore" in folder.entries:
                self._rules[f"{location}/.gitignore"] = _state_of(f"{location}/.gitignore")
            is_foreign = any(mark in folder.entries for mark in (".git", *ENVIRONMENT_MARKS))
            for name, (is_folder, _) in folder.entries.items():
                if (
                    is_folder
                    and name not in ENVIRONMENT_FOLDERS
                    and (location == root or not is_foreign)
                ):
                    child = f"{location}/{name}"
                    is_known = are_rules_alike and child in earlier
                    if is_known or not ignores(f"{child[len(root) + 1 :]}/"):
                        pending.append(child)

    def _files_of_git(self) -> list[str]:
        if (repository := self._project.repository) is None:
            return []
        options = (word for name in _GIT_FILES for word in ("--git-path", name))
        own = os.fsdecode(repository.git("rev-parse", *options)).splitlines()
        self._git_index = str(repository.root / own[0])
        home = Path(os.path.expanduser("~"))
        settings = Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config") / "git"
        excludes = repository.setting("core.excludesFile", "path") or settings / "ignore"
        paths = (*own, excludes, settings / "config", home / ".gitconfig")
        return [str(repository.root / path) for path in paths]


def _read_folder(location: str) -> _Folder:
    changed = _changed(location)
    try:
        entries = {
            one.name: (one.is_dir(follow_symlinks=False), one.is_symlink())
            for one in os.scandir(location)
        }
    except OSError:
        entries = {}
    return _Folder(changed if changed < settled_before() else None, entries)


def _changed(location: str) -> int:
    """On Windows only the first of these times follows the entries, and elsewhere both do."""
    try:
        status = os.stat(location)
    except OSError:
        return -1
    return max(status.st_mtime_ns, status.st_ctime_ns)


def _state_of(path: str) -> Stamp | bytes | None:
    """The stamp of a file, or its bytes while that is too new to tell a later change."""
    if (stamp := stamp_of(path)) is None or has_settled(stamp):
        return stamp
    try:
        return Path(path).read_bytes()
    except OSError:
        return stamp
