"""After an edit: tell the agent what that edit introduced, and nothing older."""

from collections.abc import Iterator

from vglint.config.loading import find_config
from vglint.engine.compare import affordable_rules, change_between, judge
from vglint.engine.registry import rules_under
from vglint.engine.scan import Request, settings_of
from vglint.guard.context import Context
from vglint.guard.edits.files import ProjectEdit, by_project, may_be_linted, texts_before
from vglint.guard.edits.findings import PATIENCE_SECONDS, crash_notices, identity, remarks_on
from vglint.guard.edits.ledger import APPROVED, ASKED
from vglint.guard.edits.outcomes import note_raised
from vglint.guard.edits.search_first import lookalikes
from vglint.guard.events import Edit
from vglint.guard.verdict import Effect, Remark
from vglint.snapshot.overlay import Overlay

# The notes that an agent can act on at once. The others are for a reviewer.
_TIMELY_NOTES = ("syntax-error", "unread-manifest", "file-too-long")


def check_finished_edit(context: Context) -> Iterator[Remark]:
    edit = context.event.action
    if isinstance(edit, Edit) and not context.event.has_failed:
        for part in by_project(texts_before(edit, context.workspaces), context.workspaces):
            if may_be_linted(part):
                yield from _introduced(context, part)


def _introduced(context: Context, part: ProjectEdit) -> Iterator[Remark]:
    workspace = part.workspace
    after = workspace.tree(() if workspace.project.is_marked else part.contents)
    # What the tree leaves out though it exists is ignored by git, and no part of the project.
    ignored = workspace.only(part.contents).paths - after.paths
    originals = {path: data for path, data in part.contents.items() if path not in ignored}
    before = Overlay(after, originals)
    settings = settings_of(find_config(after), Request())
    rules = rules_under(settings.file)
    change = change_between(before, after, settings, workspace.store, originals)
    affordable = affordable_rules(change, rules, workspace.store, PATIENCE_SECONDS)
    outcome = judge(change, affordable)
    yield from crash_notices(outcome)
    findings = [
        finding
        for finding in outcome.findings
        if finding.severity.rank >= settings.fail_on.rank or finding.rule in _TIMELY_NOTES
    ]
    approved = context.session.get(ASKED) & set(map(identity, findings))
    if approved:
        context.session.update(APPROVED, lambda known: known | approved)
    findings = [finding for finding in findings if identity(finding) not in approved]
    yield from remarks_on(findings, Effect.ADVISE, "that edit introduced these. Mend only them:")
    note_raised(context, workspace, findings)
    said = {finding.path for finding in findings if finding.rule.startswith("duplicate-")}
    for edit in change.files if len(affordable) == len(rules) else ():
        if edit.before is None and edit.file.path not in said:
            yield from lookalikes(edit.file)
