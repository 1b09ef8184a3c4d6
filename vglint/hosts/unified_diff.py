"""Reading a unified diff. It has so little context that only its line numbers place it."""

import re
from dataclasses import dataclass
from pathlib import Path

from vglint.guard.edits.operations import Hunk, NoFileError, NoMatchError, Patch

_HEADER = re.compile(r"^@@ -(\d{1,12})(?:,\d+)? \+\d+(?:,\d+)? @@.*", re.MULTILINE)


def read_diff(path: Path, diff: str, moved_to: Path | None = None) -> Patch:
    parts = _HEADER.split(diff.replace("\r\n", "\n"))
    bodies = (body.split("\n") for body in parts[2::2])
    hunks = (Hunk(tuple(line for line in body if line[:1] in ("+", "-", " "))) for body in bodies)
    return _NumberedPatch(path, tuple(hunks), moved_to, tuple(map(int, parts[1::2])))


@dataclass(frozen=True)
class _NumberedPatch(Patch):
    rows: tuple[int, ...] = ()
    """Of each hunk's first old line or, if it only adds, of the line that it follows."""

    def apply(self, text: str | None) -> str | None:
        if text is None:
            raise NoFileError
        lines = text.removesuffix("\n").split("\n") if text else []
        done: list[str] = []
        copied = 0
        for row, hunk in zip(self.rows, self.hunks, strict=True):
            old = [line.removeprefix("\ufeff") for line in hunk.old]
            start = row - 1 if old else row
            if start < copied or lines[start : start + len(old)] != old:
                raise NoMatchError
            done += [*lines[copied:start], *hunk.rewrite(old)]
            copied = start + len(old)
        return "".join(f"{line}\n" for line in (*done, *lines[copied:]))
