"""A function, in the same words for every grammar."""

from collections.abc import Callable
from typing import NamedTuple

from vglint.api import Node, Source


class Context(NamedTuple):
    """What surrounds a function, as far as it explains a missing body."""

    name: str
    """Empty for a callback."""
    owner: str = ""
    """The class or type whose method it is."""
    owner_node: Node | None = None
    """The class, in languages where a subclass can fill a method in."""
    is_declaration: bool = False
    """It has no body by design."""
    is_replaceable: bool = False
    """A default or a refusal, unless it admits to being unfinished."""
    is_conditional: bool = False
    """It is compiled only for some platforms or features."""


class Grammar(NamedTuple):
    function_kinds: tuple[str, ...]
    context: Callable[[Source, Node], Context]


def statements(function: Node) -> list[Node]:
    """The code in a function's body, which may be one expression."""
    body = function.child_by_field_name("body")
    if body is None:
        return []
    if body.type not in ("block", "statement_block"):
        return [body]
    children = body.named_children
    lists = [child for child in children if child.type == "statement_list"]
    return [
        child for child in (lists[0].named_children if lists else children) if not child.is_extra
    ]


def lines_above(source: Source, node: Node, openers: tuple[str, ...]) -> list[str]:
    """The unbroken run of lines above a node that start with one of `openers`."""
    row = node.start_point.row
    lines = []
    for line in reversed(source.lines[max(0, row - 20) : row]):
        if not line.lstrip().startswith(openers):
            break
        lines.append(line.strip())
    return lines[::-1]
