"""All that a report needs from a check of one project, with no index behind it."""

from typing import NamedTuple

from msgspec import Struct

from vglint.model.findings import Finding, Severity
from vglint.model.span import Span


class Crash(NamedTuple):
    culprit: str
    path: str
    cause: str

    def __str__(self) -> str:
        return f"`{self.culprit}` crashed on {self.path}: {self.cause}"


class Result(Struct, frozen=True):
    findings: list[Finding]
    crashes: list[Crash]
    warnings: list[str]
    """About the run, not the code."""
    secrets: dict[str, list[Span]]
    """What to mask in each file with a finding. A file that is not here must not be quoted."""
    fail_on: Severity
    is_change: bool
    files_read: int
    files_unread: int
    files_partly_read: int
    files_in_other_languages: int
    """Source files that were only searched for secrets."""
