"""The state of a project's code and config, however it was changed."""

import os
from collections.abc import Iterable
from contextlib import suppress

from msgspec import Struct

from vglint.guard.conduct.activity import is_source
from vglint.model.text import digest, printable
from vglint.secrets.redaction import redact_all
from vglint.snapshot.base import Snapshot
from vglint.snapshot.git import Repository
from vglint.snapshot.reflog import current_mark, work_since
from vglint.snapshot.revisions import commit_named, commits_being_applied
from vglint.workspace.workspace import Workspace

ContentIds = dict[str, str]


class Outset(Struct):
    """A project as a request began."""

    root: str
    head: str | None
    dirty: ContentIds
    """What differed from `head`. A deleted file's id is empty."""
    mark: str = ""
    """Where HEAD's reflog stood."""


def outset_of(workspace: Workspace) -> Outset:
    repository = workspace.project.repository
    head = commit_named(repository, "HEAD") if repository else None
    dirty = _differences(sources_in(workspace.tree()), workspace, head)
    mark = current_mark(repository) if repository else ""
    return Outset(str(workspace.project.root), head, dirty, mark)


def changed_since(outset: Outset, workspace: Workspace, sources: ContentIds) -> list[str]:
    """What a pull, checkout or rebase brought in is left out."""
    dirty, repository = _differences(sources, workspace, outset.head), workspace.project.repository
    changed = {path for path, _ in dirty.items() ^ outset.dirty.items()}
    if repository and changed:
        changed &= _written(outset, workspace, repository, sources)
    return sorted(changed)


def _written(
    outset: Outset, workspace: Workspace, repository: Repository, sources: ContentIds
) -> set[str]:
    """The files that the agent's own commits and its uncommitted work touch."""

    def touched(after: ContentIds, starts: Iterable[str | None]) -> set[str]:
        return set.intersection(*(set(_differences(after, workspace, one)) for one in starts))

    head = commit_named(repository, "HEAD")
    written = touched(sources, [head, *commits_being_applied(repository)])
    for stretch in work_since(repository, outset.mark, outset.head, head)[0]:
        written |= touched(sources_in(workspace.tree_at(stretch.end)), stretch.starts)
    # Throwing away uncommitted work is a change too.
    return written | outset.dirty.keys()


def sources_in(snapshot: Snapshot) -> ContentIds:
    sources = {}
    for path in filter(is_source, snapshot.paths):
        with suppress(OSError):
            sources[path] = snapshot.content_id(path)
    return sources


def fingerprint(sources: ContentIds) -> str:
    return digest(*(part for pair in sorted(sources.items()) for part in pair))


def written_since(time: float, workspace: Workspace, sources: ContentIds) -> bool:
    for path in sources:
        with suppress(OSError):
            status = os.stat(f"{workspace.project.root}/{path}")
            if status.st_ctime >= time:
                return True
    return False


def _differences(sources: ContentIds, workspace: Workspace, commit: str | None) -> ContentIds:
    """Paths are made fit to store: masked, and escaped where they are not UTF-8."""
    stored = sources_in(workspace.tree_at(commit))
    paths = sorted({path for path, _ in sources.items() ^ stored.items()})
    names = redact_all([printable(path) for path in paths])
    return {name: sources.get(path, "") for name, path in zip(names, paths, strict=True)}
