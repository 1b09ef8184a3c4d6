"""Each finding with its line of source, a caret and one line of help."""

import re
from collections import defaultdict
from collections.abc import Iterator
from posixpath import dirname

from vglint.model.findings import Severity
from vglint.model.span import Span
from vglint.model.text import printable
from vglint.report.concise import SEVERITY_STYLES, heading
from vglint.report.report import Entry, Report, Segment
from vglint.secrets.redaction import starred

_GUTTER = "bold blue"
_CONTEXT = 70
_MOST_RELATED = 5
_FEWEST_FOLDED = 5
_URL_USER = r"""(://)([^\s"'/]{1,300}|[^\s"'/:]{0,100}:[^\s"']{1,300})(?=@)"""
_URL_QUERY = r"""(://[^\s"'?]{1,300}\?)([^\s"']+)"""


def render(report: Report) -> Iterator[Segment]:
    for entry, others in _folded(report.entries):
        finding = entry.finding
        margin = " " * (len(str(finding.span.row)) + 1)
        yield from heading(entry.filename(), finding, report.is_fixable(finding))
        yield from _excerpt(entry, margin)
        for related in finding.related[:_MOST_RELATED]:
            place = f"{entry.filename(related.path)}:{related.span.row}"
            yield f"{margin} = ", _GUTTER
            yield printable(f"{place}: {related.message}") + "\n", ""
        if (more := len(finding.related) - _MOST_RELATED) > 0:
            yield f"{margin} = ", _GUTTER
            yield f"and {more} more\n", ""
        if others:
            yield f"{margin} = ", _GUTTER
            yield printable(f"{len(others)} more like it: {_places(others)}") + "\n", ""
        yield f"{margin} = ", _GUTTER
        yield "help", "bold"
        yield f": {printable(finding.help)}\n\n", ""


def _folded(entries: list[Entry]) -> Iterator[tuple[Entry, list[Entry]]]:
    """Many findings with one cure in one folder are shown as the first, with the others' places.

    An error is folded only with those that say the same.
    """
    groups: dict[tuple[str, ...], list[Entry]] = defaultdict(list)
    keys = []
    for entry in entries:
        one = entry.finding
        words = one.message if one.severity is Severity.ERROR else ""
        keys.append((dirname(entry.filename()), one.rule, one.severity, one.help, words))
        groups[keys[-1]].append(entry)
    for entry, key in zip(entries, keys, strict=True):
        if len(group := groups[key]) < _FEWEST_FOLDED:
            yield entry, []
        elif entry is group[0]:
            yield entry, group[1:]


def _places(others: list[Entry]) -> str:
    rows: dict[str, list[str]] = defaultdict(list)
    for one in others:
        rows[one.filename()].append(str(one.finding.span.row))
    return "; ".join(f"{filename}:{', '.join(listed)}" for filename, listed in rows.items())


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
