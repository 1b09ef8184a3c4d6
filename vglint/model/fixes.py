"""Edits that mend a finding, and laying them over a file's bytes."""

import re
from collections.abc import Iterable

import webencodings
from msgspec import Struct

from vglint.model.span import Span
from vglint.model.text import decode

_LINE_END = re.compile(r"\r\n?|\n")


class TextEdit(Struct, frozen=True, array_like=True, order=True):
    span: Span
    content: str = ""
    """What takes the span's place, with plain newlines."""

    def overlaps(self, other: "TextEdit") -> bool:
        """Two insertions at one point do not, and nor does an edit overlap its equal."""
        one, two = self.span, other.span
        return (
            self != other
            and (one.row, one.column) < (two.end_row, two.end_column)
            and (two.row, two.column) < (one.end_row, one.end_column)
        )


class Fix(Struct, frozen=True, array_like=True):
    message: str
    edits: tuple[TextEdit, ...]
    """All in the finding's own file."""
    is_safe: bool = False
    """It cannot change what working code does, and no other fix can have been meant."""
    group: str = ""
    """Of a file's fixes that share one, only the first is applied before the file is read again."""

    @property
    def applicability(self) -> str:
        return "safe" if self.is_safe else "unsafe"

    def clashes(self, other: "Fix") -> bool:
        is_rival = bool(self.group) and self.group == other.group and self.edits != other.edits
        return is_rival or any(one.overlaps(two) for one in self.edits for two in other.edits)


def edited(data: bytes, edits: Iterable[TextEdit]) -> bytes:
    """All other bytes stay as they are. Raises ValueError if the edits cannot be placed."""
    _, encoding = webencodings.decode(data[:4], webencodings.UTF8)
    text = data.decode(encoding.name, "surrogateescape")
    start = int(text.startswith("\ufeff"))
    if len(_LINE_END.sub("\n", text)) - start != len(decode(data)):
        raise ValueError("its columns are uncertain, since it is not valid text")
    ends = [*_LINE_END.finditer(text)]
    starts, newline = [start, *(end.end() for end in ends)], ends[0][0] if ends else "\n"

    def offset(row: int, column: int) -> int:
        return starts[row - 1] + column - 1 if row <= len(starts) else len(text)

    parts: list[str] = []
    done = 0
    for edit in sorted(set(edits)):
        first = offset(edit.span.row, edit.span.column)
        parts += (text[done:first], edit.content.replace("\n", newline))
        done = max(done, offset(edit.span.end_row, edit.span.end_column))
    return "".join([*parts, text[done:]]).encode(encoding.name, "surrogateescape")
