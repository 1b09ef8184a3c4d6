"""What rules yield, and what the engine makes of it."""

from enum import StrEnum

from msgspec import Struct

from vglint.model.fixes import Fix
from vglint.model.roles import Role
from vglint.model.span import Place, Span


class Severity(StrEnum):
    NOTE = "note"
    WARNING = "warning"
    ERROR = "error"

    @property
    def rank(self) -> int:
        return list(Severity).index(self)


class Related(Struct, frozen=True, array_like=True):
    """Another place that explains a finding. Without a path, it is in the same file."""

    span: Span
    message: str
    path: str | None = None


class Diagnostic(Struct, frozen=True, omit_defaults=True):
    """A rule's claim about one place, before roles, settings and suppressions apply."""

    span: Span
    message: str
    help: str
    """The one smallest fix."""
    related: tuple[Related, ...] = ()
    severity: Severity | None = None
    """Replaces the rule's severity."""
    skip: Role | None = None
    """Adds to the roles that the rule skips."""
    markers: tuple[str, ...] | None = None
    """Replaces the other linters' markers that the rule obeys."""
    key: str = ""
    """What makes this the same finding after an edit. Never a line number."""
    cluster: str = ""
    """Shared by the members of one group, such as a cycle: see `Index.in_change`."""
    secret: bool = False
    """The text in `span` is masked wherever it would be shown."""
    waived: bool = False
    """A marker that the rule reads for itself silences it, as a suppression comment would."""
    data: str = ""
    """For the rule's own `refine` step."""
    meant: str = ""
    """The name that was probably meant, for the rule's `fix`."""
    path: str = ""
    """Of the file that a change rule reports on, if it is another than the one that changed."""


class Finding(Struct, frozen=True):
    """A diagnostic that stands. Paths are relative to the project root."""

    rule: str
    severity: Severity
    path: str
    span: Span
    message: str
    help: str
    related: tuple[Related, ...]
    symbol: str
    """The qualified name of the enclosing definition."""
    key: str
    cluster: str = ""
    fingerprint: str = ""
    meant: str = ""
    fix: Fix | None = None
    place: Place | None = None
    """In a notebook, `span` is in the code of its cells, and this is in its JSON."""

    @property
    def stored_span(self) -> Span:
        return self.place.span if self.place else self.span

    @property
    def cell(self) -> int | None:
        return self.place.cell if self.place else None
