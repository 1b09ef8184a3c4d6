"""What in a working tree has not been committed."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from vglint.snapshot.git import run_git, split_records


class Entry(NamedTuple):
    """With the letters of `git status --short`. A rename is a deletion and an addition."""

    staged: str
    unstaged: str
    path: str
    """From the repository's root. It ends with a slash if it stands for a whole folder."""

    @property
    def is_tracked(self) -> bool:
        return self.staged not in "?!"

    @property
    def is_ignored(self) -> bool:
        return self.staged == "!"

    @property
    def has_unstaged_work(self) -> bool:
        return self.unstaged in "MTAU"

    @property
    def has_work(self) -> bool:
        """A deletion is not work: undoing one loses nothing."""
        return self.has_unstaged_work or self.staged in "MTAU"


def uncommitted(folder: Path, *options: str, pathspecs: Sequence[str] = ()) -> list[Entry]:
    """The pathspecs are read from `folder`."""
    fixed = ("--porcelain", "-z", "--no-renames", "--untracked-files=all")
    records = split_records(run_git(folder, "status", *fixed, *options, "--", *pathspecs))
    return [Entry(record[0], record[1], record[3:]) for record in records]
