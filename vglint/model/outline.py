"""What every language says about a file, in the same words."""

from enum import StrEnum

from msgspec import Struct

from vglint.model.roles import Role
from vglint.model.span import Span


class Kind(StrEnum):
    FUNCTION = "function"
    METHOD = "method"
    CLASS = "class"
    """A class, struct or union."""
    INTERFACE = "interface"
    """An interface, trait or Protocol."""
    ENUM = "enum"
    ALIAS = "alias"
    CONSTANT = "constant"
    VARIABLE = "variable"
    MODULE = "module"
    MACRO = "macro"


class Definition(Struct, frozen=True, array_like=True, gc=False):
    """A named thing at the top of a file, or in one of its classes, impls or inline modules."""

    name: str
    kind: Kind
    span: Span
    """The name."""
    first_row: int
    last_row: int
    parent: str = ""
    """The dotted names of the types and modules around it; in Go, the receiver's type."""
    exported: bool = True

    @property
    def qualified_name(self) -> str:
        return f"{self.parent}.{self.name}" if self.parent else self.name


class Region(Struct, frozen=True, array_like=True, gc=False):
    """Rows that have a role of their own, such as an inline test module."""

    role: Role
    first_row: int
    last_row: int


LAST_ROW = 2**31


class Suppression(Struct, frozen=True, array_like=True):
    """A comment or attribute that tells some tool to be quiet on some rows."""

    tool: str
    """`vglint`, or another tool's word: `noqa`, `eslint`, `nolint`, `allow`."""
    codes: tuple[str, ...]
    """Empty when it silences everything that the tool checks."""
    span: Span
    first_row: int
    last_row: int
    has_reason: bool

    def covers(self, row: int) -> bool:
        return self.first_row <= row <= self.last_row
