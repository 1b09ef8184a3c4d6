"""The parameters that a call of a Python function, method or class must fill."""

from vglint.languages.python.types.declarations import FIELD, HAS_DEFAULT, KEEPS_INIT, METACLASS
from vglint.languages.python.types.decorators import keeps_members, writes_constructor
from vglint.semantic.evaluator import Evaluator
from vglint.semantic.signatures import Signature
from vglint.semantic.terms import Form, Parameter, Passing
from vglint.semantic.values import Value, found

_WRITE_FIELDS = ("dataclass", "NamedTuple")
_OWN_MARKS = (*_WRITE_FIELDS, "Protocol", "Generic", "kw_only", KEEPS_INIT)


def signatures_of(evaluator: Evaluator, callee: Value) -> list[Signature]:
    """Empty if they are not known."""
    if callee.is_type:
        return _constructors(evaluator, callee)
    if callee.form is not Form.FUNCTION:
        return []
    marks, name = callee.declaration.marks, callee.declaration.name
    on_instance = bool(callee.receiver and callee.receiver.is_instance)
    if name in ("__new__", "__init_subclass__", "__class_getitem__"):
        return []
    if name == "__init__" and callee.receiver and on_instance:
        return _constructors(evaluator, callee.receiver)
    is_bound = "classmethod" in marks or (on_instance and "staticmethod" not in marks)
    return _overloads(callee, name, is_bound=is_bound)


def _overloads(function: Value, name: str, *, is_bound: bool) -> list[Signature]:
    signatures = []
    for overload in function.declaration.members or [function.declaration]:
        if (parameters := overload.parameters) is None:
            return []
        has_self = is_bound and parameters and parameters[0].passing is not Passing.REST
        signatures.append(Signature(name, parameters[1:] if has_self else parameters))
    return signatures


def _constructors(evaluator: Evaluator, made: Value) -> list[Signature]:
    order, name = evaluator.order(made), made.declaration.name
    owners = [one for one in order if one]
    marks = {mark for one in owners for mark in one.declaration.marks}
    if len(owners) < len(order) or any(one.full_name == "enum.Enum" for one in owners):
        return []
    if METACLASS in marks or any(map(writes_constructor, marks)):
        return []
    if not all(mark in _OWN_MARKS or keeps_members(mark) for mark in marks):
        return []
    for at, owner in enumerate(owners[:-1]):
        if {"__init__", "__new__"} & evaluator.declared_members(owner.declaration).keys():
            break
        own_marks = owner.declaration.marks
        if KEEPS_INIT not in own_marks and not set(_WRITE_FIELDS).isdisjoint(own_marks):
            return [Signature(name, _fields(owners[at:]))]
    methods = (found(evaluator.lookup(made, one)) for one in ("__init__", "__new__"))
    own = [one for one in methods if one and one.owner and one.owner.full_name != "builtins.object"]
    if not own:
        return [Signature(name, ())]
    # A stub may describe only one of the two.
    overloads = [_overloads(one, name, is_bound=True) for one in own]
    return [one for listed in overloads for one in listed] if all(overloads) else []


def _fields(owners: list[Value]) -> tuple[Parameter, ...]:
    """If some go only by keyword, which ones a call fills by position is not followed."""
    holders = [one.declaration for one in owners if set(_WRITE_FIELDS) & {*one.declaration.marks}]
    is_ordered = not any("kw_only" in one.marks for one in holders)
    fields = {
        member.name: Parameter(
            member.name, Passing.EITHER, HAS_DEFAULT in member.marks or not is_ordered
        )
        for holder in reversed(holders)
        for member in holder.members
        if FIELD in member.marks
    }
    return tuple(fields.values())
