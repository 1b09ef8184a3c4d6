"""A handler that does nothing, in the same words for every grammar."""

from collections.abc import Sequence
from typing import NamedTuple

from vglint.api import Node, Source

from ..._nodes import code_in


class Handler(NamedTuple):
    head: Node
    """Where the finding goes."""
    label: str
    help: str
    comments: Sequence[Node]
    attempt: Node | None = None
    """The whole `try` statement, in languages that have one."""


def is_empty(block: Node | None) -> bool:
    return block is not None and not block.has_error and not code_in(block)


def comments_of(source: Source, handler: Node, *kinds: str) -> list[Node]:
    """The comments in a handler, and the one that ends its last line."""
    line_end = source.data.find(b"\n", handler.end_byte, handler.end_byte + 300)
    trailing = source.node_at(line_end - 1, *kinds) if line_end > 0 else None
    return [*source.within(handler, *kinds), *([trailing] if trailing else [])]
