"""Places in a file."""

from collections.abc import Iterable

from msgspec import Struct


class Span(Struct, frozen=True, array_like=True, order=True, gc=False):
    """Rows and columns count from 1, columns in characters. The end column is exclusive."""

    row: int
    column: int
    end_row: int
    end_column: int

    @classmethod
    def line(cls, row: int) -> "Span":
        """The start of a row, for findings about a whole line or file."""
        return cls(row, 1, row, 1)

    def contains(self, other: "Span") -> bool:
        starts_inside = (self.row, self.column) <= (other.row, other.column)
        return starts_inside and (other.end_row, other.end_column) <= (
            self.end_row,
            self.end_column,
        )


class Place(Struct, frozen=True, array_like=True):
    span: Span
    cell: int | None = None
    """Of a notebook, counted from 1 among cells of every kind."""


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
