"""GitLab's Code Quality report."""

import json
from collections.abc import Iterator

from vglint.model.findings import Severity
from vglint.model.text import digest, printable
from vglint.report.report import Entry, Report, Segment

_SEVERITIES = {Severity.ERROR: "critical", Severity.WARNING: "major", Severity.NOTE: "info"}


def render(report: Report) -> Iterator[Segment]:
    issues = [_issue(entry, report.repository_path(entry)) for entry in report.entries]
    yield json.dumps(issues) + "\n", ""


def _issue(entry: Entry, path: str) -> dict[str, object]:
    finding = entry.finding
    return {
        "check_name": finding.rule,
        "description": printable(f"{finding.message}; {finding.help}"),
        "severity": _SEVERITIES[finding.severity],
        # GitLab merges equal fingerprints, and ours are unique only within one project.
        "fingerprint": digest(path, finding.fingerprint),
        "location": {
            "path": path.encode(errors="replace").decode(),
            "lines": {"begin": finding.span.row, "end": finding.span.end_row},
        },
    }
