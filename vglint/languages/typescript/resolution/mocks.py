"""The modules and names that a test replaces."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from vglint.languages.typescript.resolution.imported_names import excused_rows, means
from vglint.languages.typescript.resolution.requests import sites
from vglint.languages.typescript.resolution.syntax import (
    called_specifier,
    key_of,
    name_in,
    parts,
    specifier_in,
    unwrapped,
)
from vglint.languages.typescript.scopes import FUNCTIONS
from vglint.model.span import Span
from vglint.syntax.dialects import TYPESCRIPT
from vglint.syntax.facts import fact
from vglint.syntax.source import Source

_MOCK = re.compile(
    rb"\.(?:mock|doMock|unstable_mockModule|module)(?:<[^\n]{1,200}?>)?\(\s*+(?=[\"'`/]|import\()"
)
_MOCKER = re.compile(r"(?:vi|vitest|jest)\s*\.(?:mock|doMock|unstable_mockModule)|mock\.module")
_SPY = re.compile(rb"spyOn\(")
_NAME = re.compile(r"[A-Za-z_$][\w$]*")
_VIRTUAL = re.compile(r"\bvirtual\s*:\s*true")


class Mock(NamedTuple):
    specifier: str
    span: Span
    names: list[tuple[str, Span]]
    is_virtual: bool = False
    may_be_default: bool = False
    """Jest lets a factory's object stand for the default export, unless it has `__esModule`."""
    is_spy: bool = False


@fact(TYPESCRIPT)
def mocks(source: Source) -> list[Mock]:
    found: list[Mock] = []
    if source.has(b"vi.", b"jest", b"mock.module"):
        found += _module_mocks(source)
    if source.has(b"spyOn("):
        found += _spies(source)
    return found


def _calls(source: Source, pattern: re.Pattern[bytes]) -> Iterator[tuple[Node, list[Node]]]:
    for match in pattern.finditer(source.data):
        call = source.root.descendant_for_byte_range(*match.span())
        if call and call.type == "call_expression" and not call.has_error:
            yield call, parts(call.child_by_field_name("arguments"))


def _module_mocks(source: Source) -> Iterator[Mock]:
    for call, arguments in _calls(source, _MOCK):
        callee = source.field(call, "function")
        if not arguments or not _MOCKER.fullmatch(callee):
            continue
        is_promise = source.field(arguments[0], "function") == "import"
        literal = called_specifier(source, arguments[0] if is_promise else call)
        if literal is None:
            continue
        keys = [key for factory in arguments[1:2] for key in _returned_keys(source, factory)]
        names = _named(source, keys)
        yield Mock(
            specifier_in(source, literal),
            source.span(literal),
            names,
            is_virtual=any(_VIRTUAL.search(source.text(options)) for options in arguments[2:]),
            may_be_default=callee in ("jest.mock", "jest.doMock")
            and "__esModule" not in dict(names),
        )


def _returned_keys(source: Source, factory: Node) -> Iterator[Node]:
    body = factory.child_by_field_name("body") if factory.type in FUNCTIONS else None
    results = [body]
    if body and body.type == "statement_block":
        returns = source.within(body, "return_statement")
        own = (one for one in returns if source.enclosing(one, *FUNCTIONS) == factory)
        results = [value for one in own for value in parts(one)]
    for result in map(unwrapped, results):
        if result and result.type == "object":
            yield from _own_keys(source, result)


def _own_keys(source: Source, module: Node) -> Iterator[Node]:
    """Mocks often offer their names both by name and on `default`, to suit either import."""
    members = {key: member for member in parts(module) if (key := key_of(member))}
    default = next((key for key in members if source.text(key) == "default"), None)
    if default is None or len(members) == 1:
        return iter(members)
    offered = {"default", *_NAME.findall(source.field(members[default], "value"))}
    return (key for key in members if source.text(key) not in offered)


def _spies(source: Source) -> Iterator[Mock]:
    namespaces = {source.text(site.namespace): site for site in sites(source) if site.namespace}
    for _, arguments in _calls(source, _SPY) if namespaces else ():
        site = namespaces.get(source.text(arguments[0])) if len(arguments) > 1 else None
        is_named = site is not None and arguments[1].type == "string"
        if is_named and site and site.namespace and means(source, arguments[0], site.namespace):
            specifier, span = specifier_in(source, site.literal), source.span(site.literal)
            yield Mock(specifier, span, _named(source, arguments[1:2]), is_spy=True)


def _named(source: Source, keys: list[Node]) -> list[tuple[str, Span]]:
    named = ((name_in(source, key), source.span(key)) for key in keys)
    return [
        (name, span)
        for name, span in named
        if _NAME.fullmatch(name) and span.row not in excused_rows(source)
    ]
