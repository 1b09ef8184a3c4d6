"""How names are spelt in terms, and the marks that declarations carry.

A value, a type and a namespace may share a name, as may a static member and a plain one. A prefix
with a space in it keeps them apart.
"""

from vglint.semantic.terms import UNKNOWN, Declaration, Form, Term, builtin, inline, instance

TYPE, NAMESPACE, STATIC = "type ", "namespace ", "static "
ANY = "any "
"""Of an export that passes on whatever meanings the name has."""
PARAMETER = "parameter "
"""With a position, it selects the type of a function's parameter."""
CALL, NEW, ITEM = "()", "new()", "[]"
"""The members that stand for a call signature, a constructor and an index signature."""
ASSIGNED = "="
"""The export that is the whole module, as in `module.exports = x`."""
CONSTRUCT = 1
"""The position of a CALL that has `new` before it."""
BUILT_IN_ONLY = 1
"""The position of an ELEMENT that only an array has, or of an AWAIT that only a promise has."""

CLASS, ENUM, GENERIC, OPTIONAL = "class", "enum", "generic", "optional"
EXTENDS = "extends"
"""A class whose first base is a class. Any others come from an interface of its name."""
MERGED = "merged"
"""A class or an enum that a namespace adds to."""
UNION, INTERSECTION = "union", "intersection"
PARTIAL = "partial"
"""A type with at most the members of its one base."""
UNTYPED = "untyped"
"""Declared in JavaScript, where any code may add to it."""
NARROWS, ASSERTS = "narrows", "asserts"
"""A function that may tell more of its argument or receiver: by its result, or by returning."""


def plain(key: str) -> str:
    return key.rpartition(" ")[2]


def built_in(name: str, *arguments: Term) -> Term:
    """A value of one of the language's own types."""
    return instance(builtin(TYPE + name, *arguments))


def combined(how: str, parts: list[Term]) -> Term:
    distinct = (*dict.fromkeys(parts),)
    if not distinct or UNKNOWN in distinct:
        return UNKNOWN
    if len(distinct) == 1 and how != PARTIAL:
        return distinct[0]
    return instance(inline(Declaration("", Form.INTERFACE, bases=distinct, marks=(how,))))
