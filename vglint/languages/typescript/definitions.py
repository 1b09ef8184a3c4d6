"""The names that a file declares at its top, in its classes and in its namespaces."""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from vglint.model.outline import Definition, Kind
from vglint.syntax.source import Source

_NAMED = {
    "function_declaration": Kind.FUNCTION,
    "generator_function_declaration": Kind.FUNCTION,
    "function_signature": Kind.FUNCTION,
    "class_declaration": Kind.CLASS,
    "abstract_class_declaration": Kind.CLASS,
    "interface_declaration": Kind.INTERFACE,
    "type_alias_declaration": Kind.ALIAS,
    "enum_declaration": Kind.ENUM,
    "internal_module": Kind.MODULE,
    "module": Kind.MODULE,
}
_VALUES = {
    "arrow_function": Kind.FUNCTION,
    "function_expression": Kind.FUNCTION,
    "generator_function": Kind.FUNCTION,
    "class": Kind.CLASS,
}
_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression")
_METHODS = ("method_definition", "abstract_method_signature", "method_signature")
_EXPORTS = ("exports", "module.exports")


class _Scope(NamedTuple):
    name: str
    exports: set[str]
    """Names that a statement other than their declaration exports."""
    is_visible: bool = True
    is_ambient: bool = False
    """In a `declare` block, every member is visible."""


def definitions(source: Source) -> Iterator[Definition]:
    statements = source.root.named_children
    yield from _in_block(source, statements, _Scope("", set(_exported_names(source, statements))))


def bound_names(pattern: Node) -> Iterator[Node]:
    """The names that a parameter list or destructuring pattern binds, in source order."""
    pending = [pattern]
    while pending:
        node = pending.pop()
        kind = node.type
        if kind in ("identifier", "shorthand_property_identifier_pattern"):
            yield node
        elif kind in ("object_pattern", "array_pattern", "rest_pattern", "formal_parameters"):
            pending += reversed(node.named_children)
        elif kind.endswith(("_pattern", "_parameter")):
            field = node.child_by_field_name
            pending += filter(None, [field("pattern") or field("left") or field("value")])


def _in_block(source: Source, statements: list[Node], scope: _Scope) -> Iterator[Definition]:
    found: list[Definition] = []
    for statement in statements:
        if statement.type not in ("import_statement", "comment"):
            found += _in_statement(source, statement, scope)
    # Overloads are one function, which the last of them implements.
    for one, following in zip(found, [*found[1:], None], strict=False):
        is_overload = (
            following is not None
            and one.name == following.name
            and one.kind is following.kind is Kind.FUNCTION
        )
        if not is_overload:
            yield one


def _in_statement(source: Source, statement: Node, scope: _Scope) -> Iterator[Definition]:
    node: Node | None = statement
    is_export = statement.type == "export_statement"
    if is_export:
        if value := statement.child_by_field_name("value"):
            yield from _exported_value(source, statement, statement.child(1), value, scope)
        node = statement.child_by_field_name("declaration")
    if node and node.type in ("ambient_declaration", "expression_statement"):
        is_export |= node.type == "ambient_declaration" and source.dialect == "d.ts"
        node = node.named_child(0) if node.named_child_count else None
    if node is None:
        return
    if kind := _NAMED.get(node.type):
        if name := node.child_by_field_name("name"):
            yield from _define(source, name, kind, statement, node, scope, is_export)
    elif node.type in ("lexical_declaration", "variable_declaration"):
        yield from _variables(source, statement, node, scope, is_export)
    elif node.type == "assignment_expression":
        yield from _common_js(source, node, scope)


def _define(
    source: Source, name: Node, kind: Kind, extent: Node, node: Node, scope: _Scope, is_export: bool
) -> Iterator[Definition]:
    text = source.text(name).strip("\"'")
    exported = scope.is_visible and (is_export or scope.is_ambient or text in scope.exports)
    first_row, last_row = extent.start_point[0] + 1, extent.end_point[0] + 1
    one = Definition(text, kind, source.span(name), first_row, last_row, scope.name, exported)
    yield one
    if kind is Kind.CLASS and (body := node.child_by_field_name("body")):
        yield from _methods(source, body, one)
    elif kind is Kind.MODULE and (body := node.child_by_field_name("body")):
        is_ambient = source.dialect == "d.ts" or source.text(extent).startswith(
            ("declare", "export declare")
        )
        inner = _Scope(one.qualified_name, set(), exported, scope.is_ambient or is_ambient)
        yield from _in_block(source, body.named_children, inner)


