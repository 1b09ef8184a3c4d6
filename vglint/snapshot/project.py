"""Finding the project that a path belongs to."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from vglint.snapshot.base import is_environment
from vglint.snapshot.git import IgnoreRules, Repository
from vglint.snapshot.listing import ignored_in_folder

_ROOT_MARKS = (
    "vglint.toml",
    "vglint-rules.toml",
    "pyproject.toml",
    "setup.py",
    "requirements.txt",
    "package.json",
    "Cargo.toml",
    "go.work",
    "go.mod",
)


@dataclass(frozen=True)
class Project:
    root: Path
    repository: Repository | None

    def relative(self, path: Path) -> str:
        """The snapshot's name for an absolute path; empty for the root."""
        return "/".join(path.relative_to(self.root).parts)

    @property
    def is_shared(self) -> bool:
        """Whether it is the home or a temporary folder, which holds much that is unrelated."""
        return self.root in _shared_folders()

    @property
    def is_marked(self) -> bool:
        """Whether git or a manifest says that this is a project, and not just some folder."""
        if self.is_shared:
            return False
        return bool(self.repository) or any(os.path.isfile(self.root / m) for m in _ROOT_MARKS)

    @property
    def is_dotfiles(self) -> bool:
        """Such a repository ignores the projects below it, which must be checked all the same."""
        return bool(self.repository) and self.is_shared

    def ignores(self, path: str) -> bool:
        if self.repository:
            return self.repository.ignores(path)
        return ignored_in_folder(self.root, path)


def ignore_test(project: Project) -> Callable[[str], bool]:
    """As `Project.ignores`, for many paths."""
    return IgnoreRules(project.repository).cover if project.repository else project.ignores


class ProjectFinder:
    """Asks git once a folder, since pre-commit passes thousands of paths."""

    def __init__(self) -> None:
        self._around = lru_cache(maxsize=None)(_project_around)

    def __call__(self, path: Path) -> Project:
        """The project of an absolute path, which need not exist."""
        folder = next(folder for folder in (path, *path.parents) if folder.is_dir())
        top = next((up for up in (folder, *folder.parents) if os.path.exists(up / ".git")), folder)
        project = self._around(top)
        if top != folder and not project.repository:
            project = self._around(folder)
        if project.is_dotfiles and path != project.root and project.ignores(project.relative(path)):
            return _project_outside_git(folder)
        if path == folder != project.root:
            name = project.relative(folder)
            if is_environment(name) or project.ignores(name + "/"):
                return Project(folder, None)  # Asked for by name, so it is checked on its own.
        return project


def _project_around(folder: Path) -> Project:
    repository = Repository.around(folder)
    if repository and folder.is_relative_to(repository.root):
        return Project(repository.root, repository)
    return _project_outside_git(folder)


def _project_outside_git(folder: Path) -> Project:
    shared = _shared_folders()
    root = folder
    for candidate in (folder, *folder.parents):
        if candidate in shared:
            break
        if any(os.path.isfile(candidate / mark) for mark in _ROOT_MARKS):
            root = candidate
        if os.path.isfile(candidate / "vglint.toml"):
            break
    return Project(root, None)


def _shared_folders() -> set[Path]:
    """A stray manifest in one of these must not make everything below it one project."""
    # `tempfile.gettempdir` writes a file to find its answer, and so fails on a full disk.
    temporary = (os.environ.get(name, "/tmp") for name in ("TMPDIR", "TEMP", "TMP"))
    return {Path(os.path.abspath(folder)) for folder in (os.path.expanduser("~"), "/", *temporary)}
