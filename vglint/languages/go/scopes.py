"""Go's local names, and the bytes in which each holds."""

import re
from typing import NamedTuple

from tree_sitter import Node

from vglint.languages.go.definitions import top_level
from vglint.model.memo import once
from vglint.semantic.scopes import Scopes
from vglint.syntax.source import Source

_SIGNATURES = (
    "function_declaration",
    "method_declaration",
    "func_literal",
    "function_type",
    "method_elem",
)
BLOCKS = (
    "block",
    "if_statement",
    "for_statement",
    "expression_switch_statement",
    "type_switch_statement",
    "expression_case",
    "type_case",
    "communication_case",
    "default_case",
)
PARAMETERS = ("parameter_declaration", "variadic_parameter_declaration")
_GENERICS = ("function_declaration", "type_spec", "type_alias")


class Site(NamedTuple):
    node: Node
    """For a type switch's variable, the case."""
    position: int = 0
    """Among the names that are declared together."""


@once
def scopes(source: Source) -> Scopes[Site]:
    found: Scopes[Site] = Scopes()

    def bind(names: list[Node], start: int, end: int, node: Node) -> None:
        for position, name in enumerate(listed(names)):
            found.bind(source.text(name), start, end, Site(node, position))

    for node in source.nodes(*PARAMETERS):
        function = source.enclosing(node, *_SIGNATURES)
        if body := function and function.child_by_field_name("body"):
            bind(node.children_by_field_name("name"), *body.byte_range, node)
    for node in source.nodes("type_parameter_declaration"):
        if owner := source.enclosing(node, *_GENERICS):
            bind(node.children_by_field_name("name"), *owner.byte_range, node)
    for node in source.nodes("var_spec", "const_spec", "type_spec", "type_alias"):
        if block := source.enclosing(node, *BLOCKS):
            start = node.start_byte if node.type == "type_spec" else node.end_byte
            bind(node.children_by_field_name("name"), start, block.end_byte, node)
    for node in source.nodes("short_var_declaration", "range_clause", "receive_statement"):
        left = node.child_by_field_name("left")
        if left and _declares(node) and (block := source.enclosing(node, *BLOCKS)):
            bind(left.named_children, node.end_byte, block.end_byte, node)
    _bind_implied(source, found)
    return found


def _bind_implied(source: Source, found: Scopes[Site]) -> None:
    """A receiver's type parameters, and the variable of a type switch in each of its cases."""
    for method in source.nodes("method_declaration"):
        for name in type_parameters(source, method):
            found.bind(name, *method.byte_range, Site(method))
    for node in source.nodes("type_switch_statement"):
        for case in node.named_children if (alias := source.field(node, "alias")) else ():
            if case.type in ("type_case", "default_case"):
                found.bind(alias, *case.byte_range, Site(case))


def type_parameters(source: Source, node: Node) -> list[str]:
    if node.type == "method_declaration":
        inside = source.field(node, "receiver").partition("[")[2]
        return re.findall(r"\w+", inside) if inside else []
    listing = node.child_by_field_name("type_parameters")
    parts = listing.named_children if listing else []
    return [
        source.text(name) for one in parts for name in listed(one.children_by_field_name("name"))
    ]


def _declares(node: Node) -> bool:
    return node.type == "short_var_declaration" or any(one.type == ":=" for one in node.children)


def listed(nodes: list[Node]) -> list[Node]:
    """Without the commas and comments between them."""
    return nodes if len(nodes) < 2 else [n for n in nodes if n.is_named and not n.is_extra]


def declarers(source: Source, name: Node) -> list[Node]:
    word = source.text(name)
    if binding := scopes(source).binding(word, name.start_byte):
        return [binding.site.node]
    return [one for one in top_level(source) if source.field(one, "name") == word]
