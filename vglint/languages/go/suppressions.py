"""Comments that silence golangci-lint, staticcheck and gosec."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from vglint.model.outline import LAST_ROW, Suppression
from vglint.syntax.comments import covered_rows
from vglint.syntax.source import Source

_NOLINT = re.compile(
    r"//[/ ]*nolint(?::[ ]*(?P<codes>[\w-]+(?:[ ]*,[ ]*[\w-]+)*)|(?=\s|$))(?P<reason>.*)"
)
_STATICCHECK = re.compile(r"//lint:(?P<file>file-)?ignore[ \t]+(?P<codes>\S+)(?P<reason>.*)")
_GOSEC = re.compile(
    r"(?:^//gosec:disable|(?:^/[/*]|//|\n)[ \t]*#nosec)\b(?P<codes>(?:[ ,]+G\d+)*)(?P<reason>.*)"
)
_HINT = re.compile(rb"nolint|//lint:|[gn]osec")
_TOOLS = (("nolint", _NOLINT.match), ("lint", _STATICCHECK.match), ("nosec", _GOSEC.search))
_LISTS = frozenset({"statement_list", "source_file"})


def suppressions(source: Source) -> Iterator[Suppression]:
    if not source.has(b"nolint", b"//lint:", b"osec"):
        return
    hinted = (source.node_at(hint.start(), "comment") for hint in _HINT.finditer(source.data))
    for comment in filter(None, dict.fromkeys(hinted)):
        text = source.text(comment)
        for tool, find in _TOOLS:
            if match := find(text):
                codes = tuple((match["codes"] or "").replace(",", " ").split())
                is_file_wide = tool == "lint" and match["file"]
                first_row, last_row = (1, LAST_ROW) if is_file_wide else _scope(source, comment)
                yield Suppression(
                    tool,
                    () if "all" in codes else codes,
                    source.span(comment),
                    first_row,
                    last_row,
                    has_reason=any(letter.isalpha() for letter in match["reason"]),
                )


def _scope(source: Source, comment: Node) -> tuple[int, int]:
    """Its own row and, if it stands alone, the whole of what starts right below it."""
    span = source.span(comment)
    first_row, below = covered_rows(source, span)
    if below == first_row or not source.lines[below - 1].strip():
        return first_row, span.end_row
    line = source.lines[below - 1]
    start = (below - 1, len(line) - len(line.lstrip()))
    node = source.root.descendant_for_point_range(start, (start[0], start[1] + 1))
    last_row = below
    while node is not None and node.start_point == start and node.type not in _LISTS:
        if node.type == "package_clause":
            return 1, LAST_ROW
        # A `case` clause ends after its newline.
        last_row = node.end_point[0] + (node.end_point[1] > 0)
        node = node.parent
    return first_row, last_row
