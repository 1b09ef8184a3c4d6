"""Reading Codex's apply_patch format. What Codex would reject needs no exact reading."""

import re
from collections.abc import Iterator
from pathlib import Path

from vglint.guard.edits.operations import Hunk, Operation, Patch, Write
from vglint.hosts.wire import location

_HEADER = re.compile(r"^\*\*\* (Add|Delete|Update) File: (.+)\n", re.MULTILINE)
_MOVE = "*** Move to: "
_END_OF_FILE = "*** End of File"
_END = "\n*** End Patch"


def read_patch(patch: str, cwd: Path) -> Iterator[Operation]:
    text = patch.replace("\r\n", "\n")
    _, *parts = _HEADER.split((text.rpartition(_END)[0] or text.removesuffix("\n")) + "\n")
    for verb, name, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        path, lines = location(cwd, name.strip()), body.split("\n")[:-1]
        if verb == "Add":
            yield Write(path, "".join(f"{line[1:]}\n" for line in lines if line.startswith("+")))
        elif verb == "Delete":
            yield Write(path, None)
        elif lines and lines[0].startswith(_MOVE):
            target = location(cwd, lines[0].removeprefix(_MOVE).strip())
            yield Patch(path, tuple(_hunks(lines[1:])), target)
        else:
            yield Patch(path, tuple(_hunks(lines)))


def _hunks(lines: list[str]) -> Iterator[Hunk]:
    old: list[str] = []
    new: list[str] = []
    anchors: list[str] = []
    for line in [*lines, "@@"]:
        if line.startswith(("@@", _END_OF_FILE)):
            if old or new:
                yield Hunk(tuple(old), tuple(new), tuple(anchors), line.startswith(_END_OF_FILE))
                old, new, anchors = [], [], []
            if line.startswith("@@ ") and line[3:].strip():
                anchors.append(line[3:])
        elif line or old or new:
            old += [] if line.startswith("+") else [line[1:]]
            new += [] if line.startswith("-") else [line[1:]]
