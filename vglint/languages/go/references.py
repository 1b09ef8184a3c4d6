"""What a Go file refers to."""

from collections.abc import Iterator

from tree_sitter import Node

from vglint.languages.go.declarations import declarations, key_of
from vglint.languages.go.definitions import top_level
from vglint.languages.go.lowering import Lowering, lowering_of
from vglint.languages.go.scopes import PARAMETERS, listed, scopes
from vglint.languages.go.universe import UNIVERSE
from vglint.semantic.references import Arguments, Redefinition, References, ReferenceTable
from vglint.semantic.terms import UNKNOWN, Op, Term, apply, instance
from vglint.syntax.dialects import GO
from vglint.syntax.facts import fact
from vglint.syntax.source import Source

_PREDECLARED = frozenset(UNIVERSE.exports())
_DECLARING = (*PARAMETERS, "var_spec", "const_spec", "type_alias", "method_elem")
_ASSIGNING = ("short_var_declaration", "range_clause", "receive_statement")


@fact(GO, is_deferred=True, is_bulky=True)
def references(source: Source) -> References:
    if source.root.has_error:
        return References()
    table, lowering = ReferenceTable(), lowering_of(source)
    _add_names(table, source)
    for node in source.nodes("selector_expression"):
        if field := node.child_by_field_name("field"):
            table.member(lowering.term(node.child(0)), source.text(field), field.start_byte)
    for node in source.nodes("call_expression"):
        function = node.child(0) or node
        callee = lowering.term(function)
        if callee is not UNKNOWN and not (callee.op is Op.NAME and callee.name in _PREDECLARED):
            table.call(callee, _arguments(node, function.child_by_field_name("field") or function))
    for node in source.nodes("composite_literal"):
        shape = node.child_by_field_name("type") or node
        name = shape.child_by_field_name("name") or shape
        _add_literal(table, lowering, instance(lowering.term(shape)), node.children[-1], name)
    table.redefinitions += _redefinitions(source)
    return table.finished()


def _add_names(table: ReferenceTable, source: Source) -> None:
    data, binding = source.data, scopes(source).binding
    known = _PREDECLARED.union(declarations(source).by_key)
    # A key may be a field's name, which only the literal's type can tell.
    skipped = {node.start_byte for node in source.nodes("keyed_element")}
    for node in source.nodes("identifier", "type_identifier", "qualified_type"):
        start, end = node.byte_range
        if data[start - 1] == ord(".") and data[start - 2] != ord("."):
            continue
        name = data[start:end].partition(b".")[0].decode()
        if name in known or binding(name, start) or start in skipped:
            continue
        # Only a name that is bound somewhere in the file can be the one that a declaration binds.
        is_seen = name in table.names and name not in scopes(source).bindings
        if (is_seen and data[end : end + 1] in b".(") or not _is_declared_here(node):
            table.name(name, start)


def _is_declared_here(name: Node) -> bool:
    parent = name.parent or name
    if parent.type in _DECLARING:
        return name in parent.children_by_field_name("name")
    if parent.type == "qualified_type":
        return True
    outer = (parent.parent or parent) if parent.type == "expression_list" else parent
    if outer.type == "type_switch_statement":
        return outer.child_by_field_name("alias") == parent
    is_left = outer.type in _ASSIGNING and outer.child_by_field_name("left") == parent
    return is_left and any(child.type == ":=" for child in outer.children)


def _arguments(call: Node, name: Node) -> Arguments:
    given = [one for one in call.children[-1].named_children if not one.is_extra]
    last = given[-1].type if given else ""
    # `f(g())` passes all of g's results.
    spreads = last == "variadic_argument" or (last == "call_expression" and len(given) == 1)
    return Arguments(name.start_byte, len(given) - spreads, has_spread=spreads)


def _add_literal(
    table: ReferenceTable, lowering: Lowering, made: Term, body: Node, name: Node
) -> None:
    """An element of a slice or a map may leave its type out."""
    if made is UNKNOWN:
        return
    elements = [one for one in body.named_children if not one.is_extra]
    keys = [lowering.source.text(one.child(0)) for one in elements if one.type == "keyed_element"]
    if elements and all(map(str.isidentifier, keys)):
        arguments = Arguments(name.start_byte, len(elements) - len(keys), (*keys,), is_literal=True)
        table.call(made, arguments)
    for element in elements:
        value = (element.children[-1] if element.type == "keyed_element" else element).child(0)
        if value and value.type == "literal_value":
            _add_literal(table, lowering, apply(Op.INDEX, made), value, value)


def _redefinitions(source: Source) -> Iterator[Redefinition]:
    groups = [
        [(key_of(source, node, name), name) for node in top_level(source) for name in _names(node)]
    ]
    for body in source.nodes("field_declaration_list"):
        names = (name for field in body.named_children for name in _names(field))
        groups.append([(source.text(name), name) for name in names])
    for group in groups:
        seen: dict[str, Node] = {}
        for key, name in group:
            if (first := seen.setdefault(key, name)) is not name and source.text(name) not in (
                "_",
                "init",
            ):
                yield Redefinition(key, name.start_byte, first.start_byte)


def _names(declaration: Node) -> list[Node]:
    return listed(declaration.children_by_field_name("name"))
