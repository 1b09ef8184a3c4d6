"""What is kept of a project between events. All of it can be worked out again."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from vglint.config.loading import CONFIG_NAMES
from vglint.languages.dialects import GO, PYTHON, RUST, TYPESCRIPT, dialect_of
from vglint.model.paths import folders_up, join
from vglint.snapshot.base import Snapshot
from vglint.snapshot.project import Project, ProjectFinder
from vglint.snapshot.stored import StoredTree
from vglint.snapshot.worktree import ContentIds, WorkingTree

if TYPE_CHECKING:
    from vglint.engine.store import SummaryStore

_MANIFESTS = {
    GO: "go.mod",
    PYTHON: "pyproject.toml",
    RUST: "Cargo.toml",
    TYPESCRIPT: "package.json",
}
_SETTINGS = (*_MANIFESTS.values(), *CONFIG_NAMES, "go.work", "__init__.py", ".gitattributes")


class Workspace:
    """The engine is imported on first use, since a shell command does not need it."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._content_ids: ContentIds = {}

    @cached_property
    def store(self) -> SummaryStore:
        from vglint.engine.registry import load_registry
        from vglint.engine.store import SummaryStore
        from vglint.index.cache import Cache, cache_path

        path = cache_path(self.project.root, load_registry().code_version())
        return SummaryStore(Cache(path))

    def tree(self, named: Iterable[str] = ()) -> WorkingTree:
        """The project as it is now. Of a folder that is no project, only the named files."""
        if not self.project.is_marked:
            return self.only(named)
        return WorkingTree(self.project.root, self.project.repository, named, self._content_ids)

    def only(self, paths: Iterable[str]) -> WorkingTree:
        """Some of the project's files, at a cost that does not grow with the project."""
        root, repository = self.project.root, self.project.repository
        return WorkingTree(root, repository, paths, self._content_ids, listed_folder=None)

    def package_around(self, path: str) -> WorkingTree:
        """The package that holds a file, and the settings above it: enough to know its roles."""
        root = self.project.root
        above = list(folders_up(path.rpartition("/")[0]))
        manifest = _MANIFESTS.get(dialect.language) if (dialect := dialect_of(path)) else None
        folder = next((up for up in above if manifest and (root / up / manifest).is_file()), "")
        if not folder or not self.project.repository:
            return self.tree([path])
        named = [path, *(join(up, name) for up in above for name in _SETTINGS)]
        return WorkingTree(
            root, self.project.repository, named, self._content_ids, listed_folder=folder
        )

    def tree_at(self, commit: str | None) -> Snapshot:
        """Empty before the first commit, and outside git."""
        repository = self.project.repository
        return StoredTree.of_commit(repository, commit) if repository else self.only(())

    def warm_up(self) -> Iterator[None]:
        """Does, a little at a time, what the first edit would otherwise wait for."""
        from vglint.config.request import Request
        from vglint.engine.compare import gather_integrity_facts
        from vglint.engine.lint import lint
        from vglint.engine.registry import rules_under
        from vglint.engine.scan import build_index

        files = build_index(self.tree(), Request(), self.store).own_files
        for file in files:
            self.store.preload([file])
            yield
        self.save()
        for file in files:
            lint([file], rules_under(file.index.settings.file))
            gather_integrity_facts(file)
            yield
        self.save()

    def save(self) -> None:
        if "store" in vars(self):
            self.store.cache.save()
            self.store.trim()

    def close(self) -> None:
        if "store" in vars(self):
            self.store.cache.close()


class Workspaces:
    def __init__(self) -> None:
        self._by_top: dict[Path, Workspace] = {}
        self._by_project: dict[Project, Workspace] = {}

    def around(self, path: Path) -> Workspace:
        """The workspace of an absolute path, which need not exist."""
        path = Path(os.path.realpath(path))
        top = next((up for up in (path, *path.parents) if os.path.exists(up / ".git")), None)
        if top in self._by_top:
            return self._by_top[top]
        project = ProjectFinder()(top or path)
        is_whole = bool(project.repository) and not project.is_dotfiles
        if top and not is_whole:
            project = ProjectFinder()(path)
        workspace = self._by_project.setdefault(project, Workspace(project))
        if top and is_whole:
            self._by_top[top] = workspace
        return workspace

    def save(self) -> None:
        for workspace in self._by_project.values():
            workspace.save()

    def close(self) -> None:
        for workspace in self._by_project.values():
            workspace.close()
