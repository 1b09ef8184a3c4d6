"""How to bring in a name that Python code uses without binding it."""

from collections import Counter
from collections.abc import Iterator

from tree_sitter import Node

from vglint.index.importing import Importing, Offer
from vglint.index.index import SourceFile
from vglint.index.tables import Table
from vglint.languages.python.names.statements import imported
from vglint.languages.python.resolution.layout import import_name
from vglint.languages.python.resolution.stdlib import standard_names as standard_modules
from vglint.languages.python.types.namespaces import standard_names
from vglint.model.outline import Kind
from vglint.model.roles import NOT_PRODUCTION
from vglint.syntax.dialects import PYTHON
from vglint.syntax.source import Source

HABITS = {
    "true": "True",
    "false": "False",
    "null": "None",
    "nil": "None",
    "undefined": "None",
    "this": "self",
    "push": "append add",
    "add": "append",
    "append": "add",
    "length": "__len__",
    "size": "__len__",
    "contains": "__contains__",
    "includes": "__contains__",
    "has": "__contains__",
    "has_key": "__contains__",
    "trim": "strip",
    "toLowerCase": "lower",
    "toUpperCase": "upper",
    "indexOf": "index find",
    "entries": "items",
    "iteritems": "items",
    "listdir": "iterdir",
    "delete": "remove pop unlink",
}
_OFTEN_TAKEN_FROM = (
    "pathlib dataclasses collections typing datetime enum functools itertools operator contextlib"
    " abc decimal uuid unittest.mock"
)


def _offers(file: SourceFile, name: str) -> list[Offer]:
    """The project's own habit decides. Failing that, its definitions and the standard library."""
    index = file.index
    habits = Counter(offer for _, offer in _habits.rows(index, PYTHON).get(name, ()))
    if habits:
        return sorted(habits, key=lambda offer: (-habits[offer], offer))
    offers = [
        Offer(_statement_for(file, home, name, name), is_variable=kind is Kind.VARIABLE)
        for home, kind in _definitions.find(index, PYTHON, name)
        if home is not file and not home.roles & NOT_PRODUCTION & ~file.roles
    ]
    if name in standard_modules():
        offers.append(Offer(f"import {name}", is_module=True))
    for module in _OFTEN_TAKEN_FROM.split():
        if (names := standard_names(index, module)) and name in names.exports():
            offers.append(Offer(f"from {module} import {name}"))
    return [*dict.fromkeys(offers)]


@Table
def _habits(file: SourceFile) -> Iterator[tuple[str, Offer]]:
    for one in file.fact(imported).statements:
        for name, bound in zip(one.names or [""], one.bound, strict=False):
            line = f"from {one.module} import {name}" if name else f"import {one.module}"
            is_renamed = bound != name if name else one.is_aliased
            if not one.module.startswith("."):
                yield bound, Offer(f"{line} as {bound}" if is_renamed else line, is_module=not name)


@Table
def _definitions(file: SourceFile) -> Iterator[tuple[str, Kind]]:
    return ((one.name, one.kind) for one in file.definitions if not one.parent)


def _statement_for(file: SourceFile, home: SourceFile, name: str, alias: str) -> str:
    statement = f"from {import_name(file.index, home.path)} import {name}"
    return statement if alias == name else f"{statement} as {alias}"


def _is_a_docstring(source: Source, node: Node) -> bool:
    return node.type == "string"


IMPORTING = Importing(
    _offers,
    ("import_statement", "import_from_statement", "future_import_statement"),
    _is_a_docstring,
    statement_for=_statement_for,
)
