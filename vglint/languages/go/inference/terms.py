"""Types and expressions as plain data, with only what decides a type left in.

Pointers are dropped, since a selector sees through them, and so are arguments and parameters.
"""

from enum import StrEnum

from msgspec import Struct


class Op(StrEnum):
    UNKNOWN = "?"
    NAME = "name"
    """Declared at the top of the package, imported, or built in."""
    SELECT = "."
    CALL = "call"
    """The result at `position`, or a conversion."""
    INDEX = "index"
    """An element of the first part, or that part given the others as type arguments."""
    RANGE = "range"
    """The loop variable at `position`. A receive is the first of a channel's."""
    VALUE = "value"
    """A value of a type, as opposed to the type's name."""

    FUNCTION = "func"
    """Its parts are its results."""
    SEQUENCE = "[]"
    MAP = "map"
    CHANNEL = "chan"
    RECORD = "{}"
    """A struct or an interface."""
    MEMBER = "member"
    EMBEDDED = "embed"
    TYPE_PARAMETER = "$"

    DEFINED = "type"
    ALIAS = "="


class Term(Struct, frozen=True, array_like=True, gc=False):
    op: Op
    name: str = ""
    parts: tuple["Term", ...] = ()
    position: int = 0


UNKNOWN = Term(Op.UNKNOWN)


def compose(op: Op, *parts: Term, name: str = "", position: int = 0) -> Term:
    return Term(op, name, parts, position)
