"""Small questions about nodes, in any grammar."""

from vglint.api import Node


def code_in(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra] if node else []


def holds(outer: Node | None, inner: Node) -> bool:
    if outer is None:
        return False
    return outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte
