"""The checks that a project's ruff settings switch off for a file."""

from __future__ import annotations

from fnmatch import fnmatchcase
from typing import Any

from vglint.index.index import Index, SourceFile
from vglint.languages.toml_files import table, toml_document
from vglint.model.memo import once
from vglint.model.paths import folders_up, join

_HOMES = ((".ruff.toml", ()), ("ruff.toml", ()), ("pyproject.toml", ("tool", "ruff")))


def per_file_ignores(file: SourceFile) -> set[str]:
    """A project-wide `ignore` does not count: it picks ruff's rules, and vouches for no file."""
    for folder in folders_up(file.folder):
        if (ignores := _ignores_in(file.index, folder)) is not None:
            path = file.path.removeprefix(folder).lstrip("/")
            return {
                f"noqa:{code}"
                for pattern, codes in ignores.items()
                if isinstance(codes, list) and _matches(pattern, path, file.name)
                for code in codes
            }
    return set()


def _matches(pattern: str, path: str, name: str) -> bool:
    glob = pattern.removeprefix("!").removeprefix("./")
    is_match = fnmatchcase(name, glob) or fnmatchcase(path, glob.replace("**/", "*"))
    return is_match != pattern.startswith("!")


@once
def _ignores_in(index: Index, folder: str) -> dict[str, Any] | None:
    for name, keys in _HOMES:
        if settings := table(toml_document(index, join(folder, name)), *keys):
            return {
                **table(settings, "per-file-ignores"),
                **table(settings, "lint", "per-file-ignores"),
                **table(settings, "lint", "extend-per-file-ignores"),
            }
    return None
