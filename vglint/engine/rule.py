"""Declaring rules."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypedDict, Unpack

from vglint.config.schema import Options
from vglint.index.file import SourceFile
from vglint.index.index import Index
from vglint.languages.dialects import CODE
from vglint.languages.facts import Fact
from vglint.languages.source import Source
from vglint.model.findings import Diagnostic, Severity
from vglint.model.roles import NOT_PRODUCTION, Role

FileCheck = Callable[[Source], Iterable[Diagnostic]]
Refine = Callable[[Diagnostic, SourceFile], Diagnostic | None]
ProjectCheck = Callable[[SourceFile, Index], Iterable[Diagnostic]]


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
    check_source: FileCheck | None = None
    refine: Refine | None = None
    check_file: ProjectCheck | None = None

    def diagnostics(self, file: SourceFile) -> Iterator[Diagnostic]:
        """What the rule says of the code that it does not skip."""
        found: Iterable[Diagnostic] = file.summary.diagnostics.get(self.name, ())
        if self.check_file and file.language in self.languages and not file.roles & self.skip:
            found = self.check_file(file, file.index)
        for diagnostic in found:
            skip = self.skip if diagnostic.skip is None else diagnostic.skip
            if skip and (file.roles & skip or file.roles_at(diagnostic.span.row) & skip):
                continue
            if refined := self.refine(diagnostic, file) if self.refine else diagnostic:
                yield refined


def file_rule(
    name: str, *, group: str, refine: Refine | None = None, **traits: Unpack[Traits]
) -> Callable[[FileCheck], Rule]:
    """Declare a rule that reads one file's tree. Its diagnostics are cached by content.

    `refine` runs afterwards on each one, with the path, options and index at hand, and returns
    it, a changed copy, or None.
    """
    return lambda check: Rule(
        name=name,
        group=group,
        kind="file",
        docstring=check.__doc__ or "",
        check_source=check,
        refine=refine,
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
