"""The findings that an agent may not silence by itself: secrets, and those about the checks."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from msgspec.structs import replace

from vglint.config.request import Request
from vglint.engine.lint import finding_of
from vglint.engine.registry import rules_under
from vglint.engine.rule import INTEGRITY, Rule
from vglint.engine.suppression import is_silenced
from vglint.guard.context import Context
from vglint.guard.edits.findings import WEAKENING
from vglint.guard.edits.ledger import baseline_of
from vglint.index.change import Change, FileChange
from vglint.index.index import Index, SourceFile
from vglint.model.findings import Diagnostic, Finding, Severity
from vglint.model.outline import Suppression
from vglint.model.roles import Role
from vglint.model.span import Span
from vglint.snapshot.revisions import commit_named
from vglint.workspace.workspace import Workspace

_SECRET = "hardcoded-secret"
_ADVICE = "take the comment out and mend this, unless the user wants it silenced"

Original = Callable[[FileChange], SourceFile | None]
"""Gives the version of a file whose comments are the user's own."""


def hidden_by_edit(context: Context, workspace: Workspace, change: Change) -> list[Finding]:
    """A comment that an earlier edit added does not count as the user's."""

    @cache
    def committed() -> Index:
        repository = workspace.project.repository
        if not repository:
            return change.before
        baseline = baseline_of(context.session, workspace.project.root)
        head = baseline.head if baseline else commit_named(repository, "HEAD")
        return workspace.indexer.index(
            workspace.tree_at(head), Request(config=change.after.settings.file)
        )

    hidden = hidden_findings(change.files, lambda edit: committed().file(edit.file.path))
    return [*hidden, *_tests_marked_as_generated(change)]


def _tests_marked_as_generated(change: Change) -> Iterator[Finding]:
    """Once such a mark is committed, later edits to the file are no longer judged."""
    rule = next(one for one in rules_under(change.after.settings.file) if one.name == WEAKENING)
    mark = Diagnostic(
        Span.line(1),
        "a new comment marks this test file as generated",
        _ADVICE,
        severity=Severity.WARNING,
    )
    for edit in change.files:
        old, new = edit.before, edit.after
        if not (old and new and WEAKENING in new.settings.enabled and Role.TEST in old.roles):
            continue
        if new.summary.generated and not old.summary.generated:
            yield finding_of(rule, mark, new)


def hidden_findings(
    edits: Iterable[FileChange], original: Original = lambda edit: edit.before
) -> list[Finding]:
    """What these edits leave silenced by a comment that the original file lacks."""
    return [
        replace(finding, help=_ADVICE, key=f"hidden {finding.key}")
        for edit in edits
        if (file := edit.after) and file.is_own
        for rule in rules_under(file.index.settings.file)
        if _may_be_hidden(rule, file)
        for diagnostic in [*_hidden(rule, edit, original)] or _switches(rule, edit)
        if (finding := finding_of(rule, diagnostic, file)).severity is not Severity.NOTE
    ]


def _may_be_hidden(rule: Rule, file: SourceFile) -> bool:
    """It saves running a rule again on the many files that could not silence it."""
    if rule.name not in file.settings.enabled or file.language not in rule.languages:
        return False
    if rule.group != INTEGRITY:
        return rule.name == _SECRET
    tools = {"vglint", *(marker.partition(":")[0] for marker in rule.markers)}
    return any(comment.tool in tools for comment in file.summary.suppressions)


def _hidden(rule: Rule, edit: FileChange, original: Original) -> Iterator[Diagnostic]:
    file = edit.file
    found = (*rule.diagnostics(file), *rule.change_diagnostics(edit))
    if not (silenced := [one for one in found if is_silenced(rule, one, file)]):
        return
    older = Counter(
        one.key or one.message
        for one in (rule.diagnostics(edit.before) if edit.before else ())
        if edit.before and is_silenced(rule, one, edit.before)
    )
    for diagnostic in sorted(silenced, key=lambda one: one.span.row in edit.added_rows):
        older[key := diagnostic.key or diagnostic.message] -= 1
        if older[key] < 0 and not _is_users_choice(diagnostic, file, original(edit)):
            yield diagnostic


def _is_users_choice(diagnostic: Diagnostic, file: SourceFile, original: SourceFile | None) -> bool:
    covering = [one for one in file.summary.suppressions if one.covers(diagnostic.span.row)]
    return bool(covering) and set(covering).isdisjoint(_comments_beyond(original, file))


def _switches(rule: Rule, edit: FileChange) -> Iterator[Diagnostic]:
    """A comment that names the rule hides nothing yet, but would hide what the next edit does."""
    meaning = edit.file.index.settings.selectors.meaning
    for comment in _comments_beyond(edit.before, edit.file, by_line=False):
        if comment.tool == "vglint" and any(rule.name in meaning(code) for code in comment.codes):
            message = f"a new comment switches `{rule.name}` off"
            yield Diagnostic(comment.span, message, _ADVICE, severity=Severity.WARNING)


def _comments_beyond(
    old: SourceFile | None, new: SourceFile, *, by_line: bool = True
) -> Iterator[Suppression]:
    """With `by_line`, a comment is new if the code beside it is."""

    def described(comment: Suppression, file: SourceFile) -> tuple[object, ...]:
        line = "".join(file.lines[comment.span.row - 1 : comment.span.row]) if by_line else ""
        is_wide = comment.last_row > file.line_count
        return comment.tool, comment.codes, is_wide, line.strip()

    known = Counter(described(one, old) for one in old.summary.suppressions) if old else Counter()
    for comment in new.summary.suppressions:
        known[description := described(comment, new)] -= 1
        if known[description] < 0:
            yield comment
