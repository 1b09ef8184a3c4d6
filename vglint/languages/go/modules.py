"""Packages and the import paths that `go.mod` gives them."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import TYPE_CHECKING

from vglint.languages.dialects import GO
from vglint.model.memo import once
from vglint.model.paths import join

if TYPE_CHECKING:
    from vglint.index.file import SourceFile
    from vglint.index.index import Index

_MODULE = re.compile(r"""^[ \t]*module[ \t]+["`]?([^\s"`]+)""", re.MULTILINE)


@once
def packages(index: Index) -> dict[str, list[SourceFile]]:
    """The files of each folder that are not `_test.go` files, outside vendored code."""
    by_folder = defaultdict(list)
    for file in index.files.values():
        if file.language == GO and not file.name.endswith("_test.go") and not file.is_vendored:
            by_folder[file.folder].append(file)
    return dict(by_folder)


@once
def module_path(index: Index, manifest: str) -> str | None:
    match = _MODULE.search(index.read(manifest) or "")
    return match[1] if match else None


def import_path(index: Index, folder: str) -> str | None:
    """What other packages call the one in a folder; None outside any module."""
    manifest = next(index.above(folder, "go.mod"), None)
    if manifest is None or (module := module_path(index, manifest)) is None:
        return None
    return join(module, f"{folder}/".removeprefix(manifest.removesuffix("go.mod")).strip("/"))
