"""How to bring in a package that Go code uses without importing it."""

from collections import Counter

from vglint.index.index import Index, SourceFile
from vglint.languages.go.header import header
from vglint.languages.go.resolution import stdlib
from vglint.model.memo import once

HABITS = {"null": "nil", "None": "nil", "undefined": "nil", "True": "true", "False": "false"}


def import_advice(file: SourceFile, name: str) -> str:
    standard = (path for path in stdlib.table().packages if stdlib.package_name(path) == name)
    path = _usual_imports(file.index, file.language).get(name) or min(standard, key=len, default="")
    return path and f'import "{path}"'


@once
def _usual_imports(index: Index, language: str) -> dict[str, str]:
    files = (file for file in index.own_files if file.language == language)
    counts = Counter(one.path for file in files for one in file.fact(header).imports)
    return {
        stdlib.package_name(path): path for path in sorted(counts, key=lambda p: (counts[p], p))
    }
