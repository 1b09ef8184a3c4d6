"""What is kept of a file's tests. It holds hashes, names and places, and no literal's text."""

from enum import Enum, auto
from typing import NamedTuple

from vglint.api import Span, Struct

from .._tests.model import Call, Mode
from .tokens import Hashes

EMPTY, PRESENT = -1e-9, 1e-9
"""Slacks that tell "is empty" from other falsehoods, and "exists" from other truths."""


class Demand(Enum):
    """What a check asks of its subject, whichever framework spells it."""

    EQUAL = auto()
    NEARLY = auto()
    """Equal within the framework's own tolerance."""
    CLOSE = auto()
    CONTAINS = auto()
    BELOW = auto()
    ABOVE = auto()
    ONE_OF = auto()
    TYPE = auto()
    UNEQUAL = auto()
    TRUE = auto()
    FALSE = auto()
    LACKS = auto()
    RAISES = auto()
    HOLDS = auto()
    """A call is true. How much that says depends on what is called."""
    OTHER = auto()
    INCIDENTAL = auto()
    """It can fail, as `unwrap` can, but is not what the test is for."""


class Defeat(Enum):
    """Why a check cannot fail."""

    SWALLOWED = auto()
    UNREACHED = auto()
    TAUTOLOGY = auto()


class Operands(NamedTuple):
    subject: Hashes
    expected: Hashes


class Check(Struct, frozen=True, array_like=True, gc=False):
    span: Span
    demand: Demand
    written: Operands
    meant: Operands
    """With the variable that each starts with replaced by its value."""
    slack: float | None
    """Of two checks with one demand, that with more slack accepts more. None if unknown."""
    defeat: Defeat | None
    guard: Hashes
    """The conditions under which it runs."""

    @property
    def hashes(self) -> set[int]:
        return {*self.written.subject, *self.written.expected, *self.meant.subject}


class Row(Struct, frozen=True, array_like=True, gc=False):
    """One case in a table."""

    span: Span
    hashes: Hashes


class Routine(Struct, frozen=True, array_like=True, gc=False):
    """A test, or a function that may be a test's helper."""

    name: str
    """A digest, where the name is a string."""
    span: Span
    """Its name."""
    hashes: Hashes
    setup: str
    """A digest of its code other than the checks."""
    checks: list[Check]
    calls: list[Call]
    rows: list[Row]
    is_test: bool = False
    suite: str = ""
    """A digest."""
    mode: Mode = Mode.RUNS
    mark: Span | None = None
    """What gives it its mode."""


class Inventory(Struct, frozen=True, array_like=True):
    routines: list[Routine]
    is_whole: bool = True
    """False if a syntax error may hide a test."""
