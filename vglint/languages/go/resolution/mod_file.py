"""`go.mod` and `go.work`, which share one syntax."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from vglint.index.files import Files
from vglint.index.index import Index
from vglint.model.memo import once
from vglint.model.resolution import Dependency, Manifest

_TOKEN = re.compile(r'//.*|"[^"]*"|`[^`]*`|=>|[()]|(?:(?!//|=>)[^\s()])+')
_LOCAL_PATH = re.compile(r"\.\.?(?:[/\\]|$)|/|[A-Za-z]:")
_RELEASE = re.compile(r"(?:go)?1\.(\d{1,4})")


class Replacement(NamedTuple):
    path: str
    """A module's, or with no version a folder's."""
    version: str = ""


@dataclass
class ModFile:
    module: str = ""
    release: int = 0
    """The newest Go that it asks for: 22 for 1.22."""
    requires: list[Dependency] = field(default_factory=list)
    replaces: dict[tuple[str, str], Replacement] = field(default_factory=dict)
    """By module and version; an empty version stands for all."""
    uses: list[str] = field(default_factory=list)
    ignores: list[str] = field(default_factory=list)
    problem: str = ""
    problem_row: int = 1

    def replacement(self, module: str, version: str) -> Replacement | None:
        return self.replaces.get((module, version)) or self.replaces.get((module, ""))

    def note_problem(self, problem: str, row: int = 1) -> None:
        if not self.problem:
            self.problem, self.problem_row = problem, row


def manifest(index: Index, path: str) -> Manifest:
    parsed = read_mod_file(index, path)
    dependencies = tuple(_as_replaced(parsed, one) for one in parsed.requires)
    return Manifest(dependencies, parsed.problem, parsed.problem_row)


def _as_replaced(parsed: ModFile, required: Dependency) -> Dependency:
    other = parsed.replacement(required.name, required.version)
    if other is None or not other.version:
        return required._replace(registry=None) if other else required
    fork = other.path if other.path != required.name else ""
    return required._replace(version=other.version, source=fork)


@once
def read_mod_file(files: Files, path: str) -> ModFile:
    """All that can be made out, even of a malformed file."""
    parsed = ModFile()
    text = files.read(path)
    if text is None:
        parsed.note_problem("it is too large or cannot be opened")
    for row, words in _directives(parsed, text or ""):
        if not _apply(parsed, words, row):
            parsed.note_problem("a directive is malformed", row)
    if path.endswith(".mod") and not parsed.module:
        parsed.note_problem("it has no `module` line")
    return parsed


def _directives(parsed: ModFile, text: str) -> Iterator[tuple[int, list[str]]]:
    """Each line's words, after the verb of the block around it."""
    block: list[str] = []
    block_row = 0
    for row, line in enumerate(text.split("\n"), start=1):
        words = [word.strip('"`') for word in _TOKEN.findall(line) if not word.startswith("//")]
        if block and words == [")"]:
            block = []
        elif not block and words[1:] == ["("]:
            block, block_row = words[:1], row
        elif words and words[1:] != ["(", ")"]:
            yield row, block + words
    if block:
        parsed.note_problem("a block is not closed", block_row)


def _apply(parsed: ModFile, words: list[str], row: int) -> bool:
    match words:
        case ["module", path]:
            parsed.module = path
        case ["go" | "toolchain", version]:
            if release := _RELEASE.match(version):
                parsed.release = max(parsed.release, int(release[1]))
        case ["require", path, version] if version != "(":
            parsed.requires.append(Dependency(path, version, row))
        case ["replace", old, *version, "=>", folder] if _LOCAL_PATH.match(folder):
            parsed.replaces[old, "".join(version)] = Replacement(folder.replace("\\", "/"))
        case ["replace", old, *version, "=>", new, new_version]:
            parsed.replaces[old, "".join(version)] = Replacement(new, new_version)
        case ["use", folder]:
            parsed.uses.append(folder.replace("\\", "/"))
        case ["ignore", folder]:
            parsed.ignores.append(folder)
        case _:
            return words[0] in ("exclude", "retract", "tool", "godebug")
    return True
