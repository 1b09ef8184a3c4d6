"""When two functions, or two components, are copies."""

import re

from vglint.api import GO, RUST, Kind

from ._bodies import Body, body_of
from ._likeness import are_near, are_same
from ._meaning import mean_the_same
from ._member import Member
from ._names import are_related, words
from ._plugins import is_hook
from ._rewording import is_arithmetic, is_reworded, substance
from ._search import Search
from ._sketches import Sketch, sketches
from ._tokens import LITERAL, is_literal

Function = Member[Sketch]

# Sizes are in tokens, which leave out brackets and separators.
_LEAST = 24
_LEAST_WITH_ONE_NAME = 12
_LEAST_NEAR = 30
_LEAST_ACROSS_TYPES = 50
_LEAST_RESTYLED = 45
_LEAST_SUBSTANCE = 18
_LEAST_SUBSTANCE_ON_ONE_TOPIC = 10
_RECEIVERS = frozenset({"self", "this", "cls", "Self", "super"})
_OWNERSHIP = frozenset({"as", "into", "mut", "owned", "ref", "to"})
_LOCAL_STATE = r"\n\s*static \w+: .*(?:Mutex|RwLock|Atomic)"
_DRAWING = frozenset({".svg", ".g", ".d"})


def _may_match(one: Sketch, other: Sketch) -> bool:
    """As many marks, but other ones, means that names were exchanged and nothing else."""
    first, second = one.marks, other.marks
    if one.topic and one.topic == other.topic and len({*first} ^ {*second}) <= 2:
        return True
    if one.is_component != other.is_component or len(first) == len(second):
        return one.is_component == other.is_component and first == second
    shorter, longer = sorted((len(first), len(second)))
    if longer - shorter > 2 + shorter // 5:
        return False
    dropped, added = len({*first} - {*second}), len({*second} - {*first})
    return dropped + added <= 4 and min(dropped, added) <= shorter // 16


def _matches(one: Function, other: Function) -> bool:
    may_be_near = not _are_a_pair(one, other)
    if _are_boilerplate(one, other) or not (may_be_near or one.entry.marks == other.entry.marks):
        return False
    first, second = body_of(one), body_of(other)
    if one.file.language == RUST and re.search(_LOCAL_STATE, one.text):
        return False  # Each has state of its own.
    size = min(len(first.flat), len(second.flat))
    is_reinvented = _is_reinvented(one, other)
    if (size < _least_size(one, other) and not is_reinvented) or _is_async(one) != _is_async(other):
        return False
    types_matter = one.file.language in (GO, RUST) or (one.definition.parent and not may_be_near)
    types_matter = types_matter or _are_named_for_their_types(one, other)
    if types_matter and _types(first) != _types(second):
        return False
    # With a statement rewritten, only the names can show that both are meant for one job.
    may_rewrite = are_related(one.name, other.name)
    is_copy = (
        is_reinvented
        or are_same(first, second)
        or (one.entry.is_component and size >= _LEAST_RESTYLED and _is_restyled(first, second))
        or (
            may_be_near
            and size >= _LEAST_NEAR
            and _take_the_same(one, other)
            and are_near(first, second, may_rewrite=may_rewrite)
        )
    )
    if not is_copy or (one.name == other.name and is_hook(one) and is_hook(other)):
        return False
    return mean_the_same(
        one, other, {*first.flat, *first.signature} & {*second.flat, *second.signature}
    )


def _is_reinvented(one: Function, other: Function) -> bool:
    """A helper that is too short for the general test, written again in another file."""
    if one.file is other.file or not (one.entry.topic and other.entry.topic):
        return False
    first, second = body_of(one), body_of(other)
    least = min(substance(first), substance(second))
    if one.entry.topic == other.entry.topic:
        is_enough = least >= _LEAST_SUBSTANCE_ON_ONE_TOPIC and _take_the_same(one, other)
        return is_enough and is_reworded(first, second)
    return least >= _LEAST_SUBSTANCE and not is_arithmetic(first) and are_same(first, second)


def _take_the_same(one: Function, other: Function) -> bool:
    return body_of(one).inputs == body_of(other).inputs


def _are_boilerplate(one: Function, other: Function) -> bool:
    """Methods that a trait, interface or base class asks of each type."""
    first, second = one.definition, other.definition
    if one.file.language == RUST and _differ_in_ownership(one, other):
        return True
    is_asked_for = one.name == other.name and first.exported and second.exported
    return is_asked_for and first.kind is second.kind is Kind.METHOD


def _differ_in_ownership(one: Function, other: Function) -> bool:
    differing = {*words(one.name)} ^ {*words(other.name)}
    return bool(differing) and differing <= _OWNERSHIP


def _are_named_for_their_types(one: Function, other: Function) -> bool:
    """`presentPin(pin: Pin)` and `presentStar(star: Star)` are alike only while those types are."""
    for own, twin in ((one, other), (other, one)):
        types = {
            word for name in _types(body_of(own)) if name[:1].isupper() for word in words(name)
        }
        if types.isdisjoint({*words(own.name)} - {*words(twin.name)}):
            return False
    return True


def _is_async(function: Function) -> bool:
    return "async " in function.modifiers or "async" in body_of(function).signature


def _least_size(one: Function, other: Function) -> int:
    first, second = one.definition, other.definition
    is_one_type = first.parent == second.parent and one.file.folder == other.file.folder
    if not is_one_type and not _RECEIVERS.isdisjoint(body_of(one).flat + body_of(other).flat):
        return _LEAST_ACROSS_TYPES
    return _LEAST_WITH_ONE_NAME if words(one.name) == words(other.name) else _LEAST


def _types(body: Body) -> set[str]:
    """The types in a signature, less the ways of borrowing one."""
    names = {token.strip(".") for token in body.signature if token[-1].isalnum()}
    return {"str" if name == "String" else name for name in names} - {"Vec", "mut", "self"}


def _are_a_pair(one: Function, other: Function) -> bool:
    """Overrides, or variants written side by side, whose small difference is their point."""
    has_method = Kind.METHOD in (one.definition.kind, other.definition.kind)
    if one.name == other.name and one.definition.kind is other.definition.kind is Kind.METHOD:
        return True
    return one.file is other.file and (has_method or are_related(one.name, other.name))


def _is_restyled(one: Body, other: Body) -> bool:
    """The same elements and logic, with other labels, styles or addresses."""
    return _DRAWING.isdisjoint(one.flat) and _structure(one) == _structure(other)


def _structure(body: Body) -> list[str]:
    return [LITERAL if is_literal(token) else token for token in body.flat]


def describe(copy: Function, kept: Function) -> str:
    first, second = body_of(copy), body_of(kept)
    if are_same(first, second):
        likeness = "the same body"
    elif copy.entry.is_component and _is_restyled(first, second):
        likeness = "the same structure"
    else:
        likeness = "nearly the same body"
    return f"`{copy.name}` has {likeness} as `{kept.name}` in {kept.file.path}"


FUNCTIONS = Search(sketches, _may_match, _matches, lambda function: body_of(function).flat)
