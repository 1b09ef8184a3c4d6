"""From terms to values, lazily and across files. None stands for unknown throughout.

It answers "does this exist?" and no more: it checks no assignment, and chooses no overload.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any

from vglint.index.index import Index, SourceFile
from vglint.model.outline import Definition
from vglint.model.span import Span
from vglint.semantic.references import Arguments
from vglint.semantic.signatures import Signature
from vglint.semantic.terms import Declaration, Form, Op, Term
from vglint.semantic.values import Missing, Namespace, Value, found, instance_of

# Declarations may refer to each other without end, as a generic type that nests itself does.
_DEEPEST = 60
_MOST_BASES = 100
_SETTLED, _ORDER = object(), object()


class Evaluator(ABC):
    """One serves all of an index's files in one language, whose rules a subclass supplies."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self.memo: dict[Hashable, Any] = {}
        self._depth = 0
        self._members: dict[int, tuple[Declaration, dict[str, Declaration]]] = {}

    @abstractmethod
    def namespace_of(self, file: SourceFile) -> Namespace: ...

    @abstractmethod
    def builtin(self, name: str) -> Value | None: ...

    def module(self, file: SourceFile, specifier: str) -> Value | None:
        """What the file would get by importing this."""
        return self.namespace_of(file).module(specifier)

    def keys_of(self, name: str) -> Iterable[str]:
        """The keys under which a name, as a person writes it, may be stored."""
        return (name,)

    def evaluate(self, term: Term, within: Value) -> Value | None:
        """`within` is the declaration, or the module, that the term is part of."""
        op = term.op
        if op is Op.UNKNOWN or self._depth > _DEEPEST:
            return None
        # Each link of a chain of calls is a term of its own, and holds all those before it.
        value: Value | None = within.memo.get(term, within)
        if value is not within:
            return value
        self._depth += 1
        if op is Op.NAME:
            value = self.settle(found(within.namespace.resolve(term.name)))
        elif not term.parts or op is Op.EITHER or op is Op.TUPLE:
            value = self._standalone(term, within)
        else:
            operand = self.evaluate(term.parts[0], within)
            value = self._applied(term, operand, within) if operand else None
        self._depth -= 1
        if within.declaration.form is Form.MODULE:
            within.memo[term] = value
        return value

    def _standalone(self, term: Term, within: Value) -> Value | None:
        match term.op:
            case Op.BUILTIN:
                return self.builtin(term.name)
            case Op.MODULE:
                return within.namespace.module(term.name)
            case Op.TYPE_PARAMETER:
                return within.argument(term.position)
            case Op.SELF:
                return within.receiver
            case Op.EITHER:
                return self.common([self.evaluate(part, within) for part in term.parts])
            case Op.INLINE if term.declaration:
                if (key := (Op.INLINE, id(term.declaration))) not in within.memo:
                    within.memo[key] = Value(term.declaration, within.namespace, within.arguments)
                return found(within.memo[key])
        return None

    def _applied(self, term: Term, operand: Value, within: Value) -> Value | None:
        match term.op:
            case Op.SELECT:
                return self.settle(found(self.lookup(operand, term.name)))
            case Op.INSTANCE:
                return self.instance(operand)
            case Op.CALL:
                return self.result(operand, term.position)
            case Op.ELEMENT:
                return self.element(operand, term.position)
            case Op.AWAIT:
                return self.awaited(operand, term.position)
            case Op.INDEX if operand.is_instance:
                return self.item(operand, term.position)
            case Op.INDEX:
                given = tuple(self.evaluate(part, within) for part in term.parts[1:])
                return self.specialised(operand, given)
        return None

    def settle(self, value: Value | None) -> Value | None:
        """Follows a variable to its value, and an alias to its type."""
        if value is None:
            return None
        if _SETTLED not in value.memo:
            value.memo[_SETTLED] = None  # A declaration that depends on itself is unknown.
            value.memo[_SETTLED] = self.meaning(value)
        settled: Value | None = value.memo[_SETTLED]
        return settled

    def meaning(self, value: Value) -> Value | None:
        if value.form in (Form.VARIABLE, Form.ALIAS):
            return self.evaluate(value.declaration.term, value)
        return value

    def lookup(self, receiver: Value, name: str) -> Value | Missing:
        answer: Value | Missing | None = receiver.memo.get(name)
        if answer is None:
            receiver.memo[name] = Missing.UNKNOWN
            answer = receiver.memo[name] = self._search(receiver, name)
        return answer

    def _search(self, receiver: Value, name: str) -> Value | Missing:
        if receiver.form is Form.MODULE:
            return receiver.namespace.export(name)
        is_closed = True
        for owner in self.order(receiver):
            if owner is None:  # What it holds would hide all that comes after it.
                return Missing.UNKNOWN
            if member := self.own_member(owner, name):
                member.owner, member.receiver = member.owner or owner, receiver
                return member
            is_closed &= not owner.declaration.is_open
        return Missing.ABSENT if is_closed else Missing.UNKNOWN

    def order(self, receiver: Value) -> list[Value | None]:
        if _ORDER not in receiver.memo:
            receiver.memo[_ORDER] = [None]  # A type that is its own base is unknown.
            order: list[Value | None] = []
            for owner in self.lookup_order(receiver):
                order.append(owner if len(order) < _MOST_BASES else None)
                if order[-1] is None:
                    break
            receiver.memo[_ORDER] = order
        known: list[Value | None] = receiver.memo[_ORDER]
        return known

    def lookup_order(self, receiver: Value) -> Iterable[Value | None]:
        """The types whose members a value has, nearest first."""
        yield receiver
        for base in self.bases(receiver):
            yield from self.order(base) if base else [None]

    def bases(self, value: Value) -> Iterator[Value | None]:
        return (self.evaluate(base, value) for base in value.declaration.bases)

    def declared_members(self, declaration: Declaration) -> dict[str, Declaration]:
        """Remembered by identity: hashing a declaration would cost as much as searching it."""
        if id(declaration) not in self._members:
            by_name = {one.name: one for one in reversed(declaration.members)}
            self._members[id(declaration)] = declaration, by_name
        return self._members[id(declaration)][1]

    def own_member(self, owner: Value, name: str) -> Value | None:
        """A new value, for the lookup to complete."""
        member = self.declared_members(owner.declaration).get(name)
        return Value(member, owner.namespace, owner.arguments) if member else None

    def instance(self, shape: Value) -> Value | None:
        return shape.instance()

    def result(self, callee: Value, position: int) -> Value | None:
        if callee.is_type:
            return callee.instance(is_exact=True)
        if callee.form is not Form.FUNCTION:
            return None
        if (key := (Op.CALL, position)) not in callee.memo:
            callee.memo[key] = self._result(callee, position)
        return found(callee.memo[key])

    def _result(self, callee: Value, position: int) -> Value | None:
        results = []
        for overload in callee.declaration.members or [callee.declaration]:
            parts = overload.term.parts if overload.term.op is Op.TUPLE else (overload.term,)
            results.append(self.evaluate(parts[position], callee) if parts[position:] else None)
        return self.common(results)

    def common(self, values: list[Value | None]) -> Value | None:
        """What several alternatives all are, if they agree."""
        first, *others = values
        if first is None or all(one is first for one in others):
            return first
        for one in others:
            if not (one and one.declaration is first.declaration and one.is_instance):
                return None
        return Value(first.declaration, first.namespace).instance() if first.is_instance else None

    def specialised(self, generic: Value, arguments: tuple[Value | None, ...]) -> Value | None:
        return generic.given(arguments)

    def element(self, container: Value, position: int) -> Value | None:
        return None

    def item(self, container: Value, position: int) -> Value | None:
        return None

    def awaited(self, value: Value, position: int) -> Value | None:
        return None

    def member_names(self, receiver: Value) -> list[str]:
        """Those that are known, nearest first."""
        if receiver.form is Form.MODULE:
            return sorted(receiver.namespace.exports())
        owners = filter(None, self.order(receiver))
        return [*dict.fromkeys(name for owner in owners for name in self.own_names(owner))]

    def own_names(self, owner: Value) -> Iterable[str]:
        return (member.name for member in owner.declaration.members)

    def is_unbound(self, file: SourceFile, name: str) -> bool:
        """Whether a name that is not local is certainly bound nowhere."""
        return self.namespace_of(file).resolve(name) is Missing.ABSENT

    def may_gain(self, file: SourceFile, term: Term, receiver: Value, name: str) -> bool:
        """Whether a value may have a member that its type lacks. It may be slow."""
        return False

    def signatures(self, callee: Value, arguments: Arguments) -> Sequence[Signature]:
        """One for each overload. There are none if any is unknown."""
        overloads = callee.declaration.members or [callee.declaration]
        known = [
            Signature(one.name, one.parameters) for one in overloads if one.parameters is not None
        ]
        return known if callee.form is Form.FUNCTION and len(known) == len(overloads) else ()

    def may_differ(self, file: SourceFile, term: Term, callee: Value, arguments: Arguments) -> bool:
        """Whether a call may reach something else than its callee. It may be slow."""
        return False

    def clashes(self, file: SourceFile) -> Iterable[tuple[Definition, SourceFile, Span]]:
        """The file's definitions that another file of its package has too, and where."""
        return ()

    def argument_of(self, value: Value, generic: str, position: int) -> Value | None:
        """An instance of a type argument that a value gives to one of its bases."""
        owners = (one for one in self.order(value) if one and one.declaration.name == generic)
        return next((instance_of(one.argument(position)) for one in owners), None)
