"""An edit's files, by project, as they are on each side of it."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from vglint.config.loading import RULES_FILE
from vglint.guard.edits.operations import NoFileError, NoMatchError, Operation
from vglint.guard.events import Edit
from vglint.model.text import decode
from vglint.secrets.detector import find_secrets
from vglint.snapshot.base import is_environment
from vglint.snapshot.git import GitError
from vglint.syntax.dialects import dialect_of
from vglint.workspace.workspace import Workspace
from vglint.workspace.workspaces import Workspaces

Texts = dict[Path, str | None]
"""None stands for no file."""

# No lint reads a file this large, and a hook must not wait for one.
_MAX_BYTES = 8 * 2**20


class ProjectEdit(NamedTuple):
    workspace: Workspace
    contents: dict[str, bytes | None]
    """By path from the project's root."""


def text_on_disk(path: Path) -> str | None:
    """Raises NoMatchError if it cannot be read."""
    try:
        if not path.is_file() or path.stat().st_size > _MAX_BYTES:
            path.stat()
            raise NoMatchError
        return decode(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError):
        raise NoMatchError from None


def texts_after(edit: Edit) -> tuple[Texts, list[Path]]:
    """What the edit would leave, where that can be known, and the files that it wrongly expects."""
    texts: Texts = {}
    missing = []
    for operation in edit.operations:
        path = operation.path
        try:
            text = operation.apply(texts[path] if path in texts else text_on_disk(path))
        except NoFileError:
            missing.append(path)
        except NoMatchError:
            continue
        else:
            texts |= {path: None, operation.target: text}
    return texts, missing


def texts_before(edit: Edit, workspaces: Workspaces) -> tuple[Texts, bool]:
    """What a finished edit found, and whether that is certain.

    No copy was kept, since a file may hold secrets. Git's stands in, and may be older.
    """
    texts: Texts = {}
    is_certain = True
    for operation in edit.operations:
        try:
            text = _original(operation, edit)
        except NoMatchError:
            text, is_certain = _staged_text(operation.path, workspaces), False
        texts |= {operation.target: None, operation.path: text}
    return texts, is_certain


def _original(operation: Operation, edit: Edit) -> str | None:
    if operation.path in edit.originals:
        return edit.originals[operation.path]
    return operation.undo(text_on_disk(operation.target))


def _staged_text(path: Path, workspaces: Workspaces) -> str | None:
    path = Path(os.path.realpath(path))
    project = workspaces.around(path).project
    if project.repository is None:
        return None
    try:
        return decode(project.repository.git("cat-file", "blob", f":0:{project.relative(path)}"))
    except GitError:
        return None


def by_project(texts: Mapping[Path, str | None], workspaces: Workspaces) -> Iterator[ProjectEdit]:
    groups: dict[Workspace, dict[str, bytes | None]] = {}
    for path, text in texts.items():
        real = Path(os.path.realpath(path))
        workspace = workspaces.around(real)
        name = workspace.project.relative(real)
        if not is_environment(name):
            content = None if text is None else text.encode(errors="replace")
            groups.setdefault(workspace, {})[name] = content
    return (ProjectEdit(*group) for group in groups.items())


def may_be_linted(part: ProjectEdit) -> bool:
    """A project's own rules can be about any file, and any file can hold a secret."""
    has_rules = os.path.isfile(part.workspace.project.root / RULES_FILE)
    texts = filter(None, part.contents.values())
    return has_rules or any(map(dialect_of, part.contents)) or any(map(find_secrets, texts))
