"""The exact, costly reading of a file's imports, asked for only when something looks absent."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from vglint.languages.typescript.resolution.requests import Site, members, sites
from vglint.languages.typescript.resolution.syntax import identifiers, specifier_in
from vglint.languages.typescript.scopes import binding_scope
from vglint.languages.typescript.suppressions import compiler_directives
from vglint.model.memo import once
from vglint.model.span import Span
from vglint.syntax.dialects import TYPESCRIPT
from vglint.syntax.facts import fact
from vglint.syntax.source import Source

_EXPECTS_FAILURE = re.compile(rb"(?:await )?(?:expect|[\w.]*(?:[tT]hrows|rejects)\w*)\(")
_HANDLED = re.compile(rb"\s*+\.(?:catch\b|then\((?s:[^;]{0,500}?)\)\s*+\.catch\b)")
_LEFT_TO_THE_HOST = re.compile(r"webpackIgnore|turbopackIgnore|@vite-ignore")
_ASSIGNED = re.compile(rb"\s*+(?:\|\||\?\?)?=(?![=>])")
_TESTED_AFTER = re.compile(
    rb"\s*+(?:\?[.?\s]|\|\||&&|[!=]==?\s*+(?:undefined|null)"
    rb"|\)\s*+\.(?:toBeUndefined|toBeFalsy|not\.toBeDefined|to\.be\.undefined)|,\s*+undefined\s*+\))"
)
_TESTED_BEFORE = re.compile(
    rb"(?:\b(?:if ?|isUndefined|notExists|notOk)\(|!|\btypeof |&& |\|\| |\?\? )\Z"
)
_ENDS_A_TEST = re.compile(rb"\s*+(?:[);]|[!=]=|\n)")


class ImportedName(NamedTuple):
    specifier: str
    name: str
    span: Span
    namespace: str = ""
    """The variable that it is taken through."""
    local: str = ""
    """What a default import is called."""
    is_required: bool = False


@fact(TYPESCRIPT)
def imported_names(source: Source) -> list[ImportedName]:
    """The names that must exist for the file to work."""
    found: list[ImportedName] = []
    for site in sites(source):
        if not _may_fail(source, site):
            found += _named(source, site)
            found += _through_namespace(source, site, site.namespace) if site.namespace else ()
    return [one for one in found if one.span.row not in excused_rows(source)]


@fact(TYPESCRIPT)
def optional_requests(source: Source) -> set[Span]:
    """The specifiers of the modules that the file is ready to do without."""
    return {source.span(site.literal) for site in sites(source) if _may_fail(source, site)}


@once
def excused_rows(source: Source) -> set[int]:
    """Those on which the author has told the compiler to expect an error."""
    return {one.last_row for one in compiler_directives(source) if one.codes != ("ts-nocheck",)}


def means(source: Source, use: Node, declared: Node) -> bool:
    """Whether an identifier refers to a declaration of its name, and not to one that shadows it."""
    return binding_scope(source, use) == binding_scope(source, declared)


def _runs_in_a_page(source: Source, node: Node) -> bool:
    """A browser driver sends the function to the page, where a path is a URL."""
    function = source.enclosing(node, "arrow_function", "function_expression")
    call = source.enclosing(function, "call_expression") if function else None
    return call is not None and source.field(call, "function").endswith(".evaluate")


def _may_fail(source: Source, site: Site) -> bool:
    node = site.node
    if source.span(site.literal).row in excused_rows(source):
        return True
    if node.type != "call_expression":
        return False
    callee = node.child_by_field_name("function")
    around = source.enclosing(node, "call_expression")
    return bool(
        _is_tried(source, node)
        or _runs_in_a_page(source, node)
        or _HANDLED.match(source.data, node.end_byte)
        or _LEFT_TO_THE_HOST.search(source.text(node))
        or (around and _EXPECTS_FAILURE.match(source.data, around.start_byte))
        or (callee and callee.type == "identifier" and _is_another_require(source, callee))
    )


def _is_tried(source: Source, node: Node) -> bool:
    attempt = source.enclosing(node, "try_statement")
    while attempt:
        handler = attempt.child_by_field_name("handler")
        if handler and node.end_byte <= handler.end_byte:
            return True
        attempt = source.enclosing(attempt, "try_statement")
    return False


def _is_another_require(source: Source, callee: Node) -> bool:
    """One that AMD passes in, or that was made for another folder."""
    return binding_scope(source, callee) is not None or _redefines_require(source)


@once
def _redefines_require(source: Source) -> bool:
    own = rb"\bfunction require\(|\brequire ?=(?!=| ?[\w.]*createRequire\((?:import\.meta|__file))"
    return re.search(own, source.data) is not None


def _named(source: Source, site: Site) -> Iterator[ImportedName]:
    specifier, is_required = specifier_in(source, site.literal), _is_required(source, site)
    for name, node in site.names:
        local = source.text(node) if node.type == "identifier" else ""
        is_member = node.type == "property_identifier"
        if not (is_member and _is_probe(source, site.node.start_byte, node.end_byte)):
            span = source.span(node.child_by_field_name("name") or node)
            yield ImportedName(specifier, name, span, "", local, is_required)


def _through_namespace(source: Source, site: Site, namespace: Node) -> Iterator[ImportedName]:
    variable = source.text(namespace)
    uses = {n.start_byte: n for n in identifiers(source, variable) if means(source, n, namespace)}
    if any(n != namespace and _ASSIGNED.match(source.data, n.end_byte) for n in uses.values()):
        return
    taken = [one for one in members(source, namespace) if one[1] in uses]
    probed = {name for name, start, (_, end) in taken if _is_probe(source, start, end)}
    tests = re.findall(rf"""["'](\w+)["'] in {re.escape(variable)}\b""", source.content)
    specifier, is_required = specifier_in(source, site.literal), _is_required(source, site)
    for name, _, place in taken:
        if name not in probed and name not in tests:
            yield ImportedName(
                specifier, name, source.span_between(*place), variable, "", is_required
            )


def _is_probe(source: Source, start: int, end: int) -> bool:
    """Whether a member is assigned, or tested for being there."""
    data = source.data
    return bool(
        _ASSIGNED.match(data, end)
        or _TESTED_AFTER.match(data, end)
        or (
            _TESTED_BEFORE.search(data, max(start - 16, 0), start) and _ENDS_A_TEST.match(data, end)
        )
    )


def _is_required(source: Source, site: Site) -> bool:
    is_clause = any(one.type == "import_require_clause" for one in site.node.named_children)
    return is_clause or "require" in source.field(site.node, "function")
