"""What JavaScript and its runtimes supply, from the table that `scripts.js_platform` writes."""

from functools import cache
from pathlib import Path

import msgspec
from msgspec import Raw, Struct

from vglint.model.words import word_set
from vglint.semantic.terms import Declaration

TABLE = Path(__file__).parent.parent / "data" / "platform.json"
DESCRIBED = word_set(
    "Array ReadonlyArray String Number Boolean Object Function Date RegExp Promise Map ReadonlyMap"
    " Set ReadonlySet WeakMap WeakSet Math JSON RegExpMatchArray RegExpExecArray"
    " ArrayConstructor StringConstructor NumberConstructor ObjectConstructor DateConstructor"
    " RegExpConstructor PromiseConstructor MapConstructor SetConstructor WeakMapConstructor"
    " WeakSetConstructor ArrayIterator MapIterator SetIterator"
)
"""The globals whose members are known. Browsers add to the others too quickly to keep up."""


class Table(Struct):
    globals: dict[str, str]
    """The names that each environment supplies, with spaces between."""
    modules: dict[str, str]
    """What each of Node's modules exports."""
    declarations: dict[str, Raw]


@cache
def table() -> Table:
    return msgspec.json.decode(TABLE.read_bytes(), type=Table)


@cache
def globals_of(environment: str) -> frozenset[str]:
    return word_set(table().globals[environment])


@cache
def module_names(specifier: str) -> frozenset[str]:
    """Empty if it is not one of Node's modules, or has no fixed set of names."""
    return word_set(table().modules.get(specifier.removeprefix("node:"), ""))


@cache
def declaration(key: str) -> Declaration | None:
    stored = table().declarations.get(key)
    return msgspec.json.decode(stored, type=Declaration) if stored else None
