"""How to bring in a name that TypeScript code uses without binding it."""

import posixpath
import re
from collections.abc import Iterator

from tree_sitter import Node

from vglint.index.importing import Importing, Offer
from vglint.index.index import SourceFile
from vglint.index.tables import Table
from vglint.languages.typescript.resolution.exports import exports
from vglint.languages.typescript.resolution.platforms import NODE_MODULES
from vglint.languages.typescript.resolution.probing import CODE_SUFFIX
from vglint.languages.typescript.resolution.requests import requests
from vglint.languages.typescript.resolution.resolver import is_relative
from vglint.languages.typescript.types.platform import module_names
from vglint.model.outline import Kind
from vglint.syntax.dialects import TYPESCRIPT
from vglint.syntax.source import Source

HABITS = {
    "True": "true",
    "False": "false",
    "None": "null",
    "nil": "null",
    "append": "push add",
    "add": "push set",
    "push": "add",
    "contains": "includes has",
    "includes": "has",
    "has": "includes",
    "len": "length size",
    "length": "size",
    "size": "length",
    "count": "length size",
    "remove": "delete splice",
    "put": "set",
    "strip": "trim",
    "lower": "toLowerCase",
    "upper": "toUpperCase",
    "items": "entries",
}
_OFTEN_TAKEN_FROM = ("path", "fs", "fs/promises", "url", "crypto", "os", "child_process", "util")


def _offers(file: SourceFile, name: str) -> list[Offer]:
    """The project's own definitions come first, then its habit, then Node's modules."""
    homes = [one for one in _exporters.find(file.index, TYPESCRIPT, name) if one[0] is not file]
    homes.sort(key=lambda one: -len(posixpath.commonprefix([one[0].path, file.path])))
    if homes:
        return [
            Offer(_statement(form, _specifier(file, home)), is_variable=_is_variable(home, name))
            for home, form in homes
        ]
    if name in NODE_MODULES:
        return [Offer(_statement(name, f"node:{name}"), is_module=True)]
    habits = [specifier for _, specifier in _habits.rows(file.index, TYPESCRIPT).get(name, ())]
    standard = [f"node:{one}" for one in _OFTEN_TAKEN_FROM if name in module_names(one)]
    return [Offer(_statement(f"{{ {name} }}", one)) for one in dict.fromkeys(habits or standard)]


@Table
def _exporters(file: SourceFile) -> Iterator[tuple[str, str]]:
    """Each name that the file defines and exports, as an import would write it."""
    offer = file.fact(exports)
    defaults = {name for name, exported in offer.renamed.items() if exported == "default"}
    for name in defaults | offer.values | offer.types:
        if name in defaults:
            yield name, name
        elif not offer.listed.get(name, ("",))[0]:
            yield name, f"{{ {name} }}" if name in offer.values else f"type {{ {name} }}"


@Table
def _habits(file: SourceFile) -> Iterator[tuple[str, str]]:
    taken = (one for one in file.fact(requests) if not is_relative(one.specifier))
    return ((name, one.specifier) for one in taken for name in one.names)


def _is_variable(home: SourceFile, name: str) -> bool:
    return any(one.name == name and one.kind is Kind.VARIABLE for one in home.definitions)


def _statement(names: str, specifier: str) -> str:
    return f'import {names} from "{specifier}"'


def _statement_for(file: SourceFile, home: SourceFile, name: str, alias: str) -> str:
    names = name if alias == name else f"{name} as {alias}"
    return _statement(f"{{ {names} }}", _specifier(file, home))


def _spell(source: Source, statement: str) -> str:
    """With the file's quotes and semicolons, and as a `require` in CommonJS."""
    imports = source.nodes("import_statement")
    is_common = source.has(b"require(", b"module.exports") and source.dialect == "js"
    if is_common and not imports and not source.nodes("export_statement"):
        statement = re.sub(r'import (.*) from (".*")', r"const \1 = require(\2)", statement)
        statement = statement.replace(" as ", ": ")
    sample = source.text(imports[0]) if imports else source.content
    statement = statement.replace('"', "'") if sample.count("'") > sample.count('"') else statement
    return statement + ";" * (";" in sample)


def _opens_a_file(source: Source, node: Node) -> bool:
    is_directive = node.type == "expression_statement" and node.children[0].type == "string"
    return is_directive or node.type == "hash_bang_line" or source.text(node).startswith("///")


def _specifier(file: SourceFile, other: SourceFile) -> str:
    """With a suffix if the file's other imports have one."""
    path = posixpath.relpath(f"/{CODE_SUFFIX.sub('', other.path)}", f"/{file.folder}")
    own = (one.specifier for one in file.fact(requests) if is_relative(one.specifier))
    suffix = next(filter(None, map(CODE_SUFFIX.search, own)), [""])[0]
    return f"{'' if path.startswith('../') else './'}{path}{suffix}"


IMPORTING = Importing(
    _offers,
    ("import_statement",),
    _opens_a_file,
    _spell,
    statement_for=_statement_for,
    export_of=lambda source, name: f"export {{ {name} }}" + ";" * source.has(b";\n"),
)
