"""One file's text and tree. It has no path: what is learnt from it is cached by content."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property
from io import BytesIO
from itertools import accumulate, chain
from operator import attrgetter
from typing import Any, NamedTuple

from stringzilla import find
from tree_sitter import Node

from vglint.model.memo import once
from vglint.model.outline import Definition, Region, Suppression
from vglint.model.span import Span
from vglint.syntax.components import read_component
from vglint.syntax.dialects import COMPONENTS, DIALECTS, NOTEBOOK, UNKNOWN, Dialect
from vglint.syntax.embedded import Embedded
from vglint.syntax.notebooks import notebook_of
from vglint.syntax.parsing import Walk, detail_kind_ids, kind_ids, named_kind_ids, parse, walk

_WORD = re.compile(rb"#?[\w$\x80-\xff]+")
_START, _END = attrgetter("start_byte"), attrgetter("end_byte")
# Keeping every node costs a third more than keeping the kinds that rules have asked for so far.
_KINDS_ASKED: dict[Dialect, frozenset[int]] = {}


class LiteralSyntax(NamedTuple):
    """Kinds of node. A pair is the field that holds a name, then the one that holds its value."""

    strings: tuple[str, ...]
    calls: tuple[str, ...]
    variables: Mapping[str, tuple[str, str]]
    """Assignments, declarations, default parameters and keyword arguments."""
    fields: Mapping[str, tuple[str, str]]
    """Entries of a map, object or struct."""
    transparent: tuple[str, ...]
    """Expressions that have the value of a child: brackets, casts, branches."""
    is_enum_member: Callable[[Source, Node], bool] = lambda source, binding: False


class Syntax(NamedTuple):
    """What a language reads from one file's bytes. Plain text has the defaults."""

    comment_kinds: tuple[str, ...] = ()
    backport: Callable[[bytes], bytes] = lambda data: data
    """Rewrites syntax that is newer than the grammar, keeping every byte offset and newline."""
    definitions: Callable[[Source], Iterable[Definition]] = lambda source: ()
    regions: Callable[[Source], Iterable[Region]] = lambda source: ()
    suppressions: Callable[[Source], Iterable[Suppression]] = lambda source: ()
    """Those meant for the language's own linters and compilers."""
    literals: LiteralSyntax = LiteralSyntax((), (), {}, {}, ())
    declarers: Callable[[Source, Node], list[Node]] = lambda source, name: []
    """The statements, parameters or functions that give a name its meaning in this file."""


