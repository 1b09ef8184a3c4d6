"""The one policy on comments that excuse code.

A comment inside a handler, on a statement's line or directly above it is a reason, unless it is a
TODO or a word to another tool. What it says is not read.
"""

import re
from bisect import bisect_left

from tree_sitter import Node

from vglint.model.memo import once
from vglint.syntax.source import Source

_TODO = re.compile(r"(?i)\W*(?:todo|fixme|xxx)\b")
_FOR_A_TOOL = re.compile(
    r"(?:noqa|nosec|nolint)\b[:\w,]*(?: ?[A-Z]+\d+,?)*|pragma: ?no ?\w+|(?:type|pyright|ty): ?\S+"
    r"|pylint: ?\S+|(?:istanbul|[cv]8) ignore \w+|eslint-disable\S*(?: [\w@/,-]+)?|vglint:.*"
    r"|@ts-[\w-]+|(?:prettier|biome)-ignore\S*|fmt: ?\w+|go:\w+.*"
)
_LETTER = re.compile(r"[^\W\d_]")


def has_reason(source: Source, node: Node) -> bool:
    """`node` is a statement, or a handler."""
    return is_reason(source, above(source, node)) or is_reason(source, within(source, node))


def is_reason(source: Source, comments: list[Node]) -> bool:
    """A TODO, with the lines that continue it, is none."""
    for text in map(source.text, comments):
        if _TODO.match(text):
            break
        if _LETTER.search(_FOR_A_TOOL.sub("", text)):
            return True
    return False


def within(source: Source, node: Node) -> list[Node]:
    """Those inside a node, and the one that ends its last line."""
    starts = _starts(source)
    line_end = source.data.find(b"\n", node.end_byte)
    last = bisect_left(starts, line_end if line_end >= 0 else len(source.data))
    return source.comments[bisect_left(starts, node.start_byte) : last]


def above(source: Source, node: Node) -> list[Node]:
    """The unbroken run of whole-line comments over the line on which a node starts."""
    return above_offset(source, node.start_byte)


def above_offset(source: Source, offset: int) -> list[Node]:
    data, start = source.data, source.data.rfind(b"\n", 0, offset) + 1
    first = last = bisect_left(_starts(source), start)
    while first:
        comment = source.comments[first - 1]
        line = data.rfind(b"\n", 0, comment.start_byte) + 1
        gap = data[comment.end_byte - 1 : start]
        if data[line : comment.start_byte].strip() or gap[1:].strip() or gap.count(b"\n") > 1:
            break
        first, start = first - 1, line
    return source.comments[first:last]


@once
def _starts(source: Source) -> list[int]:
    return [comment.start_byte for comment in source.comments]
