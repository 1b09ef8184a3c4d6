"""The names that a file declares in its package."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from vglint.model.memo import once
from vglint.model.outline import Definition, Kind
from vglint.syntax.source import Source

_RECEIVER_TYPE = re.compile(r"(\w+)\s*(?:\[[^\]]*\])?[\s,)]*$")
_KINDS = {
    "function_declaration": Kind.FUNCTION,
    "method_declaration": Kind.METHOD,
    "const_spec": Kind.CONSTANT,
    "var_spec": Kind.VARIABLE,
    "type_alias": Kind.ALIAS,
    "type_spec": Kind.ALIAS,
}
_KINDS_OF_TYPE = {"struct_type": Kind.CLASS, "interface_type": Kind.INTERFACE}
_GROUPS = {"const_declaration", "var_declaration", "var_spec_list", "type_declaration", "ERROR"}


def definitions(source: Source) -> Iterator[Definition]:
    for node in top_level(source):
        yield from _declared_by(source, node)


@once
def top_level(source: Source) -> list[Node]:
    """The functions, methods and specs that lie outside any function."""
    found = []
    pending = source.root.named_children[::-1]
    while pending:
        node = pending.pop()
        if node.type in _KINDS:
            found.append(node)
        elif node.type in _GROUPS:
            pending += node.named_children[::-1]
    return found


def receiver_type(source: Source, method: Node) -> str:
    """The name of a method's type, without its star or type parameters."""
    match = _RECEIVER_TYPE.search(source.field(method, "receiver"))
    return match[1] if match else ""


def _declared_by(source: Source, node: Node) -> Iterator[Definition]:
    kind = _KINDS[node.type]
    if node.type == "type_spec" and (shape := node.child_by_field_name("type")):
        kind = _KINDS_OF_TYPE.get(shape.type, kind)
    parent = receiver_type(source, node) if kind is Kind.METHOD else ""
    first_row, last_row = node.start_point[0] + 1, node.end_point[0] + 1
    for name_node in node.children_by_field_name("name"):
        name = source.text(name_node)
        if name not in ("", "_", ","):
            span = source.span(name_node)
            yield Definition(name, kind, span, first_row, last_row, parent, name[0].isupper())
