"""SARIF 2.1.0, as GitHub's code scanning accepts it."""

import json
import os
import re
import textwrap
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

import attrs
import sarif_om as om

from vglint import __version__
from vglint.engine.manual import headline, manual
from vglint.engine.registry import rules_under
from vglint.engine.rule import Rule
from vglint.model.findings import Severity
from vglint.model.fixes import Fix
from vglint.model.span import Span
from vglint.model.text import counted, printable
from vglint.report.report import Entry, Report, Segment

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
MOST_RESULTS = 25_000
"""GitHub rejects a file with more."""
MOST_SHOWN = 5_000
"""GitHub accepts more, and then drops them. So the gravest results come first."""
# Far below GitHub's limit for one result, so that a full file stays under its 10 MB.
_MOST_RELATED = 20
_LONGEST_DESCRIPTION = 1024
_SECURITY_SCORES = {Severity.ERROR: "8.0", Severity.WARNING: "5.0", Severity.NOTE: "2.0"}


def render(report: Report) -> Iterator[Segment]:
    configs = (project.config for project in report.projects)
    rules = {rule.name: rule for config in configs for rule in rules_under(config)}.values()
    positions = {rule.name: position for position, rule in enumerate(rules)}
    driver = om.ToolComponent(
        name="vglint", version=__version__, rules=[_descriptor(rule) for rule in rules]
    )
    run = om.Run(
        tool=om.Tool(driver=driver),
        column_kind="unicodeCodePoints",
        invocations=[_invocation(report)],
        results=[
            _result(report, entry, positions[entry.finding.rule])
            for entry in report.gravest(MOST_RESULTS)
        ],
    )
    log = om.SarifLog(schema_uri=_SCHEMA, version="2.1.0", runs=[run])
    yield json.dumps(log, default=_properties) + "\n", ""


def _properties(node: Any) -> dict[str, object]:
    """sarif-om has no serialiser, and marks what is unset by None or -1."""
    return {
        field.metadata["schema_property_name"]: value
        for field in attrs.fields(type(node))
        if (value := getattr(node, field.name)) is not None and value != -1
    }


def _descriptor(rule: Rule) -> om.ReportingDescriptor:
    summary = textwrap.shorten(headline(rule), _LONGEST_DESCRIPTION) or rule.name
    description = om.MultiformatMessageString(text=_literal(summary))
    page = manual(rule)
    properties: dict[str, object] = {"tags": [rule.group], "precision": "high"}
    if rule.group == "security":
        properties["security-severity"] = _SECURITY_SCORES[rule.severity]
    else:
        is_advice = rule.severity is Severity.NOTE
        properties["problem.severity"] = "recommendation" if is_advice else rule.severity
    return om.ReportingDescriptor(
        id=rule.name,
        short_description=description,
        full_description=description,
        help=om.MultiformatMessageString(text=page, markdown=page),
        default_configuration=om.ReportingConfiguration(level=rule.severity),
        properties=properties,
    )


def _invocation(report: Report) -> om.Invocation:
    notices = [
        om.Notification(level="error", message=om.Message(text=_literal(str(crash))))
        for crash in report.crashes[:_MOST_RELATED]
    ]
    if (surplus := len(report.entries) - MOST_RESULTS) > 0:
        text = f"Left out, to stay within GitHub's limit: {counted(surplus, 'finding')}."
        notices.append(om.Notification(level="warning", message=om.Message(text=text)))
    return om.Invocation(
        execution_successful=not report.crashes, tool_execution_notifications=notices or None
    )


def _result(report: Report, entry: Entry, rule_index: int) -> om.Result:
    finding = entry.finding
    lines = [_literal(finding.message), f"help: {_literal(finding.help)}"]
    related = []
    for number, other in enumerate(finding.related[:_MOST_RELATED], start=1):
        path = report.repository_path(entry, other.path)
        text = _literal(other.message) or "related"
        place = _place(path, other.span)
        related.append(
            om.Location(id=number, physical_location=place, message=om.Message(text=text))
        )
        # GitHub shows a related location only where the message links to it.
        lines.append(f"[{_literal(path, in_link=True)}:{other.span.row}]({number}): {text}")
    place = _place(report.repository_path(entry), _first_row(entry))
    return om.Result(
        rule_id=finding.rule,
        rule_index=rule_index,
        level=finding.severity,
        message=om.Message(text="\n".join(lines)),
        locations=[om.Location(physical_location=place)],
        related_locations=related or None,
        fixes=[_fix(finding.fix, report.repository_path(entry))] if finding.fix else None,
        # Not `primaryLocationLineHash`: the uploader computes that, and warns of any other value.
        partial_fingerprints={"vglint/v1": finding.fingerprint},
    )


def _fix(fix: Fix, path: str) -> om.Fix:
    replacements = [
        om.Replacement(
            deleted_region=_place(path, edit.span).region,
            inserted_content=om.ArtifactContent(text=edit.content),
        )
        for edit in fix.edits
    ]
    artifact = _place(path, Span.line(1)).artifact_location
    return om.Fix(
        description=om.Message(text=_literal(fix.message)),
        artifact_changes=[om.ArtifactChange(artifact_location=artifact, replacements=replacements)],
        properties={"applicability": fix.applicability},
    )


def _first_row(entry: Entry) -> Span:
    """A pull request shows an alert only if all of its lines are in the diff."""
    span = entry.finding.span
    if span.end_row == span.row:
        return span
    text = "".join(entry.project.lines(entry.finding.path)[span.row - 1 : span.row])
    return Span(span.row, span.column, span.row, max(span.column, len(text) + 1))


def _place(path: str, span: Span) -> om.PhysicalLocation:
    return om.PhysicalLocation(
        artifact_location=om.ArtifactLocation(uri=quote(os.fsencode(path))),
        region=om.Region(
            start_line=span.row,
            start_column=span.column,
            end_line=span.end_row,
            end_column=span.end_column,
        ),
    )


def _literal(text: str, *, in_link: bool = False) -> str:
    """In a SARIF message, `{0}` is a placeholder and `[text](target)` a link."""
    text = printable(text)
    if in_link or "](" in text:
        text = re.sub(r"[\\\[\]]", r"\\\g<0>", text)
    return text.replace("{", "{{").replace("}", "}}")
