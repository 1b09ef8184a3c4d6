"""Replaying a unified diff. It has so little context that only its line numbers place it."""

import re
from dataclasses import dataclass
from pathlib import Path

from vglint.guard.edits.operations import Hunk, NoFileError, NoMatchError, Operation

_HEADER = re.compile(r"^@@ -(\d+)(?:,\d+)? \+\d+(?:,\d+)? @@.*", re.MULTILINE)


@dataclass(frozen=True)
class UnifiedDiff(Operation):
    diff: str
    moved_to: Path | None = None

    @property
    def target(self) -> Path:
        return self.moved_to or self.path

    def apply(self, text: str | None) -> str | None:
        if text is None:
            raise NoFileError
        lines = text.removesuffix("\n").split("\n") if text else []
        done: list[str] = []
        copied = 0
        parts = _HEADER.split(self.diff.replace("\r\n", "\n"))
        for row, body in zip(parts[1::2], parts[2::2], strict=True):
            hunk = Hunk(tuple(line for line in body.split("\n") if line[:1] in ("+", "-", " ")))
            old = [line.removeprefix("\ufeff") for line in hunk.old]
            # A hunk that only adds names the line that it follows.
            start = int(row) - 1 if old else int(row)
            if start < copied or lines[start : start + len(old)] != old:
                raise NoMatchError
            done += [*lines[copied:start], *hunk.rewrite(old)]
            copied = start + len(old)
        return "".join(f"{line}\n" for line in (*done, *lines[copied:]))
