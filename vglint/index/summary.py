"""All that is kept of a file once its tree is gone."""

from msgspec import Raw, Struct

from vglint.model.findings import Diagnostic
from vglint.model.outline import Suppression
from vglint.model.span import Span


class Summary(Struct, omit_defaults=True):
    """Only what the file's bytes decide: no path, role or setting."""

    line_count: int = 0
    unread: str = ""
    """Why the file was skipped."""
    partly_unread: Span | None = None
    """Where the code is nested too deeply to follow."""
    generated: bool = False
    diagnostics: dict[str, list[Diagnostic]] = {}
    suppressions: list[Suppression] = []
    secrets: list[Span] = []
    facts: dict[str, Raw] = {}
    crashes: dict[str, str] = {}
    """What went wrong, by the name of the rule or fact."""
