"""Counts: the closing line, and --statistics."""

import json
from collections import Counter
from collections.abc import Iterator

from vglint.languages.dialects import TEXT
from vglint.languages.outline import syntax_errors
from vglint.model.findings import Severity
from vglint.model.roles import NOT_OURS
from vglint.model.text import counted
from vglint.report.concise import SEVERITY_STYLES
from vglint.report.report import Report, Segment


def closing_line(report: Report) -> Iterator[Segment]:
    """Unread code is counted even where its notes are switched off."""
    files = [file for _, outcome in report.projects for file in outcome.files]
    read = [file for file in files if not file.unread]
    unread = sum(1 for file in files if file.unread and file.dialect != "config")
    partly_read = sum(
        1
        for file in read
        if file.language != TEXT
        and (file.partly_unread or (file.fact(syntax_errors) and not file.roles & NOT_OURS))
    )
    severities = Counter(entry.finding.severity for entry in report.entries)
    found = [counted(severities[one], one) for one in reversed(Severity) if severities[one]]
    noun = "changed file" if any(outcome.is_change for _, outcome in report.projects) else "file"
    yield f"Checked {counted(len(read), noun)}: ", ""
    yield (", ".join(found), "bold") if found else ("no findings", "bold green")
    gaps = [
        f"{counted(number, 'file')} {state}"
        for number, state in ((unread, "not read"), (partly_read, "partly read"))
        if number
    ]
    yield (f"; {', '.join(gaps)}.\n" if gaps else ".\n"), ""


def statistics(report: Report, *, as_json: bool) -> Iterator[Segment]:
    counts = Counter((entry.finding.rule, entry.finding.severity) for entry in report.entries)
    rows = sorted(counts.items(), key=lambda row: (-row[1], row[0]))
    if as_json:
        objects = [{"rule": rule, "severity": level, "count": n} for (rule, level), n in rows]
        yield json.dumps(objects, indent=2) + "\n", ""
        return
    for (rule, severity), count in rows:
        yield f"{count:>6}  ", "bold"
        yield f"{severity:<7}", SEVERITY_STYLES[severity]
        yield f"  {rule}\n", ""
