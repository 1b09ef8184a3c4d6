"""Before an edit: stop only what no later edit elsewhere could cure."""

from collections.abc import Iterator
from pathlib import Path

from vglint.config.loading import CONFIG_NAMES, find_config
from vglint.config.request import Request
from vglint.engine.compare import judge
from vglint.engine.lint import Outcome
from vglint.engine.registry import rules_under
from vglint.engine.scan import settings_of
from vglint.guard.catalog import Profile
from vglint.guard.context import Context
from vglint.guard.edits.files import ProjectEdit, by_project, may_be_linted, texts_after
from vglint.guard.edits.findings import WEAKENING, crash_notices, identity, remarks_on
from vglint.guard.edits.hiding import hidden_by_edit
from vglint.guard.edits.ledger import ASKED
from vglint.guard.edits.outcomes import note_raised
from vglint.guard.edits.own_settings import changes_to_own_settings
from vglint.guard.edits.search_first import unsearched_new_files
from vglint.guard.events import Edit
from vglint.guard.verdict import Effect, Remark
from vglint.model.errors import nearest_name
from vglint.model.findings import Finding, Severity
from vglint.model.text import printable
from vglint.snapshot.base import Snapshot
from vglint.snapshot.overlay import Overlay

# The change rules that go to the user, each from this severity up.
_FOR_THE_USER = {WEAKENING: Severity.ERROR, "check-loosening": Severity.WARNING}
_ELISION = "elided-code"
_MOST_SUGGESTIONS = 3


def check_proposed_edit(context: Context) -> Iterator[Remark]:
    if not isinstance(edit := context.event.action, Edit):
        return
    texts, missing = texts_after(edit)
    yield from changes_to_own_settings(context, edit, texts)
    yield from (_no_such_file(context, path) for path in missing)
    for part in by_project(texts, context.workspaces):
        if may_be_linted(part):
            yield from _lint(context, part)
            yield from unsearched_new_files(context, part)


def _lint(context: Context, part: ProjectEdit) -> Iterator[Remark]:
    # The edited files alone clear nearly every edit. Only its package can tell that one is a test,
    # and only the whole project that an assertion has moved.
    alone = part.workspace.only([*part.contents, *CONFIG_NAMES])
    outcome, hidden = _judge(context, part, alone, is_partial=True)
    effects = {_effect_of(finding) for finding in outcome.findings} - {None}
    effects |= {Effect.ASK} if hidden else set()
    if effects == {Effect.DENY} and len(part.contents) == 1:
        outcome, hidden = _judge(context, part, part.workspace.package_around(*part.contents))
    elif effects:
        outcome, hidden = _judge(context, part, part.workspace.tree(part.contents))
    yield from crash_notices(outcome)
    project = part.workspace.project
    findings = [f for f in outcome.findings if _effect_of(f) and not project.ignores(f.path)]
    denied = [finding for finding in findings if _effect_of(finding) is Effect.DENY]
    asked = [finding for finding in findings if _effect_of(finding) is Effect.ASK]
    yield from remarks_on(denied, Effect.DENY, "nothing was written. Mend this and try again:")
    yield from remarks_on(asked, Effect.ASK, "this edit weakens the project's checks:")
    hidden = [finding for finding in hidden if not project.ignores(finding.path)]
    yield from remarks_on(hidden, Effect.ASK, "this edit hides these from vglint:")
    asked += hidden
    note_raised(context, part.workspace, [*denied, *asked])
    if asked:
        context.session.update(ASKED, lambda known: known | set(map(identity, asked)))


def _judge(
    context: Context, part: ProjectEdit, before: Snapshot, *, is_partial: bool = False
) -> tuple[Outcome, list[Finding]]:
    """What the edit would introduce, and what it would hide."""
    settings = settings_of(find_config(before), Request())
    rules = rules_under(settings.file)
    after = Overlay(before, part.contents)
    indexer = part.workspace.indexer
    change = indexer.change(before, after, settings, part.contents, is_partial=is_partial)
    change.is_strict = context.profile is Profile.STRICT
    outcome = judge(
        change, [r for r in rules if r.is_local or r.name in (*_FOR_THE_USER, _ELISION)]
    )
    return outcome, hidden_by_edit(context, part.workspace, change)


def _effect_of(finding: Finding) -> Effect | None:
    if finding.rule in _FOR_THE_USER:
        return Effect.ASK if finding.severity.rank >= _FOR_THE_USER[finding.rule].rank else None
    return Effect.DENY if finding.severity is Severity.ERROR else None


def _no_such_file(context: Context, path: Path) -> Remark:
    workspace = context.workspaces.around(path)
    paths = workspace.tree().paths
    names = {other.rpartition("/")[2] for other in paths}
    nearest = nearest_name(path.name, names, cutoff=0.7)
    near = [other for other in paths if other.rpartition("/")[2] == nearest]
    near += (
        other for other in paths if path.stem in other.rpartition("/")[2] and other not in near
    )
    fix = " or ".join(f"`{other}`" for other in near[:_MOST_SUGGESTIONS])
    advice = f"did you mean {fix}?" if near else "list the folder to find it, or create it"
    return Remark("missing-file", Effect.DENY, printable(f"`{path}` does not exist; {advice}"))
