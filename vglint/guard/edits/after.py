"""After an edit: tell the agent what that edit introduced, and nothing older."""

from collections.abc import Iterator

from vglint.config.loading import find_config
from vglint.config.request import Request
from vglint.config.settings import Settings
from vglint.engine.compare import judge
from vglint.engine.registry import rules_under
from vglint.engine.scan import settings_of
from vglint.guard.context import Context
from vglint.guard.edits.files import ProjectEdit, by_project, may_be_linted, texts_before
from vglint.guard.edits.findings import (
    PATIENCE_SECONDS,
    WEAKENING,
    crash_notices,
    identity,
    remarks_on,
)
from vglint.guard.edits.hiding import hidden_by_edit
from vglint.guard.edits.ledger import APPROVED, ASKED, NOTED, RAISED, Baseline, baseline_of
from vglint.guard.edits.outcomes import note_raised
from vglint.guard.edits.search_first import lookalikes
from vglint.guard.edits.under_way import is_under_way
from vglint.guard.events import Edit
from vglint.guard.verdict import Effect, Remark
from vglint.model.findings import Finding
from vglint.model.roles import Role
from vglint.snapshot.overlay import Overlay
from vglint.snapshot.recalled import Recalled

# The next edit may well use what this one added, so these wait until the agent stops.
_AT_STOP = ("unwired-code", "leftover-file")
# These notes are not about what was written.
_FOR_A_REVIEWER = ("dependency-change", "phantom-package", "unchecked-imports", "unread-file")


def check_finished_edit(context: Context) -> Iterator[Remark]:
    edit = context.event.action
    if isinstance(edit, Edit) and not context.event.has_failed:
        texts, is_certain = texts_before(edit, context.workspaces)
        for part in by_project(texts, context.workspaces):
            if may_be_linted(part):
                yield from _introduced(context, part, is_certain=is_certain)


def _introduced(context: Context, part: ProjectEdit, *, is_certain: bool) -> Iterator[Remark]:
    workspace = part.workspace
    after = workspace.tree(() if workspace.project.is_marked else part.contents)
    # What the tree leaves out though it exists is ignored by git, and no part of the project.
    ignored = workspace.only(part.contents).paths - after.paths
    originals = {path: data for path, data in part.contents.items() if path not in ignored}
    before = Overlay(after, originals)
    settings = settings_of(find_config(after), Request())
    change = workspace.indexer.change(before, after, settings, originals)
    outcome, is_whole = workspace.judge(change, PATIENCE_SECONDS, without=_AT_STOP)
    yield from crash_notices(outcome)
    findings = outcome.findings
    asked = context.session.get(ASKED)
    hidden = hidden_by_edit(context, workspace, change) if asked else []
    approved = asked & set(map(identity, [*findings, *hidden]))
    if approved:
        context.session.update(APPROVED, lambda known: known | approved)
    findings = [finding for finding in findings if identity(finding) not in approved]
    baseline = baseline_of(context.session, workspace.project.root)
    if baseline and not is_certain:
        older = {*baseline.standing, *context.session.get(RAISED)}
        findings = [finding for finding in findings if identity(finding) not in older]
    if baseline and any(finding.rule == WEAKENING for finding in findings):
        findings = _without_moved_tests(findings, part, baseline, settings)
    grave = [finding for finding in findings if finding.severity.rank >= settings.fail_on.rank]
    news = [finding for finding in grave if not is_under_way(context, finding, change.after)]
    yield from remarks_on(news, Effect.ADVISE, "that edit introduced these. Mend only them:")
    note_raised(context, workspace, grave)
    yield from _notes(context, [f for f in findings if f not in grave and f.path in originals])
    said = {finding.path for finding in findings if finding.rule.startswith("duplicate-")}
    for edit in change.files if is_whole else ():
        is_new = edit.before is None and not (baseline and edit.file.path in baseline.dirty)
        if is_new and edit.file.path not in said:
            yield from lookalikes(edit.file)


def _notes(context: Context, findings: list[Finding]) -> Iterator[Remark]:
    heard = context.session.get(NOTED) if findings else frozenset()
    notes = [f for f in findings if f.rule not in _FOR_A_REVIEWER and identity(f) not in heard]
    if notes:
        context.session.update(NOTED, lambda known: known | set(map(identity, notes)))
    return remarks_on(notes, Effect.ADVISE, "notes on that edit. None of them fails a check:")


def _without_moved_tests(
    findings: list[Finding], part: ProjectEdit, baseline: Baseline, settings: Settings
) -> list[Finding]:
    """What this edit took from a test file, an earlier one may have put in another."""
    indexer, tree = part.workspace.indexer, part.workspace.tree()
    start = Recalled(part.workspace.tree_at(baseline.head), baseline.dirty)
    # Only the other tests are wound back, since what this one tested may be new as well.
    product = {
        file.path: tree.read(file.path)
        for edit in indexer.change(start, tree, settings).files
        if (file := edit.after) and not file.unread and not file.roles & Role.TEST
    }
    change = indexer.change(Overlay(start, product | part.contents), tree, settings)
    rules = [rule for rule in rules_under(settings.file) if rule.name == WEAKENING]
    lost = {finding.key for finding in judge(change, rules, part.contents).findings}
    return [finding for finding in findings if finding.rule != WEAKENING or finding.key in lost]
