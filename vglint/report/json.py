"""A JSON array, for programs."""

import json
from collections.abc import Iterator

from vglint.model.span import Span
from vglint.report.report import Entry, Report, Segment


def render(report: Report) -> Iterator[Segment]:
    # One object a line: readable, and the indenting encoder is several times slower.
    objects = ",\n".join("  " + json.dumps(_as_object(entry)) for entry in report.entries)
    yield f"[\n{objects}\n]\n" if objects else "[]\n", ""


def _as_object(entry: Entry) -> dict[str, object]:
    finding, span = entry.finding, entry.finding.span
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "message": finding.message,
        "help": finding.help,
        "filename": entry.filename(),
        **_ends(span),
        "cell": finding.cell,
        "related": [
            {
                "filename": entry.filename(related.path),
                "location": {"row": related.span.row, "column": related.span.column},
                "message": related.message,
            }
            for related in finding.related
        ],
        "fix": _fix(entry),
        "fingerprint": finding.fingerprint,
    }


def _fix(entry: Entry) -> dict[str, object] | None:
    if (fix := entry.finding.fix) is None:
        return None
    edits = [
        {"filename": entry.filename(), **_ends(edit.span), "content": edit.content}
        for edit in fix.edits
    ]
    return {"applicability": fix.applicability, "message": fix.message, "edits": edits}


def _ends(span: Span) -> dict[str, object]:
    return {
        "location": {"row": span.row, "column": span.column},
        "end_location": {"row": span.end_row, "column": span.end_column},
    }