class Source:
    """The tree is parsed on first use, and walked once for all rules."""

    def __init__(
        self, content: str, dialect: Dialect, syntax: Syntax, parse_seconds: float = 5
    ) -> None:
        self.embedded = _embedded_in(content, dialect)
        """In a component or a notebook, all else here is about the code alone."""
        if self.embedded:
            content, dialect = self.embedded.code, DIALECTS[self.embedded.dialect]
        self.content = content
        self.syntax = syntax
        self.data = content.encode()
        """The UTF-8 bytes that nodes' offsets count in."""
        self.dialect = dialect.name
        self.language = dialect.language
        self.memo: dict[Hashable, Any] = {}
        self._dialect = dialect
        self._parse_seconds = parse_seconds
        self._is_ascii = content.isascii()
        self._nodes: dict[tuple[str, ...], list[Node]] = {}

    def variant(self, content: str) -> Source:
        """Other text in the same dialect."""
        return Source(content, self._dialect, self.syntax, self._parse_seconds)

    @property
    def rest(self) -> Source | None:
        """What surrounds the code of a component or a notebook, as plain text."""
        return Source(self.embedded.rest, UNKNOWN, Syntax()) if self.embedded else None

    @cached_property
    def root(self) -> Node:
        return parse(self.data, self._dialect, self._parse_seconds, self.syntax.backport)

    @cached_property
    def _walk(self) -> Walk:
        asked = _KINDS_ASKED.get(self._dialect)
        return walk(self.root, self._dialect, asked or named_kind_ids(self._dialect))

    @property
    def too_deep(self) -> list[Node]:
        """The nodes at which the walk stopped descending."""
        return self._walk.too_deep

    def has(self, *words: bytes) -> bool:
        """Whether the text holds any of these. Over ten times as fast as `in` or a pattern."""
        for word in words:  # noqa: SIM110  A generator would cost as much as the search.
            if find(self.data, word) >= 0:
                return True
        return False

    def nodes(self, *kinds: str) -> list[Node]:
        """The named nodes of these kinds, in source order. The list is shared: do not change it."""
        found = self._nodes.get(kinds)
        if found is None:
            ids = kind_ids(self._dialect, kinds)
            if not self._walk.kinds.issuperset(ids):
                self._walk = walk(self.root, self._dialect, named_kind_ids(self._dialect))
            if not (asked := _KINDS_ASKED.get(self._dialect, frozenset())).issuperset(ids):
                _KINDS_ASKED[self._dialect] = asked.union(ids)
            lists = list(filter(None, map(self._walk.by_kind.get, ids)))
            found = lists[0] if len(lists) == 1 else sorted(chain(*lists), key=_START)
            self._nodes[kinds] = found
        return found

    @property
    def comments(self) -> list[Node]:
        return self.nodes(*self.syntax.comment_kinds)

    def within(self, outer: Node, *kinds: str) -> list[Node]:
        """The nodes of these kinds in the bytes of `outer`, which may be one of them."""
        ids = frozenset(kind_ids(self._dialect, kinds))
        if ids <= detail_kind_ids(self._dialect):
            by_kind = walk(outer, self._dialect, ids).by_kind
            return sorted(chain.from_iterable(by_kind.values()), key=_START)
        nodes, (start, end) = self.nodes(*kinds), outer.byte_range
        first, last = bisect_left(nodes, start, key=_START), bisect_left(nodes, end, key=_START)
        return [node for node in nodes[first:last] if node.end_byte <= end]

    def enclosing(self, inner: Node, *kinds: str) -> Node | None:
        """The innermost node of these kinds around `inner`. Far cheaper than climbing parents."""
        return self._innermost(kinds, inner.start_byte, inner.end_byte, inner)

    def node_at(self, offset: int, *kinds: str) -> Node | None:
        """The innermost node of these kinds that holds a byte offset."""
        return self._innermost(kinds, offset, offset + 1, None)

    def _innermost(
        self, kinds: tuple[str, ...], start: int, end: int, other_than: Node | None
    ) -> Node | None:
        nodes, starts, parents = _nesting(self, kinds)
        at = bisect_right(starts, start) - 1
        while at >= 0 and (nodes[at].end_byte < end or nodes[at] == other_than):
            at = parents[at]
        return nodes[at] if at >= 0 else None

    def text(self, node: Node | None) -> str:
        """A node's text as it was written; empty for None. Use this, never `node.text`."""
        if node is None:
            return ""
        if self._is_ascii:
            return self.content[node.start_byte : node.end_byte]
        return self.data[node.start_byte : node.end_byte].decode(errors="replace")

    def word_at(self, offset: int) -> str:
        """The name that starts at a byte offset."""
        word = _WORD.match(self.data, offset)
        return word[0].decode(errors="replace") if word else ""

    def field(self, node: Node, name: str) -> str:
        """The text of a node's field; empty if it has none."""
        return self.text(node.child_by_field_name(name))

    def span(self, node: Node) -> Span:
        (row, column), (end_row, end_column) = node.start_point, node.end_point
        if not self._is_ascii:
            column = self._characters(node.start_byte, column)
            end_column = self._characters(node.end_byte, end_column)
        return Span(row + 1, column + 1, end_row + 1, end_column + 1)

    def span_between(self, start: int, end: int) -> Span:
        """The span of a range of offsets into `data`."""
        starts = self._line_starts
        row, end_row = bisect_right(starts, start), bisect_right(starts, end)
        column = self._characters(start, start - starts[row - 1])
        end_column = self._characters(end, end - starts[end_row - 1])
        return Span(row, column + 1, end_row, end_column + 1)

    def _characters(self, offset: int, byte_column: int) -> int:
        if self._is_ascii:
            return byte_column
        return len(self.data[offset - byte_column : offset].decode(errors="replace"))

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate(map(len, BytesIO(self.data + b"\n")), initial=0))

    @cached_property
    def lines(self) -> list[str]:
        """Row `n` is `lines[n - 1]`."""
        return self.content.split("\n")

    @property
    def line_count(self) -> int:
        return self.content.count("\n") + (self.content[-1:] not in ("", "\n"))


def _embedded_in(content: str, dialect: Dialect) -> Embedded | None:
    if dialect.name == NOTEBOOK:
        return notebook_of(content).embedded
    return read_component(content, dialect.name) if dialect.name in COMPONENTS else None


@once
def _nesting(source: Source, kinds: tuple[str, ...]) -> tuple[list[Node], list[int], list[int]]:
    """Nodes with outer ones first, their starts, and the position of the one around each."""
    nodes = source.nodes(*kinds)
    if len(kinds) > 1:
        nodes = sorted(sorted(nodes, key=_END, reverse=True), key=_START)
    starts, ends = list(map(_START, nodes)), list(map(_END, nodes))
    parents: list[int] = []
    for at, start in enumerate(starts):
        parent = at - 1
        while parent >= 0 and ends[parent] <= start:
            parent = parents[parent]
        parents.append(parent)
    return nodes, starts, parents
