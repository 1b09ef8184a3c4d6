"""The modules that a project's manifests install as commands."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from vglint.index.index import Index
from vglint.languages.toml_files import table, toml_document
from vglint.model.memo import once
from vglint.model.paths import join

_TABLES = (
    ("project", "scripts"),
    ("project", "gui-scripts"),
    ("tool", "poetry", "scripts"),
    ("tool", "poetry", "plugins", "console_scripts"),
    ("tool", "flit", "scripts"),
)
_SOURCE_FOLDERS = ("", "src", "lib", "python")
# In setup.cfg and setup.py alike, the entries follow the group's name up to the next group.
_SETUP_GROUP = (
    r"(?:console|gui)_scripts\W{1,200}"
    r"""((?:[\w.-]+ *= *[\w.]+:[\w.]++(?: *\[[\w, -]+\])?[\s"',]*)+)"""
)


@once
def command_modules(index: Index) -> frozenset[str]:
    """Their paths: `tool/cli.py`, or `tool/__init__.py` for a package."""
    paths: set[str] = set()
    for name in ("pyproject.toml", "setup.cfg", "setup.py"):
        for manifest in index.named(name):
            if name == "pyproject.toml":
                targets = _in_pyproject(toml_document(index, manifest))
            else:
                targets = _in_setup(index.read(manifest) or "")
            folder = manifest.rpartition("/")[0]
            for target in targets:
                paths.update(_candidates(folder, target.partition(":")[0].strip()))
    return frozenset(path for path in paths if path in index.paths)


def _candidates(folder: str, module: str) -> Iterator[str]:
    for source_folder in _SOURCE_FOLDERS:
        stem = join(folder, source_folder, *module.split("."))
        yield from (f"{stem}.py", f"{stem}/__init__.py")


def _in_pyproject(document: dict[str, Any]) -> Iterator[str]:
    for keys in _TABLES:
        for entry in table(document, *keys).values():
            if isinstance(entry, dict):
                entry = entry.get("callable") or entry.get("reference")
            if isinstance(entry, str):
                yield entry


def named_in_pyproject(document: dict[str, Any]) -> Iterator[str]:
    """The targets of its commands and of its plugins."""
    yield from _in_pyproject(document)
    for group in table(document, "project", "entry-points").values():
        entries = group.values() if isinstance(group, dict) else ()
        yield from (one for one in entries if isinstance(one, str))


def _in_setup(text: str) -> Iterator[str]:
    for entries in re.findall(_SETUP_GROUP, text):
        yield from re.findall(r"= *([\w.]+):", entries)
