"""The items of a body, each with what its attributes do to it."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from vglint.languages.rust.resolution.expansions import read_attributes
from vglint.syntax.source import Source


class Attributes(NamedTuple):
    derives: tuple[str, ...] = ()
    is_rewritten: bool = False
    """By an attribute macro."""
    is_conditional: bool = False


def attributed(source: Source, body: Node | None) -> Iterator[tuple[Node, Attributes]]:
    run = b""
    for node in body.named_children if body else ():
        if node.type == "attribute_item":
            run += source.data[node.start_byte : node.end_byte]
        elif not node.is_extra:
            yield node, _read(run)
            run = b""


@lru_cache(maxsize=1024)
def _read(run: bytes) -> Attributes:
    derives, macros = read_attributes(run)
    return Attributes((*sorted(derives),), bool(macros), b"cfg" in run)
