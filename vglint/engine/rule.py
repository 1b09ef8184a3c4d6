"""Declaring rules."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypedDict, Unpack

from vglint.config.schema import Options
from vglint.index.change import FileChange
from vglint.index.index import Index, SourceFile
from vglint.model.findings import Diagnostic, Finding, Severity
from vglint.model.fixes import Fix
from vglint.model.roles import NOT_PRODUCTION, Role
from vglint.syntax.dialects import CODE, DIALECTS, UNKNOWN
from vglint.syntax.facts import Fact
from vglint.syntax.source import Source

FileCheck = Callable[[Source], Iterable[Diagnostic]]
Refine = Callable[[Diagnostic, SourceFile], Diagnostic | None]
ProjectCheck = Callable[[SourceFile, Index], Iterable[Diagnostic]]
ChangeCheck = Callable[[FileChange], Iterable[Diagnostic]]
Fixer = Callable[[Finding, SourceFile], Fix | None]

INTEGRITY = "integrity"
"""The group of the rules that a change cannot quietly switch off."""


class Traits(TypedDict, total=False):
    """The optional fields of `Rule`, as keywords for the decorators."""

    languages: Collection[str]
    severity: Severity
    skip: Role
    default: bool
    aliases: tuple[str, ...]
    markers: tuple[str, ...]
    facts: tuple[Fact[Any], ...]
    options: type[Options]
    clustered: bool
    unsteady: bool
    any_file: bool
    fix: Fixer


@dataclass(frozen=True, kw_only=True, eq=False)
class Rule:
    name: str
    group: str
    kind: str
    docstring: str
    languages: Collection[str] = CODE
    severity: Severity = Severity.WARNING
    skip: Role = NOT_PRODUCTION
    """Code with any of these roles is not reported."""
    default: bool = True
    aliases: tuple[str, ...] = ()
    """VibeGuard's ids."""
    markers: tuple[str, ...] = ()
    """Other linters' suppressions for the same thing, as `tool:code`."""
    facts: tuple[Fact[Any], ...] = ()
    """Gathered in the first parse. Any other fact costs a second one for each file asked."""
    options: type[Options] | None = None
    clustered: bool = False
    """Its findings are about groups, with the other members in `related`: see `Index.in_change`."""
    unsteady: bool = False
    """The same code may or may not be reported, by the date or by what is installed."""
    any_file: bool = False
    """It is also given the files of no known kind, and the text of those that cannot be parsed."""
    fix: Fixer | None = None
    """Proposes edits for a finding that stands. They are tried before any is applied."""
    grammar: str = ""
    """That of its query, if it is one of the project's own rules."""
    check_source: FileCheck | None = None
    refine: Refine | None = None
    check_file: ProjectCheck | None = None
    check_change: ChangeCheck | None = None

    @property
    def is_local(self) -> bool:
        """Whether no other file's code bears on what it finds in one."""
        return bool(self.check_source or self.grammar)

    def is_for(self, dialect: str) -> bool:
        if dialect == UNKNOWN.name:
            return self.any_file
        return DIALECTS[dialect].language in self.languages

    def diagnostics(self, file: SourceFile) -> Iterator[Diagnostic]:
        """What the rule says of the code that it does not skip."""
        found: Iterable[Diagnostic] = ()
        if self.check_source:
            found = file.full_summary.diagnostics.get(self.name, ())
        elif self.check_file and self.is_for(file.dialect) and not file.roles & self.skip:
            found = self.check_file(file, file.index)
        for diagnostic in found:
            if self._reaches(diagnostic, file) and (
                refined := self.refine(diagnostic, file) if self.refine else diagnostic
            ):
                yield refined

    def change_diagnostics(self, edit: FileChange) -> Iterator[Diagnostic]:
        if self.check_change and not edit.file.roles & self.skip:
            for one in self.check_change(edit):
                if self._reaches(one, edit.change.after.file(one.path) or edit.file):
                    yield one

    def _reaches(self, diagnostic: Diagnostic, file: SourceFile) -> bool:
        skip = self.skip | diagnostic.skip if diagnostic.skip else self.skip
        return not skip or not (file.roles & skip or file.roles_at(diagnostic.span.row) & skip)


def file_rule(
    name: str,
    *,
    group: str,
    refine: Refine | None = None,
    in_change: ChangeCheck | None = None,
    **traits: Unpack[Traits],
) -> Callable[[FileCheck], Rule]:
    """Declare a rule that reads one file's tree. Its diagnostics are cached by content.

    `refine` runs afterwards on each one, with the path, options and index at hand, and returns
    it, a changed copy, or None. `in_change` takes the rule's place where a change is judged.
    """
    return lambda check: Rule(
        name=name,
        group=group,
        kind="file",
        docstring=check.__doc__ or "",
        check_source=check,
        refine=refine,
        check_change=in_change,
        **traits,
    )


def project_rule(
    name: str, *, group: str, **traits: Unpack[Traits]
) -> Callable[[ProjectCheck], Rule]:
    """Declare a rule that judges one file by facts from the whole project."""
    return lambda check: Rule(
        name=name,
        group=group,
        kind="project",
        docstring=check.__doc__ or "",
        check_file=check,
        **traits,
    )


def change_rule(
    name: str, *, group: str, **traits: Unpack[Traits]
) -> Callable[[ChangeCheck], Rule]:
    """Declare a rule that judges each changed file by what it was before.

    Its `facts` are gathered only for changed files. At the end of an agent's turn they may be all
    that is left of a file that was never committed.
    """
    return lambda check: Rule(
        name=name,
        group=group,
        kind="change",
        docstring=check.__doc__ or "",
        check_change=check,
        **traits,
    )
