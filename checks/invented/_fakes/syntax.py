"""Questions about a tree that have the same answer in every grammar."""

import re
from collections.abc import Iterator

from vglint.api import Node, Source, once

from ..._nodes import code_in
from . import kinds

_LONGEST_NAME = 200


def ancestors(source: Source, node: Node) -> list[Node]:
    """Innermost first, in one descent from the root."""
    path = []
    at: Node | None = source.root
    while at is not None and at != node:
        path.append(at)
        at = at.child_with_descendant(node)
    return path[::-1]


def leaf_at(source: Source, offset: int) -> Node:
    return source.root.named_descendant_for_byte_range(offset, offset + 1) or source.root


def starting_at(source: Source, offset: int) -> Node | None:
    """The largest statement or expression that starts at an offset."""
    leaf = leaf_at(source, offset)
    outermost_first = reversed([leaf, *ancestors(source, leaf)])
    starting = (node for node in outermost_first if node.start_byte == offset)
    return next((node for node in starting if node.type not in kinds.BLOCKS), None)


def short_text(source: Source, node: Node | None) -> str:
    if node is None:
        return ""
    end = min(node.end_byte, node.start_byte + _LONGEST_NAME)
    return source.data[node.start_byte : end].decode(errors="replace")


def function_around(source: Source, node: Node) -> Node | None:
    return source.enclosing(node, *kinds.FUNCTIONS_OF[source.language])


def label(node: Node) -> Node | None:
    """The target of a binding, or the key of a field."""
    for field in ("name", "left", "pattern", "key", "field"):
        if found := node.child_by_field_name(field):
            return found.named_children[0] if found.type == "expression_list" else found
    return None


def value(binding: Node) -> Node | None:
    found = binding.child_by_field_name("value") or binding.child_by_field_name("right")
    return code_in(found)[0] if found and found.type == "expression_list" else found


def callee(source: Source, call: Node) -> str:
    """The last two names of what is called: `res.json`, but `.json` for `res.status(1).json`."""
    function = call.child_by_field_name("function") or call.child_by_field_name("constructor")
    if function is None:
        return ""
    start = max(function.start_byte, function.end_byte - _LONGEST_NAME)
    text = source.data[start : function.end_byte].decode(errors="replace").replace("::", ".")
    match = re.search(r"(?<!\w)(?:\w*\.)?\w+$", text)
    return match[0] if match else ""


def condition(branch: Node) -> Node | None:
    if branch.type == "conditional_expression":
        return next(iter(code_in(branch)[1:]), None)
    return branch.child_by_field_name("condition")


@once
def _offsets_by_word(source: Source) -> dict[bytes, list[int]]:
    offsets: dict[bytes, list[int]] = {}
    for match in re.finditer(rb"\w+", source.data):
        offsets.setdefault(match[0], []).append(match.start())
    return offsets


def mentions(source: Source, name: str) -> Iterator[Node]:
    for offset in _offsets_by_word(source).get(name.encode(), ()):
        if (node := leaf_at(source, offset)).type in kinds.NAMES:
            yield node


@once
def declarations(source: Source, name: str) -> dict[Node | None, Node]:
    """The first binding or parameter with this name in each function; None is the whole file."""
    found: dict[Node | None, Node] = {}
    for node in mentions(source, name):
        holder = node.parent
        if holder is not None and holder.type == "expression_list":
            holder = holder.parent
        if holder is None:
            continue
        if "parameter" in holder.type or (holder.type in kinds.BINDINGS and label(holder) == node):
            found.setdefault(function_around(source, node), holder)
    return found


def declaration(source: Source, use: Node) -> Node | None:
    """The binding or parameter that a name refers to, if it is in this file."""
    declared = declarations(source, source.text(use))
    scope = function_around(source, use)
    while scope is not None and scope not in declared:
        scope = function_around(source, scope)
    return declared.get(scope)


def block_around(source: Source, node: Node) -> Node | None:
    return next((one for one in ancestors(source, node) if one.type in kinds.BLOCKS), None)
