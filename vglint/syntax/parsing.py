"""Parsing under a deadline, and the one walk over the tree."""

import time
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import NamedTuple, cast

import tree_sitter
from tree_sitter import Node

from vglint.syntax.details import DETAILS, HOLDS_ONLY_DETAILS
from vglint.syntax.dialects import DIALECTS, Dialect

# A node's parent is found from the root, so unbounded depth would make rules quadratic.
MAX_DEPTH = 1000
TIMED_OUT = "parsing it took too long"
_CHUNK = 16384


class ParseTimeoutError(Exception):
    """The parser ran past its deadline."""


@cache
def load_grammar(name: str) -> tree_sitter.Language:
    from tree_sitter_language_pack import SupportedLanguage, get_language

    return get_language(cast("SupportedLanguage", name))


@cache
def _parser(grammar: str) -> tree_sitter.Parser:
    return tree_sitter.Parser(load_grammar(grammar))


def parse(
    data: bytes, dialect: Dialect, seconds: float, backport: Callable[[bytes], bytes]
) -> Node:
    """The root of the best tree that the grammar can give."""
    if dialect.grammar is None:
        raise TypeError(f"{dialect.name} files have no tree")
    deadline = time.thread_time() + seconds
    root = parse_until(data, dialect.grammar, deadline)
    if root.has_error and (older := backport(data)) != data:
        return parse_until(older, dialect.grammar, deadline)
    return root


def parse_until(data: bytes, grammar: str, deadline: float) -> Node:
    """`deadline` is in CPU time, so that a busy machine does not change what is read."""
    parser = _parser(grammar)
    parser.reset()  # An interrupted parse would otherwise be resumed.
    # Ending the input is what stops the parser: it reads no further than the chunk at hand.
    expired = False

    def read(offset: int, _point: object) -> bytes:
        nonlocal expired
        expired = expired or time.thread_time() > deadline
        return b"" if expired else data[offset : offset + _CHUNK]

    tree = parser.parse(read)
    if expired:
        raise ParseTimeoutError
    return tree.root_node


class Walk(NamedTuple):
    kinds: frozenset[int]
    by_kind: dict[int, list[Node]]
    """The nodes of each of those kinds, in source order with outer ones first."""
    too_deep: list[Node]
    """The nodes at which the walk stopped descending."""


def walk(root: Node, dialect: Dialect, kinds: frozenset[int]) -> Walk:
    by_kind: dict[int, list[Node]] = defaultdict(list)
    too_deep = []
    branches, too_small = _branches(dialect, kinds.isdisjoint(detail_kind_ids(dialect)))
    cursor, depth = root.walk(), 0
    down, across, up = cursor.goto_first_child, cursor.goto_next_sibling, cursor.goto_parent
    while True:
        node: Node = cursor.node  # type: ignore[assignment]  # A cursor is always on a node.
        kind = node.kind_id
        if kind in kinds:
            by_kind[kind].append(node)
        if kind in branches and (kind not in too_small or node.descendant_count > too_small[kind]):
            if depth == MAX_DEPTH:
                too_deep.append(node)
            elif down():
                depth += 1
                continue
        while not across():
            if not up():
                return Walk(kinds, by_kind, too_deep)
            depth -= 1


@cache
def _branches(dialect: Dialect, skips_details: bool) -> tuple[frozenset[int], dict[int, int]]:
    """The kinds to descend into, and for some the size of subtree that is too small to enter."""
    if not skips_details:
        return named_kind_ids(dialect), {}
    too_small = {
        kind_id: size
        for kind, size in HOLDS_ONLY_DETAILS[dialect.language].items()
        for kind_id in kind_ids(dialect, (kind,))
    }
    return named_kind_ids(dialect) - detail_kind_ids(dialect), too_small


@cache
def detail_kind_ids(dialect: Dialect) -> frozenset[int]:
    return frozenset(kind_ids(dialect, tuple(DETAILS[dialect.language].split())))


@cache
def named_kind_ids(dialect: Dialect) -> frozenset[int]:
    grammar = load_grammar(dialect.grammar or "")
    kinds = filter(grammar.node_kind_is_named, range(grammar.node_kind_count))
    return frozenset((*kinds, *kind_ids(dialect, ("ERROR",))))


@cache
def kind_ids(dialect: Dialect, kinds: tuple[str, ...]) -> tuple[int, ...]:
    """The grammar's numbers for kinds of node. A kind that the language lacks is a typo."""
    ids = []
    for kind in kinds:
        if (found := _kind_id(dialect, kind)) is not None:
            ids.append(found)
        elif not any(
            _kind_id(other, kind)
            for other in DIALECTS.values()
            if other.language == dialect.language
        ):
            raise LookupError(f"{dialect.language} has no node of kind {kind!r}")
    return tuple(ids)


def _kind_id(dialect: Dialect, kind: str) -> int | None:
    return load_grammar(dialect.grammar).id_for_node_kind(kind, True) if dialect.grammar else None
