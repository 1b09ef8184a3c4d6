"""What Rust's types hold: fields, variants, the members of impls, and what `Deref` leads to."""

from collections.abc import Hashable, Iterable, Iterator, Sequence

from vglint.index.index import SourceFile
from vglint.languages.rust.module_tree import modules_of
from vglint.languages.rust.resolution import may_exist, standard
from vglint.languages.rust.resolution.absences import is_never_compiled
from vglint.languages.rust.resolution.places import Place, places_in
from vglint.languages.rust.resolution.resolver import resolver_of
from vglint.languages.rust.resolution.suggestions import members_of
from vglint.languages.rust.types import library, traits
from vglint.languages.rust.types.declarations import DERIVE, GENERIC, OPTIONAL, UNION, VARIANT
from vglint.languages.rust.types.lowering import METHOD, POINTERS, UNWRAPPED
from vglint.languages.rust.types.namespaces import FileNames, Library, library_of, names_of
from vglint.semantic.evaluator import Evaluator
from vglint.semantic.references import Arguments
from vglint.semantic.signatures import Signature
from vglint.semantic.terms import SELF, Declaration, Form, Parameter, Passing, Term, instance
from vglint.semantic.values import Listed, Missing, Namespace, Value, found, instance_of

_GIVES_ITSELF = {
    f"{DERIVE}{trait}": Declaration(name + METHOD, Form.FUNCTION, instance(SELF))
    for trait, name in (("Clone", "clone"), ("Default", "default"))
}
_TARGET = "Target"


