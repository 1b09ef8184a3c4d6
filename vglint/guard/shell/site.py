"""The place where a command would run: what is there, and how much it matters."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from vglint.guard.protected import Protected
from vglint.model.paths import folders_up, real
from vglint.shell.command import Command, Word
from vglint.shell.globs import paths_of
from vglint.shell.outputs import TEMPORARY_NAME
from vglint.shell.writes import Writes
from vglint.snapshot.listing import list_folder, list_repository
from vglint.snapshot.project import Project
from vglint.workspace.workspaces import Workspaces

_TEMPORARY = ("/tmp", "/var/tmp", "/dev/shm", "/var/folders")
_CACHES_AT_HOME = (
    ".cache .npm .gradle/caches .cargo/registry .m2/repository go/pkg/mod Library/Caches"
    " Library/Developer/Xcode/DerivedData"
)
_CACHES = (
    "node_modules __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .nox .venv .next .turbo"
    " .ipynb_checkpoints .hypothesis htmlcov *.egg-info .DS_Store Thumbs.db *.pyc *.pyo *.py[[]c*]"
)
_LEFTOVERS = (
    ".coverage .coverage.* *.o *.class *.tsbuildinfo *.log *.tmp *.orig *.rej *.bak *.swp *~"
)
_OUTPUT_FOLDERS = ("build", "dist", "target", "out", "coverage", "venv")


def is_cache(name: str) -> bool:
    """Whether tools make such a thing again when it is gone."""
    return any(fnmatchcase(name, pattern) for pattern in _CACHES.split())


def is_litter(name: str) -> bool:
    """Within a project. Elsewhere, a log or a backup may matter."""
    return is_cache(name) or any(fnmatchcase(name, pattern) for pattern in _LEFTOVERS.split())


@dataclass
class Site:
    cwd: Path
    workspaces: Workspaces
    settings_files: tuple[Path, ...] = ()
    commands: Sequence[Command] = ()
    """All those of the command line."""
    is_own: Callable[[Path], bool] = lambda folder: False
    """Whether the agent made a folder, and all that is in it, in this request."""
    _kept: dict[Project, dict[str, bool]] = field(default_factory=dict)

    @cached_property
    def project(self) -> Project:
        return self.project_of(self.cwd)

    @cached_property
    def home(self) -> Path:
        return real(Path.home())

    @cached_property
    def writes(self) -> Writes:
        return Writes(self.commands)

    @cached_property
    def protected(self) -> Protected:
        return Protected(self.cwd, self.workspaces, self.settings_files)

    def before(self, command: Command) -> Sequence[Command]:
        return self.commands[: self.commands.index(command)]

    def after(self, command: Command) -> Sequence[Command]:
        return self.commands[self.commands.index(command) + 1 :]

    def project_of(self, path: Path) -> Project:
        return self.workspaces.around(path).project

    def paths(self, word: Word, command: Command) -> list[Path]:
        return paths_of(word, command)

    def show(self, path: Path) -> str:
        if path.is_relative_to(self.cwd):
            return str(path.relative_to(self.cwd))
        return str("~" / path.relative_to(self.home) if path.is_relative_to(self.home) else path)

    def is_temporary(self, path: Path) -> bool:
        """Never true of the project or the home folder, even where they lie in /tmp."""
        if TEMPORARY_NAME in path.parts:
            return True
        own = [self.project.root] if self.project.is_marked else []
        if any(path.is_relative_to(root) or root.is_relative_to(path) for root in own):
            return False
        if any(path.is_relative_to(self.home / cache) for cache in _CACHES_AT_HOME.split()):
            return True
        return not self.home.is_relative_to(path) and any(
            folder in path.parents
            and not (path.is_relative_to(self.home) and self.home.is_relative_to(folder))
            for folder in self.temporary_folders
        )

    @cached_property
    def temporary_folders(self) -> set[Path]:
        own = (os.environ.get(name, "") for name in ("TMPDIR", "TEMP"))
        names = {*_TEMPORARY, *(name for name in own if os.path.isabs(name) and name != "/")}
        return {real(Path(name)) for name in names}

    def kept(self, project: Project) -> dict[str, bool]:
        """The paths that a project does not ignore, and whether each is a folder."""
        if project not in self._kept:
            repository = project.repository
            files = list_repository(repository)[0] if repository else [*list_folder(project.root)]
            # A placeholder only keeps a folder of ignored output in git.
            files = [file for file in files if not file.endswith(("/.gitkeep", "/.keep"))]
            folders = {file.rpartition("/")[0] for file in files}
            above = {up: True for folder in folders for up in folders_up(folder)}
            self._kept[project] = dict.fromkeys(files, False) | above
        return self._kept[project]

    def is_disposable(self, path: Path) -> bool:
        """Whether a path is temporary, or is in a project and is ignored or absent."""
        if is_cache(path.name) or self.is_temporary(path):
            return True
        project = self.project_of(path.parent)
        if not project.is_marked or not path.is_relative_to(project.root):
            return False
        name = project.relative(path)
        if is_litter(path.name):
            return True
        if not project.repository and any(part in _OUTPUT_FOLDERS for part in name.split("/")):
            return True
        if "*" in name:
            return not any(fnmatchcase(other, name) for other in self.kept(project))
        return not os.path.lexists(path) or name not in self.kept(project)
