"""What makes a finding the same one after its file has changed."""

from msgspec.structs import replace

from vglint.model.findings import Diagnostic
from vglint.model.text import digest

_KEY_MARGIN = 200


def with_key(diagnostic: Diagnostic, masked_lines: list[str]) -> Diagnostic:
    """Unless the rule knows better, a finding is its line of code, however it is spaced."""
    if diagnostic.key:
        return diagnostic
    span = diagnostic.span
    line = masked_lines[span.row - 1] if span.row <= len(masked_lines) else ""
    near = line[max(0, span.column - _KEY_MARGIN) : span.column + _KEY_MARGIN]
    return replace(diagnostic, key=digest("".join(near.split()).replace("'", '"').rstrip(",;")))
