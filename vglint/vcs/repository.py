"""Git through GitPython, for the commands that work on history and worktrees.

It takes a tenth of a second to import, so scans and hooks read git through `snapshot` instead.
"""

import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

from vglint.snapshot.git import SAFE_GIT, SAFE_VARIABLES, GitError, Repository


@dataclass(frozen=True)
class Checkout(Repository):
    """Only GitPython's command wrapper is used: its object layer misreads SHA-256 repositories."""

    def git(self, *arguments: str, stdin: bytes = b"") -> bytes:
        from git import Git

        with tempfile.TemporaryFile() if stdin else open(os.devnull, "rb") as given:
            if stdin:
                given.write(stdin)
                given.seek(0)
            status, output, complaint = Git(self.root).execute(
                [*SAFE_GIT, *arguments],
                istream=given,
                with_extended_output=True,
                with_exceptions=False,
                stdout_as_string=False,
                strip_newline_in_stdout=False,
                env=SAFE_VARIABLES,
            )
        if status:
            raise GitError(f"git {arguments[0]}: {complaint.strip()}")
        return output


def checkout_around(folder: Path) -> Checkout | None:
    found = Repository.around(folder)
    return Checkout(found.root, found.hash_name) if found else None
