"""Macro arguments and bodies, which the grammar leaves as plain tokens."""

from bisect import bisect_left
from collections.abc import Iterator

from tree_sitter import Node

from vglint.model.memo import once
from vglint.syntax.source import Source

TOKEN_GROUPS = ("token_tree", "token_repetition")


def leaf_at(source: Source, offset: int) -> Node:
    """The smallest node at a byte offset: for text in a comment or string, that."""
    return source.root.descendant_for_byte_range(offset, offset + 1) or source.root


def group_at(source: Source, offset: int) -> Node:
    """The arguments, or the group of tokens, whose opening bracket is at a byte offset."""
    return source.root.descendant_for_byte_range(offset, offset + 2) or source.root


def after(source: Source, parent: Node, offset: int) -> Iterator[Node]:
    """The children that start at or after an offset, without comments."""
    children, starts = _children(source, parent)
    for at in range(bisect_left(starts, offset), len(children)):
        if not children[at].is_extra:
            yield children[at]


def before(source: Source, parent: Node, offset: int) -> Iterator[Node]:
    """The children that start before an offset, nearest first, without comments."""
    children, starts = _children(source, parent)
    for at in reversed(range(bisect_left(starts, offset))):
        if not children[at].is_extra:
            yield children[at]


def is_group(source: Source, node: Node | None, bracket: bytes | tuple[bytes, ...]) -> bool:
    """Whether a token is a group that opens with this bracket."""
    return (
        node is not None
        and node.type == "token_tree"
        and source.data.startswith(bracket, node.start_byte)
    )


@once
def _children(source: Source, parent: Node) -> tuple[list[Node], list[int]]:
    children = parent.children
    return children, [child.start_byte for child in children]
