"""The names that an assignment, a loop, a parameter list or a pattern binds."""

from collections.abc import Iterator

from tree_sitter import Node

_NOT_BINDING = ("attribute", "subscript", "type", "string")


def bound_by(target: Node | None) -> Iterator[Node]:
    """In a `case` pattern, the names of classes and keywords are taken for bindings too."""
    pending = [target] if target else []
    while pending:
        node = pending.pop()
        kind = node.type
        if kind == "identifier":
            yield node
        elif kind in ("default_parameter", "typed_default_parameter"):
            pending += node.children_by_field_name("name")
        elif kind not in _NOT_BINDING and (kind != "dotted_name" or node.named_child_count == 1):
            pending += node.named_children
