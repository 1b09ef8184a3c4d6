"""When two types are copies."""

import re

from vglint.api import GO, PYTHON, RUST, Kind, SourceFile, once

from ..go._package import go_files
from ._layers import are_independent, is_across_the_wire
from ._meaning import mean_the_same, method_names
from ._member import Member
from ._names import are_siblings, words
from ._shapes import Shape, shared_fields
from ._tokens import plain_tokens
from ._variants import remarks_above

Type = Member[Shape]

_QUALIFIED = re.compile(r"\b\w++\.[A-Z]\w*")
_FLAG = re.compile(r"\bbool(?:ean)?\b")
_TAG = re.compile(r'[` ](\w+):"')
_DERIVED = re.compile(r"(erialize|ValueEnum|Args|Parser|Subcommand|FromRow|Queryable)[,)]")
_MIRRORS = re.compile(r"(?i)\bmirror|\bin sync\b|\bmust match|\bwire\b")
# An idiom or an ORM gives each module its own.
_OWN_NAMES = frozenset({"column", "entity", "inner", "model", "relation"})
# Many modules have one of these, so the name is no evidence.
_STOCK_NAMES = frozenset(
    words("args client config context ctx options params props provider shared state")
)
# Each names a form that one thing takes in some layer or operation.
_FORMS = frozenset(
    words(
        "args base builder create db def dto entity in input json message model out output params"
        " patch payload proto raw read repr request response row schema update view wire"
    )
)


def are_copies(one: Type, other: Type) -> bool:
    if (one.definition.kind is Kind.ENUM) != (other.definition.kind is Kind.ENUM):
        return False
    is_namesake = one.entry.keys[0] == other.entry.keys[0]
    if not (_is_defined_twice(one, other) if is_namesake else _is_renamed(one, other)):
        return False
    if _are_forms(one, other) or _is_mirror(one, other) or _is_mirror(other, one):
        return False
    return mean_the_same(one, other, _tokens(one) & _tokens(other))


@once
def _tokens(type_: Type) -> set[str]:
    return set(plain_tokens(type_.text, type_.file.language))


def _is_defined_twice(one: Type, other: Type) -> bool:
    first, second = one.entry, other.entry
    shared = shared_fields(first, second)
    if one.file is other.file or one.name.lower() in _OWN_NAMES:
        return False
    if _work_differs(first, second) and (shared < 4 or len(first.methods | second.methods) > 2):
        return False
    is_driver = one.file.language == GO and min(len(_methods(one)), len(_methods(other))) > 1
    if is_driver and shared < 4:
        return False  # Its few fields are incidental to the work of its methods.
    if one.name.endswith("Props") and first.fields != second.fields:
        return False  # Each component declares its own.
    if one.name.lower() in _STOCK_NAMES or _offer_other_methods(one, other):
        return shared >= 5
    is_public = one.definition.exported and other.definition.exported
    if first.fields != second.fields:
        # Fewer variants make a narrower type, but a missing field was probably forgotten.
        has_drifted = shared == min(len(first.fields), len(second.fields))
        return has_drifted and not _is_choice(one) and shared >= (3 if is_public else 4)
    if first.head != second.head:
        return shared >= 3
    if one.definition.kind is Kind.INTERFACE and one.file.language in (PYTHON, RUST):
        return True
    # To share a small private type would cost more than it saves.
    return shared >= (2 if one.definition.exported or other.definition.exported else 3)


def _is_choice(type_: Type) -> bool:
    is_union = type_.definition.kind is Kind.ALIAS and not type_.text.lstrip(" =").startswith("{")
    return type_.definition.kind is Kind.ENUM or is_union


def _is_renamed(one: Type, other: Type) -> bool:
    first, second = one.entry, other.entry
    if first.fields != second.fields or first.head != second.head:
        return False
    if one.name.endswith("Props") and other.name.endswith("Props"):
        return False  # Each component declares its own.
    if one.file is other.file:
        return False  # Its author saw both.
    if len(_FLAG.findall(one.text)) >= len(first.fields):
        return False  # Its name alone says what the flags mean.
    if are_siblings(one.name, other.name):
        first_words, second_words = {*words(one.name)}, {*words(other.name)}
        if (first_words ^ second_words) & _FORMS:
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


def _are_forms(one: Type, other: Type) -> bool:
    """Whether one is the way that the other is sent or stored, or each is one end of a protocol."""
    if is_across_the_wire(one.file, other.file):
        return True
    if one.file.language == GO and one.definition.kind is Kind.INTERFACE:
        return one.file.folder != other.file.folder  # Each user declares what it needs.
    first, second = _encodings(one), _encodings(other)
    if first and second:
        return first != second or are_independent(one.file, other.file)
    return first != second and (
        one.file.language == RUST or _is_all_tagged(one if first else other)
    )


def _is_all_tagged(struct: Type) -> bool:
    return struct.text.count("`") >= 2 * len(struct.entry.fields)


def _encodings(type_: Type) -> set[str]:
    """The keys of a Go struct's tags; serde, clap or a database among what a Rust type derives."""
    if type_.file.language == GO:
        return set(_TAG.findall(type_.text))
    if type_.file.language != RUST:
        return set()
    return set(_DERIVED.findall(remarks_above(type_.file, type_.definition.first_row)))


def _is_mirror(outer: Type, inner: Type) -> bool:
    """A package repeats a type that it knows of, so as to own how it is shown or written out."""
    if _MIRRORS.search(remarks_above(outer.file, outer.definition.first_row)):
        return True
    if outer.file.language == GO and outer.file.folder != inner.file.folder:
        mention = f"{inner.file.folder.rpartition('/')[2]}.{inner.name}"
        files = go_files(outer.file.index, outer.file.folder)
        return any(mention in _text(one) and mention in _qualified_names(one) for one in files)
    if outer.file is inner.file or outer.name != inner.name:
        return False
    return bool(
        re.search(rf"\b{outer.name} as [A-Z_]|From<&?[\w:]+::{outer.name}>", _text(outer.file))
    )


@once
def _text(file: SourceFile) -> str:
    return "\n".join(file.lines)


@once
def _qualified_names(file: SourceFile) -> set[str]:
    return set(_QUALIFIED.findall(_text(file)))
