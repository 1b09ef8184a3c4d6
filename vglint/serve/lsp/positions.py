"""From vglint's findings and edits to the protocol's, in the encoding that the editor chose."""

from lsprotocol import types
from pygls.workspace import PositionCodec

from vglint.model.findings import Finding, Severity
from vglint.model.fixes import TextEdit
from vglint.model.span import Span
from vglint.model.text import decode

_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.NOTE: types.DiagnosticSeverity.Information,
}


class Positions:
    """In one version of one file."""

    def __init__(self, data: bytes, codec: PositionCodec) -> None:
        self._lines = decode(data).split("\n")
        self._newline = "\r\n" if b"\r\n" in data else "\n"
        # vglint counts columns without a byte order mark, but an editor may have sent one.
        self._lines[0] = "\ufeff" * data.startswith("\ufeff".encode()) + self._lines[0]
        self._codec = codec

    def range_of(self, span: Span) -> types.Range:
        return types.Range(self._at(span.row, span.column), self._at(span.end_row, span.end_column))

    def _at(self, row: int, column: int) -> types.Position:
        if row > len(self._lines):
            row, column = len(self._lines), len(self._lines[-1]) + 1
        line = self._lines[row - 1]
        before = line[: column - 1 + (row == 1 and line.startswith("\ufeff"))]
        return types.Position(row - 1, self._codec.client_num_units(before))

    def edit(self, edit: TextEdit) -> types.TextEdit:
        return types.TextEdit(self.range_of(edit.span), edit.content.replace("\n", self._newline))

    def replacement(self, data: bytes) -> types.TextEdit:
        """Of the whole text."""
        return self.edit(TextEdit(Span(1, 1, len(self._lines) + 1, 1), decode(data)))

    def diagnostic(
        self, finding: Finding, related: list[types.DiagnosticRelatedInformation]
    ) -> types.Diagnostic:
        return types.Diagnostic(
            range=self.range_of(finding.span),
            message=f"{finding.message}\nhelp: {finding.help}",
            severity=_SEVERITIES[finding.severity],
            code=finding.rule,
            source="vglint",
            related_information=related or None,
        )
