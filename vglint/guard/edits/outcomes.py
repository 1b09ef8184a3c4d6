"""What became of each finding that a request raised. The journal keeps it, for reports."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from vglint.engine.lint import finding_of
from vglint.engine.registry import rules_under
from vglint.engine.rule import Rule
from vglint.engine.suppression import is_silenced
from vglint.guard.context import Context
from vglint.guard.edits.findings import identity
from vglint.guard.edits.ledger import APPROVED, RAISED, baseline_of
from vglint.guard.verdict import Effect, Remark
from vglint.index.change import edit_of
from vglint.index.index import Index, SourceFile
from vglint.model.findings import Finding
from vglint.model.text import printable
from vglint.secrets.redaction import redact
from vglint.workspace.workspace import Workspace

FIXED, IGNORED, SUPPRESSED = "finding-fixed", "finding-ignored", "finding-suppressed"


def note_raised(context: Context, workspace: Workspace, findings: Iterable[Finding]) -> None:
    """Only those in a project that the request follows: no other is looked at again."""
    raised = {identity(one): (one.rule, redact(printable(one.path))) for one in findings}
    if raised and baseline_of(context.session, workspace.project.root):
        context.session.update(RAISED, lambda known: known | raised)


def settle(
    context: Context,
    indexes: Sequence[Index],
    standing: Collection[str],
    spared: Collection[str] = (),
) -> Iterator[Remark]:
    """`spared` findings stay open, since the agent is about to get another turn at them."""
    raised, approved = context.session.get(RAISED), context.session.get(APPROVED)
    if not raised:
        return
    context.session.update(RAISED, lambda known: {k: v for k, v in known.items() if k in spared})
    for key, (rule, path) in raised.items():
        if key in spared:
            continue
        if key in standing:
            name = SUPPRESSED if key in approved else IGNORED
        else:
            is_silent = any(
                _is_newly_silenced(one, file, raised.keys() - {key})
                for index in indexes
                for one in rules_under(index.settings.file)
                if one.name == rule and (file := index.file(path))
            )
            name = SUPPRESSED if is_silent else FIXED
        yield Remark(name, Effect.RECORD, rule, path=path, key=key)


def _is_newly_silenced(rule: Rule, file: SourceFile, others: Collection[str]) -> bool:
    """An older comment may hide a twin of the finding."""
    if not file.is_edited:
        return False
    older = _count_silenced(rule, file.before, others) if file.before else 0
    return _count_silenced(rule, file, others) > older


def _count_silenced(rule: Rule, file: SourceFile, others: Collection[str]) -> int:
    """A comment on a finding's own line changes its identity, so any but the `others` may be it."""
    of_change = rule.change_diagnostics(edit) if (edit := edit_of(file)) else ()
    return sum(
        is_silenced(rule, diagnostic, file)
        and identity(finding_of(rule, diagnostic, file)) not in others
        for diagnostic in (*rule.diagnostics(file), *of_change)
    )
