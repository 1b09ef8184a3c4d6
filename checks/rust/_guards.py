"""How long the guard of a lock lives, by Rust's drop scopes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vglint.api import Node, Source
from vglint.languages.rust.tokens import leaf_at

_WRAPPERS = ("await_expression", "try_expression", "parenthesized_expression")
_PASSES_GUARD_ON = re.compile(
    r"unwrap(?:_or_else)?|expect|map_err|ok(?:_or|_or_else)?|(?:with_)?context"
)
_TAKES_GUARD = re.compile(r"map|map_or\w*|and_then|is_\w+_and|into_\w+|unlock\w*|downgrade\w*")
_PLACES = ("unary_expression", "field_expression", "index_expression", "parenthesized_expression")
_ASSIGNMENTS = ("assignment_expression", "compound_assignment_expr")
# A temporary is dropped by the end of the child of one of these that it is in.
_TEMPORARY_SCOPES = (
    "block",
    "expression_statement",
    "let_declaration",
    "let_chain",
    "if_expression",
    "while_expression",
    "match_arm",
    "match_pattern",
    "closure_expression",
)
# A parent is found from the root, so climbing a long chain of calls would be cubic.
_MOST_LEVELS = 40
_BINDING = re.compile(r"(?:mut )?(\w+)|(?:Ok|Some)\((?:mut )?(\w+)\)")
_BORROWED = re.compile(rb"(?:[*&.]|&mut|\blet(?: mut)?)\s*\Z")
_ACCESSED = re.compile(rb"\s*(?:\[|\.(?!unlock|into_(?!iter)|downgrade|unwrap\(|expect\()|:|=[^=])")
_LEAVES = re.compile(r"(?:return|continue|break)\b|(?:\w+::)?(?:panic|bail|unreachable)!")


class Hold(NamedTuple):
    """A stretch of bytes in which a guard is alive."""

    start: int
    end: int
    variable: str = ""
    before_2024: bool = False
    """Only in earlier editions, where an `if let` keeps its temporaries through the `else`."""


def holds(source: Source, call: Node) -> Iterator[Hold]:
    guard = _whole_guard(source, call)
    holder = guard.parent
    if holder is None:
        return
    if holder.type == "let_declaration":
        yield from _bound(source, holder, _rest_of_block(holder))
    elif holder.type == "let_condition":
        yield from _bound(source, holder, _guarded_body(holder))
    elif holder.type == "match_expression":
        for arm in _arms(holder):
            yield from _bound(source, arm, (arm.start_byte, arm.end_byte))
    elif holder.type == "field_expression" and _TAKES_GUARD.fullmatch(
        source.field(holder, "field")
    ):
        return
    elif holder.type in ("tuple_expression", "arguments"):
        yield Hold(guard.end_byte, holder.end_byte)
    elif declaration := _extending_let(guard):
        yield Hold(*_rest_of_block(declaration))
    elif holder.type not in _ASSIGNMENTS:
        yield from _temporary(source, guard)


def is_released(source: Source, hold: Hold, later: Node) -> bool:
    """Whether the guard's variable may have been dropped or moved on the way to a later node."""
    if not hold.variable:
        return False
    mentions = re.compile(rb"\b%b\b" % hold.variable.encode())
    return any(
        _is_move(source, mention) and _leads_to(source, mention.start(), later)
        for mention in mentions.finditer(source.data, hold.start, later.start_byte)
    )


def _whole_guard(source: Source, guard: Node) -> Node:
    """The largest expression around a lock's call whose value is still its guard."""
    while outer := guard.parent:
        if outer.type == "field_expression":
            if not _PASSES_GUARD_ON.fullmatch(source.field(outer, "field")):
                break
            outer = outer.parent or outer
        elif outer.type not in _WRAPPERS and not _yields_guard(source, outer):
            break
        guard = outer
    return guard


def _yields_guard(source: Source, node: Node) -> bool:
    """`match lock { Ok(guard) => guard, .. }`."""
    return node.type == "match_expression" and any(
        _variable(source, arm) == source.field(arm, "value") for arm in _arms(node)
    )


def _arms(match: Node) -> list[Node]:
    body = match.child_by_field_name("body")
    return [arm for arm in body.named_children if arm.type == "match_arm"] if body else []


def _variable(source: Source, binder: Node) -> str:
    pattern = _BINDING.fullmatch(source.field(binder, "pattern"))
    name = (pattern[1] or pattern[2]) if pattern else ""
    return "" if name in ("_", "None") else name


def _bound(source: Source, binder: Node, extent: tuple[int, int]) -> Iterator[Hold]:
    if variable := _variable(source, binder):
        value = binder.child_by_field_name("value") if binder.type == "match_arm" else None
        yield Hold(value.start_byte if value else extent[0], extent[1], variable)


def _rest_of_block(statement: Node) -> tuple[int, int]:
    block = statement.parent
    return statement.end_byte, (block if block and block.type == "block" else statement).end_byte


def _conditional(condition: Node) -> Node:
    owner = condition.parent or condition
    return (owner.parent or owner) if owner.type == "let_chain" else owner


def _guarded_body(condition: Node) -> tuple[int, int]:
    field = _conditional(condition).child_by_field_name
    return condition.end_byte, (field("consequence") or field("body") or condition).end_byte


def _extending_let(guard: Node) -> Node | None:
    """`let x = &mut *guard` keeps the guard for as long as `x`."""
    outer = guard.parent
    while outer and outer.type in _PLACES:
        outer = outer.parent
    if outer is None or outer.type != "reference_expression":
        return None
    return outer.parent if outer.parent and outer.parent.type == "let_declaration" else None


def _temporary(source: Source, node: Node) -> Iterator[Hold]:
    start = node.end_byte
    for _ in range(_MOST_LEVELS):
        if (outer := node.parent) is None or outer.is_error:
            break
        if outer.type == "let_condition":
            _, end = _guarded_body(outer)
            yield Hold(start, end)
            yield Hold(end, _conditional(outer).end_byte, before_2024=True)
            return
        if outer.type in _ASSIGNMENTS:
            if node == outer.child_by_field_name("left"):
                break  # The right side has run already.
            yield Hold(outer.start_byte, node.start_byte)
        if outer.type in _TEMPORARY_SCOPES or source.field(outer, "operator") in ("&&", "||"):
            break
        node = outer
    yield Hold(start, node.end_byte)


def _is_move(source: Source, mention: re.Match[bytes]) -> bool:
    start, end = mention.span()
    if leaf_at(source, start).type != "identifier" or _ACCESSED.match(source.data, end):
        return False
    if source.node_at(start, "token_tree"):
        return source.data.endswith(b"drop(", 0, start)
    return not _BORROWED.search(source.data, max(0, start - 20), start)


def _leads_to(source: Source, offset: int, later: Node) -> bool:
    """False if the block at an offset is an early exit that never reaches the later node."""
    block = source.node_at(offset, "block")
    if block is None or block.end_byte > later.start_byte:
        return True
    last = [child for child in block.named_children if not child.is_extra][-1]
    return not _LEAVES.match(source.text(last))
