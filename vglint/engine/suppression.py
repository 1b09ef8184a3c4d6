"""Whether a comment silences a diagnostic, and which comments silence none."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from vglint.config.loading import find_rules
from vglint.engine.registry import rules_under
from vglint.engine.rule import INTEGRITY, Rule
from vglint.index.change import edit_of
from vglint.index.index import Index, SourceFile
from vglint.model.errors import UsageError, nearest_name
from vglint.model.findings import Diagnostic, Severity
from vglint.model.memo import once
from vglint.model.outline import Suppression
from vglint.model.span import Span


class IdleSuppression(NamedTuple):
    span: Span
    code: str
    suggestion: str = ""
    """The nearest rule, if `code` names none."""


def suppressions_in(file: SourceFile) -> Sequence[Suppression]:
    """Those for vglint and those for other tools."""
    return file.summary.suppressions


def is_silenced(rule: Rule, diagnostic: Diagnostic, file: SourceFile) -> bool:
    if diagnostic.waived:
        return True
    markers = rule.markers if diagnostic.markers is None else diagnostic.markers
    places = [(file, diagnostic.span.row)]
    if rule.clustered and not file.index.in_change:
        # Which member stands for a group is arbitrary, so a comment on any of them counts.
        files = file.index.files
        places += ((files[one.path or file.path], one.span.row) for one in diagnostic.related)
    return any(
        _applies(suppression, rule, markers, place)
        for place, row in places
        for suppression in place.summary.suppressions
        if suppression.covers(row) and _is_admissible(suppression, rule, place)
    ) or any(marker in _inherited_markers(file) for marker in markers)


def _is_admissible(comment: Suppression, rule: Rule, file: SourceFile) -> bool:
    """A change cannot silence its own judges without saying why."""
    if rule.group != INTEGRITY or comment.has_reason or not (edit := edit_of(file)):
        return True
    return comment.span.row not in edit.added_rows


def _applies(comment: Suppression, rule: Rule, markers: Collection[str], file: SourceFile) -> bool:
    if comment.tool == "vglint":
        return any(rule.name in file.index.settings.selectors.meaning(c) for c in comment.codes)
    return any(
        comment.tool == tool and (not comment.codes or code in comment.codes)
        for tool, _, code in (marker.partition(":") for marker in markers)
    )


@once
def _inherited_markers(file: SourceFile) -> Collection[str]:
    return file.adapter.inherited_markers(file)


def hides_a_finding(comment: Suppression, file: SourceFile) -> bool:
    """Whether another tool's marker also silences a warning or an error of vglint's."""
    return any(
        comment.covers(one.span.row) and (one.severity or rule.severity) is not Severity.NOTE
        for rule in rules_under(file.index.settings.file)
        if rule.name in file.settings.enabled and not rule.clustered
        for one in (_all_of(file, rule) if rule.markers or rule.check_source else ())
        if _applies(comment, rule, rule.markers if one.markers is None else one.markers, file)
    )


def idle_suppressions(file: SourceFile) -> Iterator[IdleSuppression]:
    """Each code in a `vglint: ignore` comment that certainly hides nothing."""
    for comment in file.summary.suppressions:
        if comment.tool != "vglint" or "vglint:" not in file.lines[comment.span.row - 1]:
            continue
        if not comment.codes:
            yield IdleSuppression(comment.span, "")
        for code in comment.codes:
            names = file.index.settings.selectors.meaning(code)
            rules = rules_under(file.index.settings.file)
            if not names and code in _project_rule_names(file.index):
                continue
            if not names:
                nearest = nearest_name(code, (rule.name for rule in rules), cutoff=0)
                yield IdleSuppression(comment.span, code, nearest or "")
            elif not any(_may_hide(comment, r, file) for r in rules if r.name in names):
                yield IdleSuppression(comment.span, code)


@once
def _project_rule_names(index: Index) -> set[str]:
    """A change may add a rule with its suppressions, and is judged by a config that lacks it."""
    try:
        return {rule.name for rule in find_rules(index.snapshot)}
    except UsageError:
        return set()


def _may_hide(comment: Suppression, rule: Rule, file: SourceFile) -> bool:
    is_beyond_judging = rule.clustered or rule.unsteady or rule.kind == "change"
    if is_beyond_judging or rule.name == "unused-suppression" or file.partly_unread:
        return True
    return any(comment.covers(diagnostic.span.row) for diagnostic in _all_of(file, rule))


@once
def _all_of(file: SourceFile, rule: Rule) -> list[Diagnostic]:
    return list(rule.diagnostics(file))
