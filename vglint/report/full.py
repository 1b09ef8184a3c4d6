"""Each finding with its line of source, a caret and one line of help."""

import re
from collections.abc import Iterator

from vglint.model.span import Span
from vglint.model.text import printable
from vglint.report.concise import SEVERITY_STYLES, heading
from vglint.report.report import Entry, Report, Segment
from vglint.secrets.redaction import starred

_GUTTER = "bold blue"
_CONTEXT = 70
_MOST_RELATED = 5
_URL_USER = r"""(://)([^\s"'/]{1,300}|[^\s"'/:]{0,100}:[^\s"']{1,300})(?=@)"""
_URL_QUERY = r"""(://[^\s"'?]{1,300}\?)([^\s"']+)"""


def render(report: Report) -> Iterator[Segment]:
    for entry in report.entries:
        finding = entry.finding
        margin = " " * (len(str(finding.span.row)) + 1)
        yield from heading(entry.filename(), finding)
        yield from _excerpt(entry, margin)
        for related in finding.related[:_MOST_RELATED]:
            place = f"{entry.filename(related.path)}:{related.span.row}"
            yield f"{margin} = ", _GUTTER
            yield printable(f"{place}: {related.message}") + "\n", ""
        if (more := len(finding.related) - _MOST_RELATED) > 0:
            yield f"{margin} = ", _GUTTER
            yield f"and {more} more\n", ""
        yield f"{margin} = ", _GUTTER
        yield "help", "bold"
        yield f": {printable(finding.help)}\n\n", ""


def _without_credentials(line: str) -> str:
    """Any user or query in a URL may be one, whatever its shape. Stars keep the columns true."""
    for pattern in (_URL_USER, _URL_QUERY):
        line = re.sub(pattern, lambda found: found[1] + "*" * len(found[2]), line)
    return line


def _excerpt(entry: Entry, margin: str) -> Iterator[Segment]:
    span, lines = entry.finding.span, entry.project.lines(entry.finding.path)
    is_about_whole_file = span == Span.line(1)
    if is_about_whole_file or span.row > len(lines):
        return
    before, marked, after = _cut(_without_credentials(starred(lines[span.row - 1])), span)
    yield f" {span.row} | ", _GUTTER
    yield (before + marked + after).rstrip() + "\n", ""
    yield f"{margin} | ", _GUTTER
    carets = " " * _width(before) + "^" * max(1, _width(marked))
    yield carets + "\n", SEVERITY_STYLES[entry.finding.severity]


def _cut(line: str, span: Span) -> list[str]:
    """The text before, in and after the span, shortened to what a screen can show."""
    start = span.column - 1
    end = span.end_column - 1 if span.end_row == span.row else len(line)
    end = min(end, start + _CONTEXT)
    before, after = line[:start], line[end:]
    if len(before) > _CONTEXT:
        before = "..." + before[-_CONTEXT:]
    if len(after) > _CONTEXT:
        after = after[:_CONTEXT] + "..."
    return [printable(part.replace("\t", "    ")) for part in (before, line[start:end], after)]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
