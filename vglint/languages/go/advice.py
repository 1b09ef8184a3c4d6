"""How to bring in a package that Go code uses without importing it."""

from collections import Counter

from tree_sitter import Node

from vglint.index.importing import Importing, Offer
from vglint.index.index import Index, SourceFile
from vglint.languages.go.header import header
from vglint.languages.go.resolution import stdlib
from vglint.model.fixes import TextEdit
from vglint.model.memo import once
from vglint.model.span import Span
from vglint.syntax.source import Source

HABITS = {"null": "nil", "None": "nil", "undefined": "nil", "True": "true", "False": "false"}


def _offers(file: SourceFile, name: str) -> list[Offer]:
    """The project's own habit decides, or else the standard library."""
    standard = (path for path in stdlib.table().packages if stdlib.package_name(path) == name)
    usual = _usual_imports(file.index, file.language)
    habits = (path for path in usual if stdlib.package_name(path) == name)
    paths = sorted(habits, key=lambda path: (-usual[path], path))
    paths = paths or sorted((path for path in standard if "internal" not in path), key=len)
    return [Offer(f'import "{path}"', is_module=True) for path in paths]


@once
def _usual_imports(index: Index, language: str) -> Counter[str]:
    return Counter(
        one.path for file in index.files_in(language) for one in file.fact(header).imports
    )


def _into_the_block(source: Source, last: Node, statement: str) -> TextEdit | None:
    """Where gofmt would sort it, in the first group."""
    span, path = source.span(last), statement.removeprefix("import ")
    if last.type != "import_declaration" or source.lines[span.end_row - 1].strip() != ")":
        return None
    row = span.row + 1
    while row < span.end_row and "" < source.lines[row - 1].strip() < path:
        row += 1
    return TextEdit(Span.line(row), f"\t{path}\n")


IMPORTING = Importing(
    _offers,
    ("import_declaration",),
    lambda source, node: node.type == "package_clause",
    join=_into_the_block,
)
