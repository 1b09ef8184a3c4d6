"""All that is kept of a file once its tree is gone."""

from collections.abc import Iterable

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


def mask(lines: list[str], secrets: Iterable[Span]) -> list[str]:
    """The lines with each secret replaced by stars, so that columns stay true."""
    masked = list(lines)
    for span in secrets:
        for row in range(span.row, min(span.end_row, len(masked)) + 1):
            line = masked[row - 1]
            start = span.column - 1 if row == span.row else 0
            end = span.end_column - 1 if row == span.end_row else len(line)
            masked[row - 1] = line[:start] + "*" * (end - start) + line[end:]
    return masked
