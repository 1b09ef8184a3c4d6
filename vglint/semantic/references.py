"""What one file refers to: names that it does not bind, members of values, and calls."""

from msgspec import Struct

from vglint.semantic.terms import UNKNOWN, Term


class Arguments(Struct, frozen=True, array_like=True, gc=False):
    """Of one call, or of one literal that fills in a type's fields."""

    offset: int
    """Of the name that is called, in bytes."""
    count: int
    keywords: tuple[str, ...] = ()
    has_spread: bool = False
    """It may pass any number of further positional arguments."""
    has_keyword_spread: bool = False
    is_literal: bool = False


class Uses(Struct, array_like=True, gc=False):
    """All that is done with one term."""

    term: Term
    members: dict[str, list[int]] = {}
    """Each with its offsets."""
    calls: list[Arguments] = []


class Redefinition(Struct, frozen=True, array_like=True, gc=False):
    name: str
    offset: int
    first_offset: int


class References(Struct, array_like=True):
    """Empty for a file with a syntax error, in which any of these could be misread."""

    names: dict[str, list[int]] = {}
    uses: list[Uses] = []
    redefinitions: list[Redefinition] = []


class ReferenceTable:
    """Gathers references, so that each term is stored and evaluated once."""

    def __init__(self) -> None:
        self.names: dict[str, list[int]] = {}
        self.redefinitions: list[Redefinition] = []
        self._uses: dict[Term, Uses] = {}

    def name(self, name: str, offset: int) -> None:
        # Syntax that is newer than the grammar may have been parsed as if it were a name.
        if name.rpartition(" ")[2].replace("$", "_").isidentifier() and "(" not in name:
            self.names.setdefault(name, []).append(offset)

    def member(self, receiver: Term, name: str, offset: int) -> None:
        if receiver is not UNKNOWN:
            self._of(receiver).members.setdefault(name, []).append(offset)

    def call(self, callee: Term, arguments: Arguments) -> None:
        if callee is not UNKNOWN:
            self._of(callee).calls.append(arguments)

    def _of(self, term: Term) -> Uses:
        if (uses := self._uses.get(term)) is None:
            uses = self._uses[term] = Uses(term)
        return uses

    def finished(self) -> References:
        return References(self.names, [*self._uses.values()], self.redefinitions)
