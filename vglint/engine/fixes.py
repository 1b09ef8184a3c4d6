"""Finding the fixes for findings, and dropping those that would do harm."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from vglint.config.request import Request
from vglint.engine.compare import judge
from vglint.engine.lint import Outcome, lint
from vglint.engine.registry import rules_under
from vglint.engine.scan import Indexer, settings_of
from vglint.index.change import FileChange
from vglint.index.index import Index
from vglint.model.errors import describe_crash
from vglint.model.findings import Finding
from vglint.model.fixes import Fix, TextEdit, edited
from vglint.model.result import Crash
from vglint.model.span import Span
from vglint.snapshot.base import Snapshot
from vglint.snapshot.overlay import Overlay
from vglint.syntax.dialects import NOTEBOOK, PYTHON, TEXT, TYPESCRIPT
from vglint.syntax.outline import syntax_errors

SUPPRESSION = "suppression"
_COMMENTS = {PYTHON: ("# {}",), TYPESCRIPT: ("// {}", "{{/* {} */}}"), TEXT: ()}


def add_fixes(index: Index, outcome: Outcome) -> None:
    """Gives each finding the fix that its rule proposes. A notebook's code is never rewritten."""
    fixers = {rule.name: rule.fix for rule in rules_under(index.settings.file)}
    for at, finding in enumerate(outcome.findings):
        fixer, file = fixers.get(finding.rule), index.file(finding.path)
        if fixer and file and file.dialect != NOTEBOOK:
            try:
                outcome.findings[at] = replace(finding, fix=fixer(finding, file))
            except Exception as error:
                outcome.crashes.append(Crash(finding.rule, file.path, describe_crash(error)))


def with_suppressions(finding: Finding, index: Index) -> Iterator[Finding]:
    """With each kind of comment that may silence it from above. A trial tells which does."""
    file, row = index.files[finding.path], finding.span.row
    line = "".join(file.lines[row - 1 : row]) if file.dialect != NOTEBOOK else ""
    indent = line[: len(line) - len(line.lstrip())]
    for comment in _COMMENTS.get(file.language, ("// {}",)) if line else ():
        text = comment.format(f"vglint: ignore[{finding.rule}]")
        edit = TextEdit(Span.line(row), f"{indent}{text}\n")
        yield replace(
            finding, fix=Fix(f"suppress `{finding.rule}` here", (edit,), group=SUPPRESSION)
        )


def compatible(findings: Iterable[Finding]) -> list[Finding]:
    """Those whose fixes can be applied together. The earlier of two rivals wins."""
    chosen: dict[str, list[Fix]] = defaultdict(list)
    kept = []
    for finding in findings:
        if finding.fix and not any(map(finding.fix.clashes, chosen[finding.path])):
            chosen[finding.path].append(finding.fix)
            kept.append(finding)
    return kept


def fixed_files(snapshot: Snapshot, findings: Iterable[Finding]) -> dict[str, bytes]:
    """Raises ValueError or OSError."""
    edits: dict[str, list[TextEdit]] = defaultdict(list)
    for finding in findings:
        edits[finding.path] += finding.fix.edits if finding.fix else ()
    return {path: edited(snapshot.read(path), edits[path]) for path in edits}


class Trial:
    """Tries fixes in memory, by the project's config whatever the command line selects."""

    def __init__(self, index: Index, indexer: Indexer) -> None:
        self._snapshot = index.snapshot
        self._indexer = indexer
        self._settings = settings_of(index.settings.file, Request())
        self._rules = [one for one in rules_under(index.settings.file) if not one.check_change]
        self._own_settings = index.settings

    def passing(self, findings: Sequence[Finding]) -> list[Finding]:
        """Of compatible fixes, those that are sound, and sound together."""
        sound: list[Finding] = []
        pending = [findings] if findings else []
        while pending:
            batch = pending.pop()
            if self._is_sound([*sound, *batch]):
                sound += batch
            elif len(batch) > 1:
                pending += (batch[len(batch) // 2 :], batch[: len(batch) // 2])
        return sound

    def without_unsound_fixes(self, findings: Sequence[Finding]) -> list[Finding]:
        untried, sound = [one for one in findings if one.fix], set[Finding]()
        while batch := compatible(untried):
            sound.update(self.passing(batch))
            tried = {*batch}
            untried = [one for one in untried if one not in tried]
        return [one if one in sound else replace(one, fix=None) for one in findings]

    def _is_sound(self, findings: Sequence[Finding]) -> bool:
        """The result must parse, gain no finding, and lose those that were to be mended."""
        try:
            files = fixed_files(self._snapshot, findings)
        except (ValueError, OSError):
            return False
        after = Overlay(self._snapshot, files)
        change = self._indexer.change(self._snapshot, after, self._settings, files)
        if len(change.files) < len(files) or any(map(_is_broken, change.files)):
            return False
        outcome = judge(change, self._rules)
        return not (outcome.findings or outcome.crashes) and self._mends(findings, after)

    def _mends(self, findings: Sequence[Finding], after: Snapshot) -> bool:
        request = Request(flags=self._own_settings.flags, config=self._own_settings.file)
        wanted = Counter((one.rule, one.path, one.key) for one in findings)
        names = {one.rule for one in findings}
        # Which member of a group is reported depends on the others.
        rules = [one for one in self._rules if one.name in names and not one.clustered]
        counts = []
        for side in (self._snapshot, after):
            index = self._indexer.index(side, request)
            files = (index.files[path] for path in {one.path for one in findings})
            counts.append(Counter((f.rule, f.path, f.key) for f in lint(files, rules).findings))
        old, new = counts
        return all(new[key] <= max(0, old[key] - number) for key, number in wanted.items())


def _is_broken(edit: FileChange) -> bool:
    if edit.before is None or edit.file.language == TEXT:
        return False
    errors = len(edit.file.fact(syntax_errors))
    return bool(edit.file.unread) or errors > len(edit.before.fact(syntax_errors))
