"""Go files that git ignores, which may be on disk or still to be generated."""

from __future__ import annotations

import re

from vglint.index.files import Module
from vglint.index.index import Index
from vglint.languages.go.header import header
from vglint.languages.go.resolution.packages import go_files
from vglint.model.memo import once
from vglint.model.paths import join

_IGNORED_GO = re.compile(r"^(?![#!])(\S*/)?([^/\s]*(?:\.go|_gen\*|generated\.?\*))[ \t]*$", re.M)
_GENERATOR_INPUTS = (".proto", ".templ", ".qtpl", ".thrift", ".fbs", ".capnp", ".y", ".peg", ".g4")
_GENERATED_FOLDER = re.compile(r"(?:pb|\bproto\w*|\bgen|generated|mocks?|\bv\d\w*)(?:/|$)")


@once
def hidden_files(index: Index, folder: str) -> list[Module]:
    """Those that are on disk."""
    on_disk = go_files(index.environment, folder)
    return [one for one in on_disk if not index.is_file(one.path) and index.may_hide(one.path)]


def has_generator_input(index: Index, folder: str) -> bool:
    return any(name.endswith(_GENERATOR_INPUTS) for name in index.children(folder))


@once
def awaits_generation(index: Index, folder: str) -> bool:
    """Whether git ignores Go files that something is likely to write into a folder.

    A blanket `*.pb.go` is not enough, or nothing in the project could be called absent.
    """
    is_likely = (
        has_generator_input(index, folder)
        or _GENERATED_FOLDER.search(folder)
        or any((top := one.known(header)) and top.runs_generator for one in go_files(index, folder))
    )
    samples = {
        name.replace("*", "x").removesuffix(".go") + ".go"
        for path in index.above(folder, ".gitignore")
        for place, name in _IGNORED_GO.findall(index.read(path) or "")
        if is_likely or place.strip("*/") or path == f"{folder}/.gitignore"
    }
    return any(index.may_hide(join(folder, name)) for name in sorted(samples))
