"""Changes to the user's files: worked out first, then shown, then made."""

import difflib
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from vglint.journal.database import state_folder
from vglint.model.errors import UsageError
from vglint.model.text import digest
from vglint.system.drafts import drafted


@dataclass(frozen=True, kw_only=True)
class FileChange:
    path: Path
    before: bytes | None
    """None stands for no file."""
    after: bytes | None
    ours_before: str
    """vglint's part of the file. Only this is shown, since the rest may hold secrets."""
    ours_after: str
    empty_parts: Sequence[str] = ()
    """The parts of the file that are there but empty before the change."""
    copy_path: Path | None = None
    """Where `ours_before` is kept, if the user may have edited it."""
    batch: str = ""
    """Names files that are created or deleted together, and are too many to show."""

    @property
    def target(self) -> Path:
        """The file that is written, so that a link from a dotfiles repository stays a link."""
        return Path(os.path.realpath(self.path))

    def diff(self) -> list[str]:
        """Lines that begin with `-`, `+` or a space."""
        sides = self.ours_before.splitlines(), self.ours_after.splitlines()
        lines = [*difflib.unified_diff(*sides)][2:]
        return [line for line in lines if not line.startswith("@@")]


@dataclass
class Plan:
    changes: list[FileChange] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What the user should know, or must do, afterwards."""
    refusals: list[str] = field(default_factory=list)
    """Why a file is left as it is."""
    commands_before: list[list[str]] = field(default_factory=list)
    """Run before the files change, to stop what they describe. It may be stopped already."""
    commands_after: list[list[str]] = field(default_factory=list)

    def add(self, change: FileChange) -> None:
        if change.before == change.after:
            return
        if change.before is not None and not os.access(change.target, os.W_OK):
            raise UsageError(f"{change.path}: it is read-only")
        self.changes.append(change)
        if change.copy_path:
            kept = f"Its old text is kept in {change.copy_path}"
            self.notes.append(f"{change.path} is edited or out of date. {kept}")

    def extend(self, other: "Plan") -> None:
        self.changes += other.changes
        self.notes += other.notes
        self.refusals += other.refusals
        self.commands_before += other.commands_before
        self.commands_after += other.commands_after

    @contextmanager
    def refusing(self) -> Iterator[None]:
        """A file that cannot be changed is reported, and the others go ahead."""
        try:
            yield
        except UsageError as error:
            self.refusals.append(f"{error}; it is left untouched")


def copy_path_for(path: Path, text: str) -> Path:
    return state_folder() / "replaced" / f"{digest(str(path), text)}-{path.name}"


def apply(changes: Sequence[FileChange]) -> None:
    """All are written beside their files before any takes a file's place."""
    drafts: dict[Path, Path] = {}
    with ExitStack() as stack:
        for change in changes:
            if change.after is not None:
                drafts[change.target] = stack.enter_context(drafted(change.target, change.after))
        for change in changes:
            if (change.path.read_bytes() if change.path.exists() else None) != change.before:
                raise UsageError(f"{change.path} has just changed, so nothing was done; try again")
        for change in changes:
            if change.copy_path:
                state_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
                text = change.ours_before.encode(errors="surrogateescape")
                stack.enter_context(drafted(change.copy_path, text)).replace(change.copy_path)
        for change in changes:
            if change.after is None:
                change.path.unlink()
            else:
                drafts[change.target].replace(change.target)
