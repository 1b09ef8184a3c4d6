"""From terms to types, through the declarations of other files and packages."""

from __future__ import annotations

from typing import NamedTuple

from vglint.index.index import SourceFile
from vglint.languages.go.inference.terms import Op, Term
from vglint.languages.go.resolution.packages import Declaration, FileScope, Package, scope_of
from vglint.model.memo import once

# Declarations may refer to each other in circles, so each question has a budget.
_MOST_STEPS = 200
_SHAPES = (Op.FUNCTION, Op.SEQUENCE, Op.MAP, Op.CHANNEL, Op.RECORD)


class Callee(NamedTuple):
    name: str
    """With its import path and the type that declares it: `net/http.Client.Do`. It may be empty."""
    results: tuple[str, ...]
    """As `type_name` gives them."""


class _Type(NamedTuple):
    shape: Term
    """One of the shapes, the DEFINED that gives a named type, or the NAME of a built-in one."""
    scope: FileScope
    arguments: tuple[_Type | None, ...] = ()
    name: str = ""
    """Of the type or function, within its package."""
    is_value: bool = True

    @property
    def full_name(self) -> str:
        if self.shape.op is Op.NAME:
            return self.shape.name
        return f"{self.scope.package.path}.{self.name}" if self.name else ""


@once
def callee(file: SourceFile, function: Term) -> Callee | None:
    """What calling a term calls; None if that is unknown, or a conversion."""
    inference = _Inference()
    found = inference.evaluate(function, scope_of(file))
    signature = inference.underlying(found) if found and found.is_value else None
    if found is None or signature is None or signature.shape.op is not Op.FUNCTION:
        return None
    results = (inference.part(signature, at) for at in range(len(signature.shape.parts)))
    return Callee(found.full_name, tuple(one.full_name if one else "" for one in results))


def type_name(file: SourceFile, term: Term) -> str:
    """Such as `error` or `os.File`, pointer or not. Empty if it is unknown or has no name."""
    found = _Inference().evaluate(term, scope_of(file))
    return found.full_name if found else ""


class _Inference:
    """None stands for unknown throughout."""

    def __init__(self) -> None:
        self._steps = 0

    def evaluate(
        self, term: Term, scope: FileScope, arguments: tuple[_Type | None, ...] = ()
    ) -> _Type | None:
        self._steps += 1
        op = term.op
        if op is Op.UNKNOWN or self._steps > _MOST_STEPS:
            return None
        if op in _SHAPES:
            return _Type(term, scope, arguments)
        if op is Op.NAME:
            return self._unqualified(term, scope)
        if op is Op.TYPE_PARAMETER:
            return arguments[term.position] if term.position < len(arguments) else None
        first = term.parts[0]
        if op is Op.SELECT and first.op is Op.NAME and (package := scope.imported(first.name)):
            return self._declared(package, term.name)
        operand = self.evaluate(first, scope, arguments)
        if operand is None:
            return None
        if op is Op.INDEX and (not operand.is_value or operand.shape.op is Op.FUNCTION):
            given = tuple(self.evaluate(part, scope, arguments) for part in term.parts[1:])
            return operand._replace(arguments=given)
        return self._apply(term, operand)

    def _apply(self, term: Term, operand: _Type) -> _Type | None:
        if term.op is Op.SELECT:
            return self._member(operand, term.name)
        if term.op is Op.VALUE or (term.op is Op.CALL and not operand.is_value):
            return _as_value(operand)
        if (plain := self.underlying(operand)) is None:
            return None
        match term.op, plain.shape.op, term.position:
            case (Op.CALL, Op.FUNCTION, at) | (Op.RANGE, Op.MAP | Op.CHANNEL, at):
                return self.part(plain, at)
            case (Op.RANGE, Op.SEQUENCE, 1) | (Op.INDEX, Op.SEQUENCE | Op.MAP, _):
                return self.part(plain, len(plain.shape.parts) - 1)
            case (Op.RANGE, Op.FUNCTION, at) if operand.full_name.startswith("iter.Seq"):
                return _as_value(operand.arguments[at]) if at < len(operand.arguments) else None
        return None

    def part(self, whole: _Type, position: int) -> _Type | None:
        parts = whole.shape.parts
        return self._value_within(whole, parts[position]) if position < len(parts) else None

    def _value_within(self, owner: _Type, term: Term) -> _Type | None:
        return _as_value(self.evaluate(term, owner.scope, owner.arguments))

    def underlying(self, found: _Type | None) -> _Type | None:
        while found and found.shape.op is Op.DEFINED:
            found = self.part(found, 0)
        return found

    def _unqualified(self, term: Term, scope: FileScope) -> _Type | None:
        for package in scope.packages:
            if declaration := package.declaration(term.name):
                return self._follow(declaration, term.name)
        return _Type(term, scope, is_value=False) if term.name == "error" else None

    def _declared(self, package: Package, name: str) -> _Type | None:
        declaration = package.declaration(name)
        return self._follow(declaration, name) if declaration else None

    def _follow(self, declaration: Declaration, name: str) -> _Type | None:
        term, scope = declaration
        if term.op in (Op.DEFINED, Op.FUNCTION):
            return _Type(term, scope, name=name, is_value=term.op is Op.FUNCTION)
        if term.op is Op.ALIAS:
            aliased = self.evaluate(term.parts[0], scope)
            return aliased._replace(is_value=False) if aliased else None
        return self.evaluate(term, scope)

    def _member(self, owner: _Type, name: str) -> _Type | None:
        """The shallowest field or method, as the compiler chooses."""
        level: list[_Type | None] = [owner]
        while level:
            records = []
            for one in filter(None, level):
                if method := _method(one, name):
                    return method
                record = self.underlying(one)
                if record and record.shape.op is Op.RECORD:
                    records.append(record)
                    if member := _members(record.scope, record.shape).get(name):
                        return self._field(one, record, member)
            # An unknown type at this level would hide all below it.
            if None in level:
                return None
            level = [
                self.evaluate(member.parts[0], record.scope, record.arguments)
                for record in records
                for member in record.shape.parts
                if member.op is Op.EMBEDDED
            ]
        return None

    def _field(self, owner: _Type, record: _Type, member: Term) -> _Type | None:
        found = self._value_within(record, member.parts[0])
        if found and found.shape.op is Op.FUNCTION and owner.scope.package is found.scope.package:
            return found._replace(name=f"{owner.name}.{member.name}")
        return found


def _members(scope: FileScope, record: Term) -> dict[str, Term]:
    """Remembered by identity: hashing a term would cost as much as searching it."""
    if id(record) not in scope.memo:
        scope.memo[id(record)] = record, {one.name: one for one in reversed(record.parts)}
    members: dict[str, Term] = scope.memo[id(record)][1]
    return members


def _method(owner: _Type, name: str) -> _Type | None:
    if owner.shape.op is not Op.DEFINED:
        return None
    key = f"{owner.name}.{name}"
    method = owner.scope.package.declaration(key)
    return _Type(method.term, method.scope, owner.arguments, key) if method else None


def _as_value(found: _Type | None) -> _Type | None:
    if found is None or found.is_value:
        return found
    return _Type(found.shape, found.scope, found.arguments, found.name)
