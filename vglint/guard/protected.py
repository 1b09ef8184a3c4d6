"""The files through which an agent could switch the guard off."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from vglint.config.loading import RULES_FILE
from vglint.config.vibeguard import FILE_NAMES
from vglint.guard.user_config import user_config_path
from vglint.journal.database import state_folder
from vglint.model.paths import real
from vglint.snapshot.git import GitError, Repository
from vglint.workspace.workspaces import Workspaces

HOOK_SETTINGS = "the settings that hold vglint's hooks"
_GIT_HOOKS = ("pre-commit", "pre-push")
_HUSKY_RUNNERS = ("h", "husky.sh")


@dataclass
class Protected:
    """Paths are absolute."""

    cwd: Path
    workspaces: Workspaces
    settings_files: tuple[Path, ...]
    """A relative one is protected in every folder."""
    _hook_folders: dict[Repository, list[Path]] = field(default_factory=dict)

    def name_of(self, path: Path) -> str | None:
        """What to call a file, if only the user may change it."""
        for spelling in dict.fromkeys((Path(os.path.normpath(path)), real(path))):
            if spelling.name in ("vglint.toml", RULES_FILE, *FILE_NAMES):
                return "vglint's config"
            if spelling.is_relative_to(user_config_path().parent):
                return "the user's vglint config"
            if spelling.is_relative_to(state_folder()):
                return "vglint's journal"
            if any(spelling.parts[-len(one.parts) :] == one.parts for one in self.settings_files):
                return HOOK_SETTINGS
        return "a git hook" if self._is_hook(path) else None

    def name_within(self, folder: Path) -> str | None:
        """What would go with a folder."""
        names = (file.name for file in self.settings_files)
        files = [*filter(os.path.lexists, (folder / name for name in names))]
        if real(folder) in self._folders_of_hooks(folder) or any(self.hooks_below(folder)):
            return "git's hooks"
        return next(filter(None, map(self.name_of, files)), None)

    def hooks_below(self, folder: Path) -> Iterator[Path]:
        """Those that exist, from `folder`."""
        for hooks in self._folders_of_hooks(folder):
            for hook in _hooks_in(hooks):
                if hook.is_relative_to(real(folder)):
                    yield hook.relative_to(real(folder))

    def _is_hook(self, path: Path) -> bool:
        names = path.parts[-2:] + real(path).parts[-2:]
        # Git is asked about few files. A hook may be a link to a script of any name.
        is_script = os.path.isfile(path) and os.access(path, os.X_OK)
        if not is_script and not any(map(_is_hooks_name, names)):
            return False
        if path.parts[-3:-1] == (".git", "hooks") and path.name in _GIT_HOOKS:
            return True
        place = real(path.parent) / path.name
        return any(
            any(map(_is_hooks_name, place.relative_to(folder).parts))
            if place.is_relative_to(folder) and len(place.parts) <= len(folder.parts) + 2
            else real(path) in map(real, _hooks_in(folder))
            for folder in self._folders_of_hooks(path)
        )

    def _folders_of_hooks(self, path: Path) -> list[Path]:
        """Of the agent's repository and the path's, as `core.hooksPath` may lead out of one."""
        projects = (self.workspaces.around(place).project for place in (self.cwd, path))
        repositories = dict.fromkeys(one.repository for one in projects if one.repository)
        for repository in repositories.keys() - self._hook_folders.keys():
            self._hook_folders[repository] = folders = []
            with suppress(GitError):
                folders.append(folder := real(repository.git_path("hooks")))
                # Husky's own files, in `_`, run the hooks that are in the folder above.
                folders += [folder.parent] if folder.name == "_" else []
        return [folder for one in repositories for folder in self._hook_folders[one]]


def is_shared(path: Path) -> bool:
    """Whether vglint's settings are only a part of the file."""
    return path.name == "pyproject.toml" or path.parts[-2:] == (".git", "config")


def _is_hooks_name(name: str) -> bool:
    """A hook may run others that are named after it, such as `pre-commit.legacy`."""
    is_named_so = name.partition(".")[0] in _GIT_HOOKS and not name.endswith(".sample")
    return is_named_so or name in _HUSKY_RUNNERS


def _hooks_in(folder: Path) -> list[Path]:
    _, folders, files = next(os.walk(folder), ("", [], []))
    return [folder / name for name in (*files, *folders) if _is_hooks_name(name)]
