"""Where in a file an edit goes."""

from vglint.api import Node, Source, SourceFile, Span, TextEdit
from vglint.semantic.language import source_of, typed_language


def rows(first: int, last: int) -> Span:
    """Whole rows, with their line ends."""
    return Span(first, 1, last + 1, 1)


def text_at(source: Source, span: Span) -> str:
    """Of a span within one row."""
    return source.lines[span.row - 1][span.column - 1 : span.end_column - 1]


def offset_of(source: Source, row: int, column: int) -> int:
    return len("\n".join([*source.lines[: row - 1], source.lines[row - 1][: column - 1]]).encode())


def with_comments_above(source: Source, row: int) -> int:
    """The first row of the comments that stand directly above this one."""
    starts = {
        span.end_row - (span.end_column == 1): span.row
        for span in map(source.span, source.comments)
        if not source.lines[span.row - 1][: span.column - 1].strip()
    }
    while row - 1 in starts and not source.lines[starts[row - 1] - 1].startswith("#!"):
        row = starts[row - 1]
    return row


def new_import(file: SourceFile, statement: str) -> TextEdit:
    """Below the imports that open the file, or else above its first code."""
    source, style = source_of(file), typed_language(file).importing
    last: Node | None = None
    first_row = len(source.lines)
    for node in source.root.named_children:
        if style.is_preamble(source, node):
            last = node
        elif node.type not in source.syntax.comment_kinds:
            first_row = source.span(node).row
            break
    if last is None:
        row = with_comments_above(source, first_row)
        return TextEdit(Span.line(row), f"{style.spell(source, statement)}\n\n")
    if joined := style.join(source, last, statement):
        return joined
    span = source.span(last)
    row = span.end_row - (span.end_column == 1)
    line, end = source.lines[span.row - 1], len(source.lines[row - 1]) + 1
    indent = line[: len(line) - len(line.lstrip())]
    gap = "" if last.type in style.kinds else "\n"
    return TextEdit(Span(row, end, row, end), f"\n{gap}{indent}{style.spell(source, statement)}")
