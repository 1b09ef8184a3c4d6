"""Reading Codex's apply_patch format. What Codex would reject needs no exact reading."""

import re
from collections.abc import Iterator
from pathlib import Path

from vglint.guard.edits.operations import Hunk, Operation, Patch, Write
from vglint.hosts.wire import location

_HEADER = re.compile(r"\*\*\* (Add|Delete|Update) File: (.+)")
_MOVE = "*** Move to: "
_END_OF_FILE = "*** End of File"
_END = "*** End Patch"


def read_patch(patch: str, cwd: Path) -> Iterator[Operation]:
    for verb, name, lines in _sections(patch):
        path = location(cwd, name)
        if verb == "Add":
            yield Write(path, "".join(f"{line[1:]}\n" for line in lines if line.startswith("+")))
        elif verb == "Delete":
            yield Write(path, None)
        elif lines and lines[0].startswith(_MOVE):
            target = location(cwd, lines[0].removeprefix(_MOVE).strip())
            yield Patch(path, tuple(_hunks(lines[1:])), target)
        else:
            yield Patch(path, tuple(_hunks(lines)))


def _sections(patch: str) -> list[tuple[str, str, list[str]]]:
    """Each file's verb, name and lines."""
    lines = patch.replace("\r\n", "\n").removesuffix("\n").split("\n")
    end = max((row for row, line in enumerate(lines) if line.strip() == _END), default=None)
    sections: list[tuple[str, str, list[str]]] = []
    for line in lines[:end]:
        # A header may be indented, except in an update, where that makes it context.
        is_in_update = bool(sections) and sections[-1][0] == "Update"
        if header := _HEADER.match(line if is_in_update else line.lstrip()):
            sections.append((header[1], header[2].strip(), []))
        elif sections:
            sections[-1][2].append(line)
    return sections


def _hunks(lines: list[str]) -> Iterator[Hunk]:
    body: list[str] = []
    anchors: list[str] = []
    is_open = False
    for line in [*lines, "@@"]:
        if line.startswith(("@@", _END_OF_FILE)):
            if body:
                yield Hunk(tuple(body), tuple(anchors), line.startswith(_END_OF_FILE))
                body, anchors = [], []
            if line.startswith("@@ ") and line[3:].strip():
                anchors.append(line[3:])
            is_open = line.startswith("@@")
        elif line or body or is_open:
            body.append(line or " ")
