"""One definition that may have a copy elsewhere."""

from collections.abc import Hashable
from functools import cached_property
from typing import Any, Generic, TypeVar

from vglint.api import Definition, SourceFile, Span, Struct, once


class Entry(Struct, frozen=True, array_like=True, gc=False):
    """What an eager fact says of a definition."""

    position: int
    """Among the file's definitions."""
    keys: tuple[int, ...]
    """The buckets to seek its copies in. Exact copies always share the first."""


E = TypeVar("E", bound=Entry)


class Member(Generic[E]):
    """Get one from `member_of`, so that what is learnt of it is learnt once."""

    def __init__(self, file: SourceFile, entry: E) -> None:
        self.file = file
        self.entry = entry
        self.definition = file.definitions[entry.position]
        self.name = self.definition.name
        self.memo: dict[Hashable, Any] = {}

    @property
    def place(self) -> str:
        return f"{self.file.path}:{self.definition.span.row}"

    @property
    def modifiers(self) -> str:
        """What precedes the name on its row."""
        name = self.definition.span
        return text_in(self.file, Span(name.row, 1, name.row, name.column))

    @cached_property
    def text(self) -> str:
        return text_of(self.file, self.definition)


def member_of(file: SourceFile, entry: E) -> Member[E]:
    members: dict[tuple[type, int], Member[E]] = _members(file)
    if (key := (type(entry), entry.position)) not in members:
        members[key] = Member(file, entry)
    return members[key]


@once
def _members(file: SourceFile) -> dict[tuple[type, int], Any]:
    return {}


def text_of(file: SourceFile, definition: Definition) -> str:
    """All that follows a definition's name."""
    name = definition.span
    return text_in(file, Span(name.end_row, name.end_column, definition.last_row + 1, 1))


def text_in(file: SourceFile, span: Span) -> str:
    """Suspects are read as text: a lazy fact would parse the whole of each one's file again."""
    lines = file.lines[span.row - 1 : span.end_row]
    if len(lines) > span.end_row - span.row:
        lines[-1] = lines[-1][: span.end_column - 1]
    return "\n".join(lines)[span.column - 1 :]
