"""When two types are copies."""

import re

from vglint.api import GO, PYTHON, RUST, Kind, SourceFile, once
from vglint.api.packages import depends_on

from ..go._package import go_files
from ._meaning import mean_the_same, method_names
from ._member import Member
from ._names import are_siblings, words
from ._shapes import Shape
from ._tokens import plain_tokens
from ._variants import remarks_above

Type = Member[Shape]

_LEAST_SHARED = 0.75
_QUALIFIED = re.compile(r"\b\w++\.[A-Z]\w*")
# An idiom or an ORM gives each module its own.
_OWN_NAMES = frozenset({"column", "entity", "inner", "model", "relation"})
# Many modules have one of these, so the name is no evidence.
_STOCK_NAMES = frozenset({"args", "context", "ctx", "params", "props", "shared", "state"})
# Each names a form that one thing takes in some layer or operation.
_FORMS = frozenset(
    words(
        "args base builder create db def dto entity in input json message model out output params"
        " patch payload proto raw read repr request response row schema update view wire"
    )
)


def may_match(one: Shape, other: Shape) -> bool:
    return _shared(one, other) >= _LEAST_SHARED * max(len(one.fields), len(other.fields))


def _shared(one: Shape, other: Shape) -> int:
    return len(one.fields.items() & other.fields.items())


def are_copies(one: Type, other: Type) -> bool:
    if (one.definition.kind is Kind.ENUM) != (other.definition.kind is Kind.ENUM):
        return False
    is_namesake = one.entry.keys[0] == other.entry.keys[0]
    if not (_is_defined_twice(one, other) if is_namesake else _is_renamed(one, other)):
        return False
    if _is_mirror(one, other) or _is_mirror(other, one):
        return False
    return mean_the_same(one, other, _tokens(one) & _tokens(other))


@once
def _tokens(type_: Type) -> set[str]:
    return set(plain_tokens(type_.text, type_.file.language))


def _is_defined_twice(one: Type, other: Type) -> bool:
    first, second = one.entry, other.entry
    shared = _shared(first, second)
    if one.file is other.file or one.name.lower() in _OWN_NAMES:
        return False
    if _work_differs(first, second) and (shared < 4 or len(first.methods | second.methods) > 2):
        return False
    if one.name.lower() in _STOCK_NAMES or _offer_other_methods(one, other):
        return shared >= 5
    if first.fields != second.fields:
        is_public = one.definition.exported and other.definition.exported
        return shared >= (3 if is_public and one.definition.kind is not Kind.ENUM else 4)
    if first.head != second.head:
        return shared >= 3
    # In Go each user declares the one method that it needs.
    is_contract = one.definition.kind is Kind.INTERFACE and one.file.language in (PYTHON, RUST)
    return shared >= 2 or is_contract


def _is_renamed(one: Type, other: Type) -> bool:
    first, second = one.entry, other.entry
    if first.fields != second.fields or first.head != second.head:
        return False
    if one.name.endswith("Props") and other.name.endswith("Props"):
        return False  # Each component declares its own.
    if are_siblings(one.name, other.name):
        differing = {*words(one.name)} ^ {*words(other.name)}
        if one.file is other.file or differing & _FORMS:
            return False
    if one.file.language in (GO, RUST):
        return not (_methods(one) and _methods(other))
    return not _work_differs(first, second)


def _work_differs(one: Shape, other: Shape) -> bool:
    alike = len(one.methods.items() & other.methods.items())
    return 2 * alike < min(len(one.methods), len(other.methods))


def _offer_other_methods(one: Type, other: Type) -> bool:
    """As the `Client` of each service does, in Go, where a shape holds no methods."""
    if one.file.language != GO:
        return False
    first, second = _methods(one), _methods(other)
    return bool(first and second) and first.isdisjoint(second)


def _methods(type_: Type) -> set[str]:
    return method_names(type_.file, type_.definition)


def _is_mirror(outer: Type, inner: Type) -> bool:
    """A package repeats a type that it knows of, so as to own how it is shown or written out."""
    if outer.file.language == GO and outer.file.folder != inner.file.folder:
        mention = f"{inner.file.folder.rpartition('/')[2]}.{inner.name}"
        files = go_files(outer.file.index, outer.file.folder)
        return any(mention in _text(one) and mention in _qualified_names(one) for one in files)
    if outer.file.language != RUST or not depends_on(outer.file, inner.file):
        return False
    return _is_serialised(outer) and not _is_serialised(inner)


@once
def _text(file: SourceFile) -> str:
    return "\n".join(file.lines)


@once
def _qualified_names(file: SourceFile) -> set[str]:
    return set(_QUALIFIED.findall(_text(file)))


def _is_serialised(type_: Type) -> bool:
    """By serde, or as an argument of clap: neither can be derived for another crate's type."""
    above = remarks_above(type_.file, type_.definition.first_row)
    return "erialize" in above or "ValueEnum" in above
