"""What a check covers, and the snapshots that it compares."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from vglint.model.errors import UsageError
from vglint.snapshot.base import Snapshot
from vglint.snapshot.overlay import Overlay
from vglint.snapshot.project import Project
from vglint.snapshot.revisions import merge_base, parents_of_next_commit, require_commit
from vglint.snapshot.stored import StoredTree


class Scope(NamedTuple):
    """By default, the whole working tree."""

    staged: bool = False
    base: str | None = None
    head: str | None = None
    unsaved: Mapping[str, bytes | None] | None = None
    """Text to lay over the files, such as an editor's buffers."""

    @property
    def is_change(self) -> bool:
        return bool(self.staged or self.base)

    def before(self, project: Project) -> list[Snapshot]:
        """A merge has several, and a plain scan has none."""
        if not self.is_change:
            return []
        if (repository := project.repository) is None:
            where = f"{project.root} is not in a git repository"
            raise UsageError(f"{where}, so it has no change to judge")
        if self.base:
            commits = [merge_base(repository, self.base, self.head)]
        else:
            commits = [*parents_of_next_commit(repository)] or [None]
        return [StoredTree.of_commit(repository, commit) for commit in commits]

    def after(self, project: Project, on_disk: Callable[[], Snapshot]) -> Snapshot:
        repository = project.repository
        tree: Snapshot
        if repository and self.staged:
            tree = StoredTree.of_index(repository)
        elif repository and self.head:
            tree = StoredTree.of_commit(repository, require_commit(repository, self.head))
        else:
            tree = on_disk()
        return Overlay(tree, self.unsaved) if self.unsaved else tree
