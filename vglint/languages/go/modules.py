"""Packages and the import paths that `go.mod` gives them."""

from __future__ import annotations

from collections import defaultdict

from vglint.index.index import Index, SourceFile
from vglint.languages.go.resolution.mod_file import read_mod_file
from vglint.model.memo import once
from vglint.model.paths import join
from vglint.syntax.dialects import GO


@once
def packages(index: Index) -> dict[str, list[SourceFile]]:
    """The files of each folder that are not `_test.go` files, outside vendored code."""
    by_folder = defaultdict(list)
    for file in index.files.values():
        if file.language == GO and not file.name.endswith("_test.go") and not file.is_vendored:
            by_folder[file.folder].append(file)
    return dict(by_folder)


def import_path(index: Index, folder: str) -> str | None:
    """What other packages call the one in a folder; None outside any module."""
    manifest = next(index.above(folder, "go.mod"), None)
    if manifest is None or not (module := read_mod_file(index, manifest).module):
        return None
    return join(module, f"{folder}/".removeprefix(manifest.removesuffix("go.mod")).strip("/"))
