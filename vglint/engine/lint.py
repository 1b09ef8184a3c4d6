"""Running the enabled rules on the files of an index."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from msgspec.structs import replace

from vglint.engine.rule import Rule
from vglint.engine.suppression import is_silenced
from vglint.index.change import FileChange
from vglint.index.index import SourceFile
from vglint.model.errors import describe_crash
from vglint.model.findings import Diagnostic, Finding, Related
from vglint.model.result import Crash
from vglint.model.text import digest
from vglint.syntax.dialects import NOTEBOOK


@dataclass
class Outcome:
    files: list[SourceFile]
    """The files that were checked."""
    findings: list[Finding] = field(default_factory=list)
    crashes: list[Crash] = field(default_factory=list)
    is_change: bool = False


def lint(files: Iterable[SourceFile], rules: Sequence[Rule]) -> Outcome:
    outcome = Outcome(list(files))
    rules_for = cache(lambda dialect: [rule for rule in rules if rule.is_for(dialect)])
    for file in outcome.files if rules else ():
        try:
            summary = file.full_summary
        except Exception as error:
            outcome.crashes.append(Crash("roles", file.path, describe_crash(error)))
            continue
        unwanted = {r.name for r in rules} - file.settings.enabled if summary.crashes else ()
        outcome.crashes += (
            Crash(name, file.path, cause)
            for name, cause in summary.crashes.items()
            if name not in unwanted
        )
        found = summary.diagnostics
        busy = [rule for rule in rules_for(file.dialect) if rule.check_file or rule.name in found]
        _run(busy, file, None, outcome)
    return outcome


def lint_changes(edits: Iterable[FileChange], rules: Sequence[Rule]) -> Outcome:
    outcome = Outcome([])
    for edit in edits:
        _run(rules, edit.file, edit, outcome)
    return outcome


def _run(rules: Sequence[Rule], file: SourceFile, edit: FileChange | None, into: Outcome) -> None:
    enabled = file.settings.enabled
    findings: list[Finding] = []
    for rule in rules:
        if rule.name not in enabled or not rule.is_for(file.dialect):
            continue
        try:
            for diagnostic in rule.change_diagnostics(edit) if edit else rule.diagnostics(file):
                home = (edit and edit.change.after.file(diagnostic.path)) or file
                if not is_silenced(rule, diagnostic, home):
                    findings.append(finding_of(rule, diagnostic, home))
        except Exception as error:
            into.crashes.append(Crash(rule.name, file.path, describe_crash(error)))
    into.findings += with_fingerprints(findings) if findings else ()


def finding_of(rule: Rule, diagnostic: Diagnostic, file: SourceFile) -> Finding:
    definition = file.definition_at(diagnostic.span.row)
    return Finding(
        rule=rule.name,
        severity=file.settings.severities.get(rule.name) or diagnostic.severity or rule.severity,
        path=file.path,
        span=diagnostic.span,
        message=diagnostic.message,
        help=diagnostic.help,
        related=tuple(_placed(one, file) for one in diagnostic.related),
        symbol=definition.qualified_name if definition else "",
        key=diagnostic.key or diagnostic.message,
        cluster=diagnostic.cluster,
        meant=diagnostic.meant,
        place=file.place(diagnostic.span) if file.dialect == NOTEBOOK else None,
    )


def _placed(related: Related, file: SourceFile) -> Related:
    home = file.index.file(path := related.path or file.path)
    return Related(home.place(related.span).span if home else related.span, related.message, path)


def with_fingerprints(findings: Iterable[Finding]) -> Iterator[Finding]:
    """One finding a rule and place, in order, each with an id that survives moving lines."""
    places = {(f.path, f.span.row, f.span.column, f.rule): f for f in reversed(list(findings))}
    seen: Counter[tuple[str, ...]] = Counter()
    for _, finding in sorted(places.items()):
        identity = (finding.rule, finding.path, finding.symbol, finding.key)
        seen[identity] += 1
        yield replace(finding, fingerprint=digest(*identity, str(seen[identity])))
