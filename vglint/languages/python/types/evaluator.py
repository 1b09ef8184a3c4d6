"""What Python's values hold: the order of bases, descriptors, containers and constructors."""

from collections.abc import Iterable, Sequence

from vglint.index.index import SourceFile
from vglint.languages.python.types import dynamic
from vglint.languages.python.types.calls import signatures_of
from vglint.languages.python.types.declarations import ANNOTATED, AWAITABLE, METACLASS, OF_CLASS
from vglint.languages.python.types.decorators import MODELS
from vglint.languages.python.types.lowering import SUBTYPE, SUPER
from vglint.languages.python.types.namespaces import names_of, standard_names
from vglint.model.memo import once
from vglint.semantic.evaluator import Evaluator
from vglint.semantic.references import Arguments
from vglint.semantic.signatures import Signature
from vglint.semantic.terms import Declaration, Form, Term
from vglint.semantic.values import Missing, Namespace, Value, found

_OWN_GENERICS = (AWAITABLE, SUBTYPE, SUPER)


class PythonEvaluator(Evaluator):
    def namespace_of(self, file: SourceFile) -> Namespace:
        return names_of(file)

    @once
    def builtin(self, name: str) -> Value | None:
        if (builtins := standard_names(self.index, "builtins")) is None:
            return None
        if name in _OWN_GENERICS:
            return Value(Declaration(name, Form.TYPE, marks=(name,), is_open=True), builtins)
        if name in MODELS:
            members = tuple(map(Declaration, sorted(MODELS[name])))
            return Value(Declaration(name, Form.TYPE, members=members, marks=("model",)), builtins)
        return self.settle(found(builtins.resolve(name)))

    def specialised(self, generic: Value, arguments: tuple[Value | None, ...]) -> Value | None:
        if not generic.is_type:
            return None
        if generic is self.builtin(SUBTYPE) or generic is self.builtin(SUPER):
            own = arguments[0] if arguments else None
            return self._related(own, generic.declaration.name) if own else None
        return generic.given(arguments) if arguments or not self._is_enum(generic) else None

    @once
    def _related(self, own: Value, how: str) -> Value | None:
        """`super()` is an instance that knows its own class as its owner."""
        if own.form is not Form.TYPE:
            return None
        owner = own if how == SUPER else None
        return Value(own.declaration, own.namespace, own.arguments, how == SUPER, owner=owner)

    def lookup_order(self, receiver: Value) -> Iterable[Value | None]:
        if receiver.form is not Form.TYPE:
            return [None]
        bases = [*self.bases(receiver)]
        orders: list[list[Value | None]]
        orders = [self.order(base) if base and _is_definite(base) else [None] for base in bases]
        root = self.builtin("object")
        if not bases and root and root.declaration is not receiver.declaration:
            orders = [[root]]
        # Keeping only the last mention of a shared base gives C3's order in all usual cases.
        flat = [one for order in orders for one in order]
        last = {id(one.declaration): at for at, one in enumerate(flat) if one}
        inherited = [
            one for at, one in enumerate(flat) if not one or last[id(one.declaration)] == at
        ]
        return inherited if dynamic.is_super(receiver) else [receiver, *inherited]

    def meaning(self, value: Value) -> Value | None:
        owner, declaration = value.owner, value.declaration
        if owner is None or value.form is not Form.VARIABLE:
            return super().meaning(value)
        if OF_CLASS in declaration.marks and self._is_enum(owner):
            is_member = ANNOTATED not in declaration.marks and declaration.name[0] != "_"
            return owner.instance() if is_member else None
        held = super().meaning(value)
        if held is None or not held.is_instance:
            return held if held and held.form is Form.MODULE else None
        if self.lookup(held, "__get__") is not Missing.ABSENT:
            return None
        # A subclass may put another value there.
        return self._inexact(held) if held.is_exact else held

    @once
    def _inexact(self, value: Value) -> Value:
        return Value(value.declaration, value.namespace, value.arguments, is_instance=True)

    def _is_enum(self, value: Value) -> bool:
        return any(one and one.full_name == "enum.Enum" for one in self.order(value))

    def instance(self, shape: Value) -> Value | None:
        if shape.is_instance and shape.declaration.name in ("TypeVar", "NewType", "_SpecialForm"):
            return None
        is_usable = shape.form is Form.TYPE and not dynamic.stands_for_a_type(shape)
        return shape.instance() if is_usable else None

    def result(self, callee: Value, position: int) -> Value | None:
        if not callee.is_type:
            made = super().result(callee, position)
            # `Self`, on what `super()` gives, is the class that called it.
            return self._inexact(made) if made and dynamic.is_super(made) else made
        maker = found(self.lookup(callee, "__new__"))
        has_own_maker = maker and maker.owner and not dynamic.is_standard(maker.owner)
        has_metaclass = any(
            one and METACLASS in one.declaration.marks for one in self.order(callee)
        )
        makes_a_class = dynamic.is_standard(callee) and callee.namespace.path == "enum"
        if has_own_maker or has_metaclass or makes_a_class or dynamic.stands_for_a_type(callee):
            return None
        return callee.instance(is_exact=callee.is_exact)

    def element(self, container: Value, position: int) -> Value | None:
        method = self.settle(found(self.lookup(container, "__iter__")))
        iterator = self.result(method, 0) if method and container.is_instance else None
        return self.argument_of(iterator, "Iterator", 0) if iterator else None

    def item(self, container: Value, position: int) -> Value | None:
        method = found(self.lookup(container, "__getitem__"))
        if not (method and method.owner and dynamic.is_standard(method.owner)):
            return None
        return self.argument_of(container, "Mapping", 1) or self.argument_of(
            container, "Sequence", 0
        )

    def awaited(self, value: Value, position: int) -> Value | None:
        return value.argument(0) if AWAITABLE in value.declaration.marks else None

    def is_unbound(self, file: SourceFile, name: str) -> bool:
        return dynamic.is_unbound(file, name)

    def may_gain(self, file: SourceFile, term: Term, receiver: Value, name: str) -> bool:
        return dynamic.may_gain(self, receiver, name) or dynamic.is_uncertain(self, file, term)

    def signatures(self, callee: Value, arguments: Arguments) -> Sequence[Signature]:
        if Signature not in callee.memo:
            callee.memo[Signature] = signatures_of(self, callee)
        known: Sequence[Signature] = callee.memo[Signature]
        return known

    def may_differ(self, file: SourceFile, term: Term, callee: Value, arguments: Arguments) -> bool:
        return dynamic.may_be_overridden(self, callee, arguments) or dynamic.is_uncertain(
            self, file, term
        )


def _is_definite(base: Value) -> bool:
    """A class that a call makes, as `namedtuple` does, has more than its declared type."""
    return base.is_type and (base.is_exact or "model" in base.declaration.marks)
