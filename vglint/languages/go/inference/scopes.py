"""Which local declaration a name refers to."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from tree_sitter import Node

from vglint.model.memo import once
from vglint.syntax.source import Source

_SIGNATURES = (
    "function_declaration",
    "method_declaration",
    "func_literal",
    "function_type",
    "method_elem",
)
_BLOCKS = (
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
_NAMED = (
    *PARAMETERS,
    "var_spec",
    "const_spec",
    "type_spec",
    "type_alias",
    "type_parameter_declaration",
)
_ASSIGNING = ("short_var_declaration", "range_clause", "receive_statement")
_START = attrgetter("start")


class Binding(NamedTuple):
    start: int
    end: int
    """The bytes in which the name has this meaning."""
    declaration: Node
    """For a type switch's variable, the case."""
    position: int
    """Among the names that are declared together."""


class Scopes:
    """Extents are worked out only for the names that are asked about."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._declared: dict[str, list[tuple[Node, int]]] = defaultdict(list)
        self._nestings: dict[str, tuple[list[Binding], list[int]]] = {}
        text, declared = source.text, self._declared
        for node in chain.from_iterable(map(source.nodes, _NAMED)):
            for position, name in enumerate(listed(node.children_by_field_name("name"))):
                declared[text(name)].append((node, position))
        for node in chain.from_iterable(map(source.nodes, _ASSIGNING)):
            if left := node.child_by_field_name("left"):
                for position, name in enumerate(listed(left.named_children)):
                    declared[text(name)].append((node, position))
        for node in source.nodes("type_switch_statement"):
            declared[source.field(node, "alias")].append((node, 0))

    def declares(self, name: str) -> bool:
        """Whether the name may be a local one anywhere in the file."""
        return name in self._declared

    def binding(self, name: str, offset: int) -> Binding | None:
        """None if the name is not a local one there."""
        if name not in self._declared:
            return None
        if name not in self._nestings:
            self._nestings[name] = self._nest(name)
        bindings, outer = self._nestings[name]
        at = bisect_right(bindings, offset, key=_START) - 1
        while at >= 0 and bindings[at].end <= offset:
            at = outer[at]
        return bindings[at] if at >= 0 else None

    def _nest(self, name: str) -> tuple[list[Binding], list[int]]:
        """A name's bindings in order, and for each the nearest earlier one that outlasts it."""
        bindings = [
            Binding(start, end, declaration, position)
            for node, position in self._declared[name]
            for start, end, declaration in self._extents(node)
        ]
        bindings.sort(key=_START)
        outer: list[int] = []
        for at, binding in enumerate(bindings):
            around = at - 1
            while around >= 0 and bindings[around].end <= binding.end:
                around = outer[around]
            outer.append(around)
        return bindings, outer

    def _extents(self, node: Node) -> Iterator[tuple[int, int, Node]]:
        source, kind = self._source, node.type
        if kind in PARAMETERS:
            function = source.enclosing(node, *_SIGNATURES)
            if body := function and function.child_by_field_name("body"):
                yield body.start_byte, body.end_byte, node
        elif kind == "type_parameter_declaration":
            if owner := source.enclosing(node, "function_declaration", "type_spec", "type_alias"):
                yield node.start_byte, owner.end_byte, node
        elif kind == "type_switch_statement":
            for case in node.named_children:
                if case.type in ("type_case", "default_case"):
                    yield case.start_byte, case.end_byte, case
        elif _declares(node) and (block := source.enclosing(node, *_BLOCKS)):
            yield node.end_byte, block.end_byte, node


def _declares(node: Node) -> bool:
    return node.type in _NAMED or any(child.type == ":=" for child in node.children)


@once
def scopes(source: Source) -> Scopes:
    return Scopes(source)


def listed(nodes: list[Node]) -> list[Node]:
    """Without the commas and comments between them."""
    return nodes if len(nodes) < 2 else [n for n in nodes if n.is_named and not n.is_extra]
