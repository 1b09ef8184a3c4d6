"""The modules that a file asks for, and the names that it takes from them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec import Struct
from tree_sitter import Node

from vglint.languages.typescript.resolution.platforms import NODE_MODULES
from vglint.languages.typescript.resolution.syntax import (
    MEMBER,
    called_specifier,
    is_first_met_as_a_value,
    is_type_only,
    key_of,
    mentions,
    name_in,
    parts,
    specifier_in,
)
from vglint.languages.typescript.scopes import FUNCTIONS
from vglint.model.memo import once
from vglint.model.resolution import Loading
from vglint.model.span import Span
from vglint.syntax.dialects import TYPESCRIPT
from vglint.syntax.facts import fact
from vglint.syntax.source import Source

_REQUIRE = re.compile(rb"require(?:Actual)?(?:<[^()\n]{1,200}>)?\s*+\(")
_IMPORT_ACTUAL = re.compile(rb"importActual(?:<[^\n]{1,200}?>)?\s*+\(")
# The grammar rejects this `type`, so the tree lacks it.
_TYPE_STAR = re.compile(rb"export\s++type\s*+\*")
_JSDOC_IMPORT = re.compile(
    rb"""@import\b[^@"']{1,500}?from\s+["']([^"'\n]+)"""
    rb"""|@\w+ \{[^\n]{0,200}?import\(["'](\.[^"'\n]+)"""
)
_LOADERS = ("require", "import", "jest.requireActual", "vi.importActual")
_TYPES = ("type_query", "type_annotation", "type_alias_declaration", "type_arguments")


class Request(Struct, frozen=True, array_like=True, gc=False):
    specifier: str
    span: Span
    loading: Loading
    names: tuple[str, ...]
    """All that it may take, and perhaps more: `imported_names` is exact."""
    surely_runs: bool
    """A glance shows that the compiler keeps it, which spares most files a second parse."""
    may_be_optional: bool
    """Only then is `optional_requests` worth its cost."""


@dataclass(slots=True)
class Site:
    """An import, a re-export or a call that loads a module."""

    node: Node
    literal: Node
    loading: Loading
    names: list[tuple[str, Node]] = field(default_factory=list)
    """Each with its specifier, key or default binding."""
    namespace: Node | None = None
    """The variable that holds the whole module."""


@fact(TYPESCRIPT)
def requests(source: Source) -> list[Request]:
    found = []
    has_directives = source.has(b"@ts-")
    for site in sites(source):
        specifier = specifier_in(source, site.literal)
        names = [name for name, _ in site.names]
        if site.namespace:
            names += dict.fromkeys(name for name, _, _ in members(source, site.namespace))
        loading = Loading.ERASED if source.dialect == "d.ts" else site.loading
        runs = loading is Loading.EAGER and (source.dialect == "js" or _surely_runs(source, site))
        may_be_optional = has_directives or site.node.type == "call_expression"
        span = source.span(site.literal)
        found.append(Request(specifier, span, loading, tuple(names), runs, may_be_optional))
    if source.dialect == "js" and source.has(b"@import", b"{import(", b" import("):
        found += _in_documentation(source)
    return found


def _in_documentation(source: Source) -> Iterator[Request]:
    """JSDoc's types. Those that name a package in passing are written for editors alone."""
    for comment in source.comments:
        if (
            source.data.startswith(b"/**", comment.start_byte)
            and b"@example" not in source.data[slice(*comment.byte_range)]
        ):
            for match in _JSDOC_IMPORT.finditer(source.data, *comment.byte_range):
                start, end = match.span(match.lastindex or 0)
                specifier, span = source.data[start:end].decode(), source.span_between(start, end)
                yield Request(specifier, span, Loading.ERASED, (), False, False)


@once
def sites(source: Source) -> list[Site]:
    statements = source.nodes("import_statement", "export_statement")
    found = [_statement(source, node) for node in statements]
    found += (_call(source, call) for call in _loading_calls(source))
    return [site for site in found if site]


def members(source: Source, namespace: Node) -> Iterator[tuple[str, int, tuple[int, int]]]:
    """Whatever looks like `ns.name` or `{ name } = ns`: the name, where `ns` is, and its range."""
    data = source.data
    for start, end in mentions(source, source.text(namespace)):
        if member := MEMBER.match(data, end):
            yield member[1].decode(), start, member.span(1)
        elif data.endswith((b"} = ", b"}="), 0, start):
            declarator = source.node_at(start, "variable_declarator")
            if declarator and declarator.end_byte == end:
                for name, key in _destructured(source, declarator.child_by_field_name("name")):
                    yield name, start, key.byte_range


def _surely_runs(source: Source, site: Site) -> bool:
    if site.node.type == "call_expression" or not (site.names or site.namespace):
        return True
    if site.node.type == "export_statement":
        return False
    bound = [node for _, node in site.names] + ([site.namespace] if site.namespace else [])
    names = (source.text(node).rpartition(" ")[2] for node in bound)
    markup = source.embedded.rest if source.embedded else ""
    return any(
        f"<{name}" in markup or is_first_met_as_a_value(source, name, site.node.end_byte)
        for name in names
    )


def _statement(source: Source, node: Node) -> Site | None:
    literal = node.child_by_field_name("source")
    if literal is None and node.type == "export_statement":
        return None
    clauses = node.named_children
    if literal is None and clauses:
        literal = clauses[0].child_by_field_name("source")
    if literal is None or not specifier_in(source, literal):
        return None
    is_erased = is_type_only(node) or _TYPE_STAR.match(source.data, node.start_byte)
    site = Site(node, literal, Loading.ERASED if is_erased else Loading.EAGER)
    if node.has_error:
        return site
    for clause in clauses:
        for part in clause.named_children if clause.type == "import_clause" else (clause,):
            _take(source, site, part)
            # The default export of one of Node's modules is the whole of it.
            if part.type == "identifier" and specifier_in(source, literal) in NODE_MODULES:
                site.namespace = part
    return site


def _take(source: Source, site: Site, part: Node) -> None:
    kind = part.type
    if kind in ("named_imports", "export_clause"):
        site.names += [(name_in(source, one.named_child(0)), one) for one in parts(part)]
    elif kind == "identifier":
        site.names.append(("default", part))
    elif kind in ("namespace_import", "import_require_clause"):
        site.namespace = parts(part)[0]


def _loading_calls(source: Source) -> Iterator[Node]:
    calls = [keyword.parent for keyword in source.nodes("import")]
    for word, pattern in ((b"require", _REQUIRE), (b"importActual", _IMPORT_ACTUAL)):
        if source.has(word):
            ranges = (match.span() for match in pattern.finditer(source.data))
            calls += (source.root.descendant_for_byte_range(*one) for one in ranges)
    for call in calls:
        if call and call.type == "call_expression" and _callee(source, call) in _LOADERS:
            yield call


def _callee(source: Source, call: Node) -> str:
    # The grammar reads `await f<T>()` as a call of `await f`.
    return source.field(call, "function").removeprefix("await ")


def _call(source: Source, call: Node) -> Site | None:
    if (literal := called_specifier(source, call)) is None:
        return None
    site = Site(call, literal, Loading.LAZY)
    holder, callee = call.parent, _callee(source, call)
    if callee == "import" and source.enclosing(call, *_TYPES):
        site.loading = Loading.ERASED
    elif "import" in callee:
        if holder is None or holder.type != "await_expression":
            return site
        holder = holder.parent
    elif not source.enclosing(call, *FUNCTIONS, "class_body"):
        site.loading = Loading.EAGER
    while holder and holder.type == "parenthesized_expression":
        holder = holder.parent
    if holder:
        _take_from_call(source, site, holder)
    return site


def _take_from_call(source: Source, site: Site, holder: Node) -> None:
    if holder.type == "member_expression" and (name := holder.child_by_field_name("property")):
        site.names.append((source.text(name), name))
    elif holder.type == "variable_declarator" and not holder.child_by_field_name("type"):
        pattern = holder.child_by_field_name("name")
        if pattern and pattern.type == "identifier":
            site.namespace = pattern
        site.names += _destructured(source, pattern)


def _destructured(source: Source, pattern: Node | None) -> Iterator[tuple[str, Node]]:
    """The keys of an object pattern, but for those that have a fallback."""
    for member in parts(pattern) if pattern and pattern.type == "object_pattern" else ():
        target = member.child_by_field_name("value") or member
        if not target.type.endswith("assignment_pattern") and (key := key_of(member)):
            yield name_in(source, key), key
