"""Comments that ask vglint to be quiet, and the rows that any such comment covers."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from vglint.model.memo import once
from vglint.model.outline import LAST_ROW, Suppression
from vglint.model.span import Span
from vglint.syntax.dialects import OTHER, TEXT
from vglint.syntax.source import Source

_DIRECTIVE = re.compile(
    rb"v(?:glint:[ \t]*(?P<verb>ignore-file|ignore)[ \t]*\[(?P<rules>[^\]\n]{0,500})\]"
    rb"|ibeguard-disable-next-line[ \t]+(?P<id>[\w/-]+))(?P<reason>.*)"
)
_OPENERS = ("#", "//", "/*", "{/*", "*", "<!--", ";")
# For SQL, Lua, Erlang, OCaml and the like. In scripts and settings, `--` begins an option.
_ANY_OPENERS = (*_OPENERS, "--", "%", "(*", "{-")


def own_suppressions(source: Source) -> Iterator[Suppression]:
    if not source.has(b"vglint:", b"vibeguard-disable"):
        return
    for match in _DIRECTIVE.finditer(source.data):
        span = source.span_between(match.start(), match.start("reason"))
        if not _opens_a_comment(source, match.start(), span):
            continue
        names = (match["rules"] or match["id"] or b"").decode().replace(",", " ").split()
        first_row, last_row = (
            (1, LAST_ROW) if match["verb"] == b"ignore-file" else covered_rows(source, span)
        )
        has_reason = any(letter.isalpha() for letter in match["reason"].decode())
        yield Suppression("vglint", tuple(names), span, first_row, last_row, has_reason)


def covered_rows(source: Source, comment: Span) -> tuple[int, int]:
    """A comment covers its own row and, if it stands alone, the next row of code."""
    if not _is_comment_line(source, comment.row):
        return comment.row, comment.row
    code_rows = _code_rows(source)
    after = bisect_left(code_rows, comment.row)
    return comment.row, code_rows[after] if after < len(code_rows) else comment.row


@once
def _code_rows(source: Source) -> list[int]:
    rows = range(1, len(source.lines) + 1)
    return [row for row in rows if not _is_comment_line(source, row)]


def _openers(source: Source) -> tuple[str, ...]:
    return _ANY_OPENERS if source.dialect == OTHER.name else _OPENERS


def _is_comment_line(source: Source, row: int) -> bool:
    line = source.lines[row - 1].strip()
    if not line.startswith(_openers(source)):
        return False
    if source.language == TEXT:
        return True
    # `*count = 0` and `#[derive]` only look like comments, and code may follow a block comment.
    return row in _rows_of_comment_alone(source)


@once
def _rows_of_comment_alone(source: Source) -> set[int]:
    rows: set[int] = set()
    for comment in source.comments:
        span = source.span(comment)
        rows.update(range(span.row, span.end_row + 1))
        if source.lines[span.row - 1][: span.column - 1].strip(" \t{"):
            rows.discard(span.row)
        if source.lines[span.end_row - 1][span.end_column - 1 :].strip(" \t}"):
            rows.discard(span.end_row)
    return rows


def _opens_a_comment(source: Source, offset: int, span: Span) -> bool:
    """Text in a string, or prose that mentions a directive, is no directive."""
    before = source.lines[span.row - 1][: span.column - 1].rstrip()
    if before and not before.endswith(_openers(source)):
        return False
    if source.language == TEXT:
        return bool(before)
    return source.node_at(offset, *source.syntax.comment_kinds) is not None
