"""Counts: the closing line, and --statistics."""

import json
from collections import Counter
from collections.abc import Iterator

from vglint.model.findings import Severity
from vglint.model.text import counted
from vglint.report.concise import SEVERITY_STYLES
from vglint.report.report import Report, Segment


def fixes_line(report: Report) -> Iterator[Segment]:
    with_fixes = [entry.finding for entry in report.entries if entry.finding.fix]
    fixable = sum(map(report.is_fixable, with_fixes))
    flags = "--fix --unsafe-fixes" if report.with_unsafe_fixes else "--fix"
    if fixable:
        more = f"; {len(with_fixes) - fixable:,} more with `--unsafe-fixes`" * (
            fixable < len(with_fixes)
        )
        yield "[*]", "cyan"
        yield f" {fixable:,} fixable with `{flags}`{more}.\n", ""
    elif with_fixes:
        yield f"{len(with_fixes):,} fixable with `--fix --unsafe-fixes`.\n", ""


def closing_line(report: Report) -> Iterator[Segment]:
    results = [project.result for project in report.projects]
    read = sum(result.files_read for result in results)
    unread = sum(result.files_unread for result in results)
    partly_read = sum(result.files_partly_read for result in results)
    severities = Counter(entry.finding.severity for entry in report.entries)
    found = [counted(severities[one], one) for one in reversed(Severity) if severities[one]]
    noun = "changed file" if any(result.is_change for result in results) else "file"
    yield f"Checked {counted(read, noun)}: ", ""
    yield (", ".join(found), "bold") if found else ("no findings", "bold green")
    gaps = [
        f"{counted(number, 'file')} {state}"
        for number, state in ((unread, "not read"), (partly_read, "partly read"))
        if number
    ]
    if others := sum(result.files_in_other_languages for result in results):
        gaps.append(f"{counted(others, 'source file')} in languages that vglint does not read")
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