def _variables(
    source: Source, statement: Node, declaration: Node, scope: _Scope, is_export: bool
) -> Iterator[Definition]:
    is_constant = source.data.startswith(b"const", declaration.start_byte)
    declarators = declaration.named_children
    for declarator in declarators:
        pattern = declarator.child_by_field_name("name")
        value = _unwrapped(declarator.child_by_field_name("value")) or declarator
        is_import = source.data.startswith(b"require(", value.start_byte) and not is_export
        if pattern is None or is_import:
            continue
        kind = _VALUES.get(value.type, Kind.CONSTANT if is_constant else Kind.VARIABLE)
        extent = statement if len(declarators) == 1 else declarator
        for name in bound_names(pattern):
            yield from _define(source, name, kind, extent, value, scope, is_export)


def _common_js(source: Source, assignment: Node, scope: _Scope) -> Iterator[Definition]:
    """`exports.x = ...`, `module.exports = ...` and `X.prototype.y = function`."""
    target, value = assignment.child_by_field_name("left"), assignment.child_by_field_name("right")
    if target is None or value is None or not (name := target.child_by_field_name("property")):
        return
    owner = source.field(target, "object")
    if source.text(target) == "module.exports":
        yield from _exported_value(source, assignment, name, value, scope)
    elif owner in _EXPORTS and value.type != "identifier":
        kind = _VALUES.get(value.type, Kind.CONSTANT)
        yield from _define(source, name, kind, assignment, value, scope, True)
    elif owner.endswith(".prototype") and _VALUES.get(value.type) is Kind.FUNCTION:
        owner = owner.removesuffix(".prototype")
        if owner.replace("$", "_").isidentifier():
            inner = _Scope(owner, set(), owner in scope.exports)
            yield from _define(source, name, Kind.METHOD, assignment, value, inner, True)


def _exported_value(
    source: Source, statement: Node, keyword: Node | None, value: Node, scope: _Scope
) -> Iterator[Definition]:
    """A nameless function or class is known by the word that exports it: `default`, `exports`."""
    if value.type == "object":
        for member in value.named_children:
            function = member.child_by_field_name("value") or member
            name = member.child_by_field_name("key") or member.child_by_field_name("name")
            kind = Kind.FUNCTION if member.type in _METHODS else _VALUES.get(function.type)
            if kind and name and name.type == "property_identifier":
                yield from _define(source, name, kind, member, function, scope, True)
    elif (kind := _VALUES.get(value.type)) and (
        name := value.child_by_field_name("name") or keyword
    ):
        yield from _define(source, name, kind, statement, value, scope, True)


def _methods(source: Source, body: Node, owner: Definition) -> Iterator[Definition]:
    parent = owner.qualified_name
    members = body.named_children
    implemented = {source.field(one, "name") for one in members if one.type == "method_definition"}
    for member in members:
        if member.type not in _METHODS:
            value = member.child_by_field_name("value")
            if value is None or _VALUES.get(value.type) is not Kind.FUNCTION:
                continue
        name = member.child_by_field_name("name")
        if name is None or not name.type.endswith("property_identifier"):
            continue
        text = source.text(name)
        if member.type == "method_signature" and text in implemented:
            continue
        is_private = (
            text[:1] == "#" or b"private " in source.data[member.start_byte : name.start_byte]
        )
        rows = member.start_point[0] + 1, member.end_point[0] + 1
        exported = owner.exported and not is_private
        yield Definition(text, Kind.METHOD, source.span(name), *rows, parent, exported)


def _exported_names(source: Source, statements: list[Node]) -> Iterator[str]:
    for clause in source.nodes("export_clause"):
        statement = source.enclosing(clause, "export_statement")
        if statement and not statement.child_by_field_name("source"):
            yield from (source.field(one, "name") for one in clause.named_children)
    for statement in statements:
        start = statement.start_byte
        if source.data.startswith((b"export default", b"export ="), start):
            yield from _names_in(source, statement.named_children[-1:])
        elif source.data.startswith((b"exports", b"module.exports"), start):
            yield from _names_in(source, statement.named_children[:1])


def _names_in(source: Source, values: list[Node]) -> Iterator[str]:
    """The local names that an exported value hands out: `a`, `{ a, b: c }`, `memo(A)`."""
    while values:
        value = values.pop()
        if value.type in ("identifier", "shorthand_property_identifier"):
            yield source.text(value)
        elif value.type in ("object", "arguments", *_WRAPPERS):
            values += value.named_children
        elif value.type in ("pair", "assignment_expression", "call_expression"):
            values += value.named_children[-1:]


def _unwrapped(value: Node | None) -> Node | None:
    while value is not None and value.type in _WRAPPERS and value.named_child_count:
        value = value.named_child(0)
    return value
