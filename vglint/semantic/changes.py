"""The names whose users a change to a file's declarations may have broken."""

import re
from collections.abc import Iterable, Iterator, Mapping, Set
from enum import Enum, auto

from msgspec.structs import replace

from vglint.semantic.terms import Declaration, Form, Op, Term

_LAST_WORD = re.compile(r"[\w$#]+(?=\W*$)")
_TYPES = (Form.TYPE, Form.INTERFACE)
# These are used through the name of their type.
_UNNAMED = re.compile(r"__\w+__|new|deref|Target|")


class Reach(Enum):
    """How far a change to a name may be felt."""

    USES = auto()
    ALIASES = auto()
    """It takes other arguments, and so do its other names and its subclasses."""
    VALUES = auto()
    """The values that come from it may be of another type, wherever they are passed on to."""


def word_of(key: str) -> str:
    """A language may put a prefix or a suffix on a name, to keep its namespaces apart."""
    word = _LAST_WORD.search(key)
    return word[0] if word else ""


def altered(
    before: Mapping[str, Declaration], after: Mapping[str, Declaration]
) -> Iterator[tuple[str, Reach]]:
    for key, old in before.items():
        if (new := after.get(key)) is None:
            yield from ((word_of(one.name), Reach.USES) for one in (old, *old.members))
        elif new != old:
            yield from _differences(old, new)
    # A use may have been written before its declaration, and may not fit it.
    for key in after.keys() - before.keys():
        yield word_of(after[key].name), Reach.USES


def _differences(old: Declaration, new: Declaration) -> Iterator[tuple[str, Reach]]:
    name = word_of(old.name)
    if old.form not in _TYPES or replace(old, members=()) != replace(new, members=()):
        yield name, _reach(old, new)
    if old.form in _TYPES:
        earlier, later = ({one.name: one for one in side.members} for side in (old, new))
        for key in earlier.keys() | later.keys():
            was, now = earlier.get(key), later.get(key)
            if was != now:
                yield word_of(key), _reach(was, now) if was and now else Reach.USES
            # Fields may be what a constructor or a literal must be given.
            is_field = (was is None) != (now is None) and Form.VARIABLE in (
                was and was.form,
                now and now.form,
            )
            if was != now and (is_field or _UNNAMED.fullmatch(word_of(key))):
                yield name, Reach.ALIASES if key == "__init__" else Reach.VALUES


def _reach(old: Declaration, new: Declaration) -> Reach:
    is_reshaped = old.form is Form.FUNCTION and replace(old, parameters=new.parameters) == new
    return Reach.ALIASES if is_reshaped else Reach.VALUES


def dependents(declarations: Iterable[Declaration], names: Set[str], reach: Reach) -> Iterator[str]:
    """The declarations, and the members, whose types are written with any of these names."""
    for declaration in declarations:
        is_type = declaration.form in _TYPES
        if _mentions(replace(declaration, members=()) if is_type else declaration, names, reach):
            yield word_of(declaration.name)
        for member in declaration.members if is_type else ():
            if _mentions(member, names, reach):
                word = word_of(member.name)
                yield word_of(declaration.name) if _UNNAMED.fullmatch(word) else word


def _mentions(declaration: Declaration, names: Set[str], reach: Reach) -> bool:
    pending: list[Term | Declaration] = [declaration]
    for one in pending:
        if isinstance(one, Declaration):
            pending += (one.term, *one.bases, *one.members)
            pending += (parameter.term for parameter in one.parameters or ())
        elif one.name and word_of(one.name) in names:
            return True
        elif reach is Reach.VALUES or one.op not in (Op.CALL, Op.INSTANCE):
            pending += (*one.parts, *filter(None, [one.declaration]))
    return False
