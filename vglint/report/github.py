"""Workflow commands, which GitHub Actions shows as annotations."""

from collections.abc import Iterator

from vglint.model.findings import Severity
from vglint.model.text import printable
from vglint.report.report import Report, Segment

_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NOTE: "notice"}
_MOST_RELATED = 5


def render(report: Report) -> Iterator[Segment]:
    for entry in report.entries:
        finding, span = entry.finding, entry.finding.span
        path = report.repository_path(entry)
        place = {"file": path, "line": span.row, "endLine": span.end_row}
        if span.end_row == span.row:  # GitHub refuses columns on several lines.
            place |= {"col": span.column, "endColumn": span.end_column}
        # The log shows only the message, and only the first few become annotations.
        lines = [
            f"{path}:{span.row}:{span.column}: {finding.rule}: {finding.message}",
            *(
                f"{report.repository_path(entry, other.path)}:{other.span.row}: {other.message}"
                for other in finding.related[:_MOST_RELATED]
            ),
            f"help: {finding.help}",
        ]
        yield annotation(finding.severity, *lines, **place, title=f"vglint ({finding.rule})"), ""


def annotation(severity: Severity, *lines: str, **properties: object) -> str:
    """One line of output, whatever the text holds."""
    settings = ",".join(
        f"{name}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
    )
    command = f"{_LEVELS[severity]} {settings}".rstrip(" ")
    return f"::{command}::{'%0A'.join(_escaped(printable(line)) for line in lines)}\n"


def _escaped(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))
