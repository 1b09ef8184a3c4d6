"""One line a finding, as editors and compilers write them."""

from collections.abc import Iterator

from vglint.model.findings import Finding, Severity
from vglint.model.text import printable
from vglint.report.report import Report, Segment

SEVERITY_STYLES = {
    Severity.ERROR: "bold red",
    Severity.WARNING: "bold yellow",
    Severity.NOTE: "bold cyan",
}


def render(report: Report) -> Iterator[Segment]:
    for entry in report.entries:
        yield from heading(entry.filename(), entry.finding, report.is_fixable(entry.finding))


def heading(filename: str, finding: Finding, is_fixable: bool = False) -> Iterator[Segment]:
    yield printable(filename), "bold"
    yield f":{finding.span.row}:{finding.span.column}: ", ""
    yield f"{finding.severity}[{finding.rule}]", SEVERITY_STYLES[finding.severity]
    if is_fixable:
        yield " [*]", "cyan"
    cell = f" (cell {finding.cell})" if finding.cell else ""
    yield f" {printable(finding.message)}{cell}\n", ""