class RustEvaluator(Evaluator):
    def namespace_of(self, file: SourceFile) -> Namespace:
        return names_of(file)

    def module(self, file: SourceFile, specifier: str) -> Value | None:
        names = [*standard.names_in(specifier)]
        if place := names_of(file).places.get(0):
            trail = resolver_of(self.index).follow(place, path := (*specifier.split("::"),))
            modules = (one for one in trail.meanings if isinstance(one, Place))
            names += (
                n for one in modules if trail.length == len(path) for n in members_of(place, one)
            )
        return Listed(names).value if names else None

    def builtin(self, name: str) -> Value | None:
        return found(library_of(self.index).resolve(name))

    def meaning(self, value: Value) -> Value | None:
        """A generic alias waits for its arguments, and a variant with no fields is a value."""
        declaration = value.declaration
        if GENERIC in declaration.marks and not value.arguments:
            return value
        is_unit = VARIANT in declaration.marks and not declaration.members
        return instance_of(value.receiver) if is_unit else super().meaning(value)

    def specialised(self, generic: Value, arguments: tuple[Value | None, ...]) -> Value | None:
        if _library_name(generic) in POINTERS:
            return arguments[0] if arguments else None
        return self.settle(generic.given(arguments or (None,)))

    def instance(self, shape: Value) -> Value | None:
        return self.specialised(shape, ()) if shape.form is Form.ALIAS else shape.instance()

    def _associated(self, owner: Value) -> dict[str, list[tuple[FileNames, Declaration]]]:
        """The members of all the impls of a type."""
        key: Hashable = ("impls", id(owner.declaration))
        if key not in self.memo:
            members = self.memo[key] = {}
            written = traits.impls_of(self.index, owner.declaration.name)
            for file, impl in written if isinstance(owner.namespace, FileNames) else ():
                shape = traits.owner_of(self, file, impl)
                for one in impl.members if shape and shape.declaration is owner.declaration else ():
                    members.setdefault(one.name, []).append((names_of(file), one))
        known: dict[str, list[tuple[FileNames, Declaration]]] = self.memo[key]
        return known

    def lookup_order(self, receiver: Value) -> Iterator[Value | None]:
        is_plain = receiver.form is Form.TYPE and VARIANT not in receiver.declaration.marks
        yield receiver if is_plain else None
        if receiver.is_instance and f"{DERIVE}Deref" in receiver.declaration.marks:
            yield None
        if receiver.is_instance and "deref()" in self._associated(receiver):
            target = self.settle(self.own_member(receiver, _TARGET))
            yield from self.order(target.instance()) if target else [None]

    def lookup(self, receiver: Value, name: str) -> Value | Missing:
        """The name of a struct with no fields is also its one value."""
        return super().lookup(receiver.instance() if name.endswith(METHOD) else receiver, name)

    def own_member(self, owner: Value, name: str) -> Value | None:
        """A path such as `Cart::new` does not say whether it names a function."""
        own = self.declared_members(owner.declaration).get(name)
        is_field = own and own.form is Form.VARIABLE and not name[0].isupper()
        if own and (owner.is_instance or not is_field):
            return Value(own, owner.namespace, owner.arguments)
        keys = (name,) if owner.is_instance else (name, name + METHOD)
        if same := [one for key in keys for one in self._associated(owner).get(key, ())]:
            place, declaration = same[0]
            return Value(declaration if len(same) == 1 else Declaration(name), place)
        derived = filter(None, map(_GIVES_ITSELF.get, owner.declaration.marks))
        return next((Value(one, owner.namespace) for one in derived if one.name in keys), None)

    def own_names(self, owner: Value) -> Iterable[str]:
        names = [*super().own_names(owner), *self._associated(owner)]
        return names if owner.is_instance else [name.removesuffix(METHOD) for name in names]

    def result(self, callee: Value, position: int) -> Value | None:
        if VARIANT in callee.declaration.marks:
            return instance_of(callee.receiver)
        return callee.instance() if callee.is_type else super().result(callee, position)

    def element(self, container: Value, position: int) -> Value | None:
        kinds = library.FALLIBLE if position == UNWRAPPED else library.ITERABLES
        return instance_of(container.argument(0)) if _library_name(container) in kinds else None

    def awaited(self, value: Value, position: int) -> Value | None:
        return instance_of(value.argument(0)) if _library_name(value) in library.AWAITABLE else None

    def signatures(self, callee: Value, arguments: Arguments) -> Sequence[Signature]:
        declaration = callee.declaration
        name, listed = declaration.name.removesuffix(METHOD), declaration.parameters
        if arguments.is_literal and callee.is_type and not declaration.is_open:
            is_union = UNION in declaration.marks
            fields = (
                Parameter(one.name, Passing.KEYWORD, is_union or OPTIONAL in one.marks)
                for one in declaration.members
            )
            return [Signature(name, (*fields,))]
        if arguments.is_literal or listed is None or callee.is_instance:
            return ()
        is_method_call = (
            declaration.form is Form.FUNCTION and callee.receiver and callee.receiver.is_instance
        )
        if is_method_call and [one.name for one in listed[:1]] != ["self"]:
            return ()  # The method that is meant is another type's, or a trait's.
        return [Signature(name, listed[1:] if is_method_call else listed)]

    def is_unbound(self, file: SourceFile, name: str) -> bool:
        """A file that several crates compile lacks a name only if it does in all of them."""
        position, _, word = name.partition(" ")
        bodies, resolver = modules_of(file), resolver_of(self.index)
        places = [
            one for body in bodies for one in places_in(body) if one.position == int(position)
        ]
        return (
            len(places) == len(bodies) > 0
            and all(body.name for body in bodies)
            and not any(resolver.follow(place, (word,)).meanings for place in places)
            and not any(
                may_exist.may_be_named(one, word) or is_never_compiled(one) for one in places
            )
        )

    def may_gain(self, file: SourceFile, term: Term, receiver: Value, name: str) -> bool:
        receiver = receiver.instance() if name.endswith(METHOD) else receiver
        owners = [*filter(None, self.order(receiver))]
        if receiver.is_instance and not name.endswith(METHOD):
            # A macro may write the impl of `Deref`.
            names = (one.declaration.name for one in owners)
            return any(
                traits.is_mentioned(self.index, traits.Mention.IN_A_MACRO, one) for one in names
            )
        return any(
            traits.may_supply(self, file, one, name)
            or traits.is_written_elsewhere(self, self.index, one, name)
            for one in owners
        )

    def may_differ(self, file: SourceFile, term: Term, callee: Value, arguments: Arguments) -> bool:
        """A trait's method may win over the type's own, if it takes `self` in another way."""
        owners = filter(None, self.order(callee.receiver)) if callee.receiver else ()
        is_method_call = callee.receiver and callee.receiver.is_instance
        name = callee.declaration.name
        if is_method_call and any(traits.may_supply(self, file, one, name) for one in owners):
            return True
        # A macro in the function may bind the name that is called.
        places = names_of(file).places.values()
        word = name.removesuffix(METHOD)
        return callee.receiver is None and any(may_exist.may_be_local(one, word) for one in places)


def _library_name(value: Value) -> str:
    return value.declaration.name if isinstance(value.namespace, Library) else ""
