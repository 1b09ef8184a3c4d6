"""Expressions, types and declarations as plain data, with only what decides a type left in."""

from __future__ import annotations

from enum import IntEnum

from msgspec import Struct


class Op(IntEnum):
    UNKNOWN = 0
    NAME = 1
    """One that is not local: declared in the file or its package, imported, or built in."""
    BUILTIN = 2
    """A type of the language's own, whatever the file has shadowed."""
    MODULE = 3
    """The module that the name specifies."""
    SELECT = 4
    CALL = 5
    """A function's result at `position`, or a new instance of a type."""
    INDEX = 6
    """An item of the first part, or that part given the others as type arguments."""
    ELEMENT = 7
    """The variable at `position` of a loop over the first part."""
    INSTANCE = 8
    """A value of a type, as opposed to the type itself."""
    AWAIT = 9
    EITHER = 10
    """Any of the parts. It is known only if they agree."""
    TUPLE = 11
    SELF = 12
    """The type that a method was looked up on."""
    TYPE_PARAMETER = 13
    INLINE = 14
    """A type or function that is declared in place."""


class Term(Struct, frozen=True, array_like=True, gc=False, cache_hash=True):
    op: Op
    name: str = ""
    parts: tuple[Term, ...] = ()
    position: int = 0
    declaration: Declaration | None = None


UNKNOWN = Term(Op.UNKNOWN)
SELF = Term(Op.SELF)


class Passing(IntEnum):
    POSITIONAL = 0
    EITHER = 1
    KEYWORD = 2
    REST = 3
    """Any number of further positional arguments."""
    ANY_KEYWORD = 4


class Parameter(Struct, frozen=True, array_like=True, gc=False):
    name: str
    passing: Passing = Passing.POSITIONAL
    is_optional: bool = False
    term: Term = UNKNOWN
    """Its type, where a language checks the fields of a literal against it."""


class Form(IntEnum):
    VARIABLE = 0
    """Or a field, a property or a constant."""
    FUNCTION = 1
    TYPE = 2
    INTERFACE = 3
    """A type whose values are of other types."""
    ALIAS = 4
    MODULE = 5


class Declaration(Struct, frozen=True, array_like=True, gc=False):
    name: str
    form: Form = Form.VARIABLE
    term: Term = UNKNOWN
    """A variable's value, a function's result, or the type that a type is defined as."""
    parameters: tuple[Parameter, ...] | None = None
    """None if they are not known."""
    members: tuple[Declaration, ...] = ()
    """Of a type. Those of a function are its overloads."""
    bases: tuple[Term, ...] = ()
    marks: tuple[str, ...] = ()
    """What else its language needs to know, such as `static` or `optional`."""
    is_open: bool = False
    """It may have members that are not listed."""


def apply(op: Op, operand: Term, *others: Term, name: str = "", position: int = 0) -> Term:
    """What is done to something unknown is unknown, and need not be stored."""
    return UNKNOWN if operand is UNKNOWN else Term(op, name, (operand, *others), position)


def named(name: str) -> Term:
    return Term(Op.NAME, name)


def builtin(name: str, *arguments: Term) -> Term:
    term = Term(Op.BUILTIN, name)
    return Term(Op.INDEX, "", (term, *arguments)) if arguments else term


def instance(shape: Term) -> Term:
    return apply(Op.INSTANCE, shape)


def select(owner: Term, name: str) -> Term:
    return UNKNOWN if owner is UNKNOWN else Term(Op.SELECT, name, (owner,))


def inline(declaration: Declaration) -> Term:
    return Term(Op.INLINE, declaration=declaration)


def either(terms: list[Term]) -> Term:
    distinct = [*dict.fromkeys(terms)] if len(terms) > 1 else terms
    if not distinct or UNKNOWN in distinct:
        return UNKNOWN
    return distinct[0] if len(distinct) == 1 else Term(Op.EITHER, "", tuple(distinct))


def is_larger(term: Term, most: int) -> bool:
    """A variable's term is written out wherever it is used, so a chain of them could explode."""
    pending = [term]
    for one in pending:
        pending += one.parts
        if len(pending) > most:
            return True
    return False
