"""Rust's variables and type parameters, and the bytes in which each holds."""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from vglint.model.memo import once
from vglint.semantic.scopes import Scopes
from vglint.syntax.source import Source

_CONDITIONED = ("if_expression", "while_expression", "match_arm")
_LOCAL_ITEMS = ("function_item", "const_item", "static_item", "function_signature_item")
_SAME_VALUE = ("mut_pattern", "ref_pattern", "reference_pattern", "match_pattern")
_HOLD_PATTERNS = ("tuple_pattern", "slice_pattern", "or_pattern", "captured_pattern")
_WRAPPERS = ("Some", "Ok")


class Site(NamedTuple):
    node: Node
    """The `let`, parameter, loop, arm or item."""
    depth: int | None = 0
    """How many `Some` or `Ok` the name is inside. None if it is another part of the value."""


class Bindings:
    def __init__(self, source: Source) -> None:
        self.scopes: Scopes[Site] = Scopes()
        self.declared: set[int] = set()
        """The offsets of the names that bind."""
        self._source = source
        self._bind_variables()
        self._bind_parameters()
        self._bind_items()

    def _bind(self, pattern: Node | None, node: Node, start: int, end: int) -> None:
        for name, depth in self._names(pattern, 0):
            self.declared.add(name.start_byte)
            self.scopes.bind(
                self._source.text(name).removeprefix("r#"), start, end, Site(node, depth)
            )

    def _names(self, pattern: Node | None, depth: int | None) -> Iterator[tuple[Node, int | None]]:
        pending = [(pattern, depth)]
        while pending:
            node, depth = pending.pop()
            if node is None:
                continue
            if (kind := node.type) in (
                "identifier",
                "shorthand_field_identifier",
                "type_identifier",
            ):
                yield node, depth
            elif kind in _SAME_VALUE:
                guard = node.child_by_field_name("condition")
                pending += ((one, depth) for one in node.named_children if one != guard)
            elif kind in ("tuple_struct_pattern", "struct_pattern"):
                is_wrapper = depth is not None and self._source.field(node, "type") in _WRAPPERS
                inner = (depth or 0) + 1 if is_wrapper else None
                pending += ((one, inner) for one in node.named_children[1:])
            elif kind == "field_pattern":
                pending.append((node.named_children[-1], None))
            elif kind in _HOLD_PATTERNS:
                pending += ((one, None) for one in node.named_children)

    def _bind_variables(self) -> None:
        source = self._source
        for node in source.nodes("let_declaration"):
            block = source.enclosing(node, "block") or node
            self._bind(node.child_by_field_name("pattern"), node, node.end_byte, block.end_byte)
        for node in source.nodes("let_condition"):
            owner = source.enclosing(node, *_CONDITIONED) or node
            end = (owner.child_by_field_name("consequence") or owner).end_byte
            self._bind(node.child_by_field_name("pattern"), node, node.end_byte, end)
        for node in source.nodes("for_expression"):
            body = node.child_by_field_name("body") or node
            self._bind(node.child_by_field_name("pattern"), node, *body.byte_range)
        for node in source.nodes("match_arm"):
            self._bind(node.child_by_field_name("pattern"), node, *node.byte_range)

    def _bind_parameters(self) -> None:
        for function in self._source.nodes("function_item", "closure_expression"):
            listing, body = map(function.child_by_field_name, ("parameters", "body"))
            for one in listing.named_children if listing and body else ():
                pattern = one.child_by_field_name("pattern") if one.type == "parameter" else one
                self._bind(pattern, one, *(body or one).byte_range)

    def _bind_items(self) -> None:
        source = self._source
        for listing in source.nodes("type_parameters"):
            owner = listing.parent or listing
            for one in listing.named_children:
                if one.type != "lifetime_parameter":
                    self._bind(one.child_by_field_name("name"), one, *owner.byte_range)
        for item in source.nodes(*_LOCAL_ITEMS):
            holder = source.enclosing(item, "block", "impl_item", "trait_item", "mod_item")
            if holder and holder.type == "block":
                self._bind(item.child_by_field_name("name"), item, *holder.byte_range)


@once
def bindings(source: Source) -> Bindings:
    return Bindings(source)


def declarers(source: Source, name: Node) -> list[Node]:
    word = source.text(name)
    if binding := bindings(source).scopes.binding(word, name.start_byte):
        return [binding.site.node]
    return [one for one in source.root.named_children if source.field(one, "name") == word]
