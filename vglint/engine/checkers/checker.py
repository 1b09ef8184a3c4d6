"""What every checker provides, and how one is run on a snapshot."""

import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from vglint.index.index import Index
from vglint.model.text import decode
from vglint.secrets.redaction import redact
from vglint.system.processes import run_limited


class Report(NamedTuple):
    path: str
    row: int
    column: int
    message: str


class CheckerError(Exception):
    """The checker is missing, failed or ran out of time. The text follows its name."""


@dataclass(frozen=True)
class Run:
    """One side of a change, laid out on disk."""

    index: Index
    root: Path
    paths: Sequence[str]
    deadline: float
    failures: list[str]
    """One package that cannot be checked does not keep the others from it."""

    def program(self, name: str) -> str:
        if found := shutil.which(name, path=self.index.environment.variables.get("PATH", "")):
            return found
        raise CheckerError("is not on the PATH")

    def output(
        self, command: Sequence[str], folder: str, variables: Mapping[str, str]
    ) -> tuple[int, str]:
        with tempfile.TemporaryFile() as out:
            try:
                seconds = self.deadline - time.monotonic()
                status = run_limited(command, self.root / folder, seconds, variables, out, out)
            except TimeoutError:
                raise CheckerError("ran out of time") from None
            out.seek(0)
            return status, decode(out.read())

    def variables(self, **added: str) -> dict[str, str]:
        """Git's variables would point a tool's own git at the project's repository."""
        inherited = self.index.environment.variables
        return {key: text for key, text in inherited.items() if not key.startswith("GIT_")} | added

    def reports(self, pattern: re.Pattern[str], output: str, folder: str) -> Iterator[Report]:
        """The pattern's groups are a path from the folder, a row, a column and a message."""
        for path, row, column, message in pattern.findall(output):
            place = os.path.relpath(self.root / folder / path, self.root).replace(os.sep, "/")
            # A type may spell out a string, and a message the temporary folder.
            text = redact(message.replace(f"{self.root}/", "").strip())
            yield Report(place, int(row), int(column), text)
