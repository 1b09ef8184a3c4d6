"""The files of a Go package."""

from vglint.api import GO, Index, SourceFile
from vglint.model.paths import join


def go_files(index: Index, folder: str) -> list[SourceFile]:
    """Without its tests."""
    names = [name for name in sorted(index.children(folder)) if not name.endswith("_test.go")]
    files = (index.file(join(folder, name)) for name in names)
    return [file for file in files if file and file.language == GO]
