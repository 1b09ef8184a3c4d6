"""What TypeScript's values hold: bases, unions, statics, containers and constructors."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from vglint.index.index import SourceFile
from vglint.languages.typescript.types import additions, ambient, keys
from vglint.languages.typescript.types.namespaces import Library, names_in
from vglint.languages.typescript.types.platform import module_names
from vglint.model.memo import once
from vglint.semantic.evaluator import Evaluator
from vglint.semantic.references import Arguments
from vglint.semantic.signatures import Signature
from vglint.semantic.terms import Declaration, Form, Parameter, Passing, Term
from vglint.semantic.values import Listed, Missing, Namespace, Value, found

_COMBINED = frozenset((keys.UNION, keys.INTERSECTION, keys.PARTIAL))
_ARRAYS = ("Array", "ReadonlyArray")
_ITERABLES = ("Set", "ReadonlySet", "ArrayIterator", "MapIterator", "SetIterator")


class TypeScriptEvaluator(Evaluator):
    @cached_property
    def library(self) -> Library:
        return Library()

    def namespace_of(self, file: SourceFile) -> Namespace:
        return names_in(self.index, file)

    def module(self, file: SourceFile, specifier: str) -> Value | None:
        names = module_names(specifier)
        return Listed(names).value if names else super().module(file, specifier)

    def keys_of(self, name: str) -> Iterable[str]:
        return name, keys.TYPE + name

    def builtin(self, name: str) -> Value | None:
        return self.settle(found(self.library.resolve(name)))

    def meaning(self, value: Value) -> Value | None:
        """A generic alias waits for its arguments."""
        is_waiting = keys.GENERIC in value.declaration.marks and not value.arguments
        return value if is_waiting else super().meaning(value)

    def specialised(self, generic: Value, arguments: tuple[Value | None, ...]) -> Value | None:
        is_generic = generic.is_type or generic.form is Form.ALIAS
        return self.settle(generic.given(arguments)) if arguments and is_generic else None

    def instance(self, shape: Value) -> Value | None:
        if shape.form is Form.ALIAS:
            return self.specialised(shape, (None,))
        return shape.instance() if shape.form is not Form.MODULE else None

    def lookup_order(self, receiver: Value) -> Iterator[Value | None]:
        if receiver.form not in (Form.TYPE, Form.INTERFACE):
            yield None
            return
        marks = receiver.declaration.marks
        parts = [*self._parts(receiver)]
        if _is_combined(receiver):
            # Its members are found through its parts, any of which could widen another's.
            yield receiver if all(part and self._is_closed(part) for part in parts) else None
            return
        yield receiver
        for part in parts:
            yield from (
                (one for one in self.order(part) if not self._is_root(one)) if part else [None]
            )
        if keys.MERGED in marks and not receiver.is_instance:
            yield None
        if not self._is_root(receiver):
            is_callable = not receiver.is_instance and keys.ENUM not in marks
            members = self.declared_members(receiver.declaration)
            if is_callable or keys.CALL in members or keys.NEW in members:
                yield self._standard("Function")
            yield self._standard("Object")

    @once
    def _standard(self, name: str) -> Value | None:
        shape = self.builtin(keys.TYPE + name)
        return shape and shape.instance()

    def _is_root(self, value: Value | None) -> bool:
        return bool(
            value and value.namespace is self.library and value.declaration.name == "Object"
        )

    def _is_closed(self, value: Value) -> bool:
        return all(one and not one.declaration.is_open for one in self.order(value))

    def _parts(self, value: Value) -> Iterator[Value | None]:
        """The values whose members it has besides its own."""
        for at, base in enumerate(self.bases(value)):
            is_class = at == 0 and keys.EXTENDS in value.declaration.marks
            if is_class and value.is_instance:
                yield base and self.result(base, keys.CONSTRUCT)
            elif is_class or value.is_instance:
                yield base

    def lookup(self, receiver: Value, name: str) -> Value | Missing:
        if name.startswith(keys.PARAMETER):
            return self._parameter(receiver, int(keys.plain(name))) or Missing.UNKNOWN
        answer = super().lookup(receiver, name)
        if isinstance(answer, Value) and len(receiver.declaration.bases) > 1:
            # One base may have been stripped of the member, so that another can give it.
            is_inherited = name not in self.declared_members(receiver.declaration)
            if is_inherited and not _is_combined(receiver):
                return self._of_parts(receiver, name) or answer
        return answer

    def own_member(self, owner: Value, name: str) -> Value | None:
        if _is_combined(owner):
            return self._of_parts(owner, name)
        return super().own_member(owner, name if owner.is_instance else keys.STATIC + name)

    def _of_parts(self, whole: Value, name: str) -> Value | None:
        """A member that parts declare in different ways exists, but its type is unknown."""
        answers = [
            self.lookup(part, name) if part else Missing.UNKNOWN for part in self._parts(whole)
        ]
        present = [one for one in answers if one is not Missing.ABSENT]
        if not present:
            return None
        first = found(present[0])
        is_agreed = first and all(
            isinstance(one, Value)
            and (one.declaration, one.arguments) == (first.declaration, first.arguments)
            and one.namespace is first.namespace
            for one in present[1:]
        )
        if first and is_agreed:
            return Value(first.declaration, first.namespace, first.arguments, owner=first.owner)
        return Value(Declaration(name), whole.namespace)

    def own_names(self, owner: Value) -> Iterable[str]:
        if _is_combined(owner):
            parts = filter(None, self._parts(owner))
            return [name for part in parts for name in self.member_names(part)]
        names = (one.name for one in owner.declaration.members)
        own = (keys.plain(one) for one in names if one.startswith(keys.STATIC) != owner.is_instance)
        return [name for name in own if name not in (keys.CALL, keys.NEW, keys.ITEM, "")]

    def owners(self, value: Value) -> Iterator[Value]:
        """Every declaration that gives a value members."""
        for owner in filter(None, self.order(value)):
            yield owner
            for part in self._parts(owner) if _is_combined(owner) else ():
                yield from self.owners(part) if part else ()

    def _unwrapped(self, value: Value) -> Value:
        """`typeof f` is called as `f` is."""
        is_wrapper = keys.PARTIAL in value.declaration.marks
        return (next(self.bases(value)) if is_wrapper else None) or value

    def function_of(self, callee: Value, *, constructs: bool = False) -> Value | None:
        callee = self._unwrapped(callee)
        if callee.form is Form.FUNCTION:
            return None if constructs else callee
        member = found(self.lookup(callee, keys.NEW if constructs else keys.CALL))
        return member if member and member.form is Form.FUNCTION else None

    def result(self, callee: Value, position: int) -> Value | None:
        callee = self._unwrapped(callee)
        if callee.is_type:
            is_made = position == keys.CONSTRUCT and keys.CLASS in callee.declaration.marks
            return callee.instance() if is_made else None
        function = self.function_of(callee, constructs=position == keys.CONSTRUCT)
        return super().result(function, 0) if function else None

    def argument_of(self, value: Value, generic: str, position: int) -> Value | None:
        for owner in self.order(value):
            if owner and owner.namespace is self.library and owner.declaration.name == generic:
                return owner.argument(position)
        return None

    def element(self, container: Value, position: int) -> Value | None:
        container = self._unwrapped(container)
        if keys.UNION in container.declaration.marks:
            parts = self._parts(container)
            return self.common([part and self.element(part, position) for part in parts])
        generics = _ARRAYS if position == keys.BUILT_IN_ONLY else _ARRAYS + _ITERABLES
        return next(filter(None, (self.argument_of(container, one, 0) for one in generics)), None)

    def item(self, container: Value, position: int) -> Value | None:
        container = self._unwrapped(container)
        members = container.declaration.members
        if len(members) == 1 and members[0].name == keys.ITEM:
            return self.evaluate(members[0].term, container)
        return self.element(container, keys.BUILT_IN_ONLY)

    def awaited(self, value: Value, position: int) -> Value | None:
        if value.namespace is self.library and value.declaration.name == "Promise":
            inner = value.argument(0)
            return inner and self.awaited(inner, 0)
        is_plain = not position and self.lookup(value, "then") is Missing.ABSENT
        return value if is_plain else None

    def _parameter(self, callee: Value, position: int) -> Value | None:
        function = self.function_of(callee)
        listed = function.declaration.parameters if function else None
        if function is None or listed is None or position >= len(listed):
            return None
        return self._held(function, listed[position].term)

    @once
    def _held(self, function: Value, term: Term) -> Value:
        return Value(Declaration("", term=term), function.namespace, function.arguments)

    def signatures(self, callee: Value, arguments: Arguments) -> Sequence[Signature]:
        if arguments.is_literal:
            return self._fields(callee)
        function = self.function_of(callee, constructs=callee.is_type)
        name = keys.plain(callee.declaration.name)
        name = callee.receiver.declaration.name if name == keys.NEW and callee.receiver else name
        known = super().signatures(function, arguments) if function else ()
        return [Signature(name, one.parameters) for one in known]

    @once
    def _fields(self, shape: Value) -> list[Signature]:
        """What an object literal may and must hold, to be of this type."""
        owners = [*self.owners(shape)] if shape.is_instance and self._is_closed(shape) else []
        if not any(one.declaration.members and one.namespace is not self.library for one in owners):
            return []
        root = self._standard("Object")
        universal = frozenset(self.own_names(root) if root else ())
        required = self._required(shape) - universal
        names = self.member_names(shape)
        fields = (Parameter(name, Passing.KEYWORD, name not in required) for name in names)
        return [Signature(shape.declaration.name, (*fields,), universal)]

    def _required(self, shape: Value) -> set[str]:
        """A union or a partial type requires nothing that is sure."""
        marks = shape.declaration.marks
        if keys.UNION in marks or keys.PARTIAL in marks or shape.namespace is self.library:
            return set()
        own = {one.name: keys.OPTIONAL in one.marks for one in shape.declaration.members}
        inherited = {name for part in self._parts(shape) if part for name in self._required(part)}
        return inherited.difference(own) | {
            name for name, is_optional in own.items() if not is_optional
        }

    def is_unbound(self, file: SourceFile, name: str) -> bool:
        return ambient.is_unbound(file, name)

    def may_gain(self, file: SourceFile, term: Term, receiver: Value, name: str) -> bool:
        return additions.may_gain(file, [*self.owners(receiver)], name)

    def may_differ(self, file: SourceFile, term: Term, callee: Value, arguments: Arguments) -> bool:
        if arguments.is_literal:
            known = self.member_names(callee)
            unknown = (name for name in arguments.keywords if name not in known)
            return any(self.may_gain(file, term, callee, name) for name in unknown)
        # A merged declaration may add an overload.
        function = self.function_of(callee) or callee
        holder = function.receiver
        owners = [*self.owners(holder)] if holder else [function]
        return additions.is_merged_in(file, owners, keys.plain(function.declaration.name))


def _is_combined(value: Value) -> bool:
    return not _COMBINED.isdisjoint(value.declaration.marks)
