"""The workspaces of all the projects that one process serves."""

import os
from collections.abc import Mapping
from pathlib import Path

from vglint.snapshot.project import Project, ProjectFinder
from vglint.workspace.workspace import Workspace


class Workspaces:
    def __init__(self, variables: Mapping[str, str], *, is_lasting: bool = False) -> None:
        self._is_lasting = is_lasting
        self._variables = variables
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
        fresh = Workspace(project, self._variables, is_lasting=self._is_lasting)
        workspace = self._by_project.setdefault(project, fresh)
        if top and is_whole:
            self._by_top[top] = workspace
        return workspace

    def save(self) -> None:
        for workspace in self._by_project.values():
            workspace.save()

    def close(self) -> None:
        for workspace in self._by_project.values():
            workspace.close()
