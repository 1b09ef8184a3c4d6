"""Places in a file."""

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
