"""Packages and the import paths that `go.mod` gives them."""

from __future__ import annotations

from collections import defaultdict

from vglint.index.index import Index, SourceFile
from vglint.index.layout import Layout
from vglint.languages.go.resolution.mod_file import read_mod_file
from vglint.model.memo import once
from vglint.model.paths import join
from vglint.syntax.dialects import GO


@once
def package_files(index: Index, folder: str) -> list[SourceFile]:
    """Those that are not `_test.go` files, outside vendored code."""
    files = map(index.files.__getitem__, package_paths(index.layout).get(folder, ()))
    return [file for file in files if not file.is_vendored]


@once
def package_paths(layout: Layout) -> dict[str, list[str]]:
    """By folder, the Go files that are not `_test.go` files."""
    by_folder = defaultdict(list)
    for path, dialect in layout.dialects.items():
        if dialect.language == GO and not path.endswith("_test.go"):
            by_folder[path.rpartition("/")[0]].append(path)
    return dict(by_folder)


def import_path(index: Index, folder: str) -> str | None:
    """What other packages call the one in a folder; None outside any module."""
    manifest = next(index.above(folder, "go.mod"), None)
    if manifest is None or not (module := read_mod_file(index, manifest).module):
        return None
    return join(module, f"{folder}/".removeprefix(manifest.removesuffix("go.mod")).strip("/"))
