"""What Go's types hold: methods in the package, and fields through embedding."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from vglint.index.index import SourceFile
from vglint.languages.go.lowering import CHANNEL, DEFINED, MAP, SLICE
from vglint.languages.go.resolution import unseen
from vglint.languages.go.resolution.packages import (
    FileScope,
    StandardPackage,
    find_package,
    scope_of,
)
from vglint.languages.go.universe import UNIVERSE
from vglint.model.memo import once
from vglint.model.outline import Definition
from vglint.model.span import Span
from vglint.semantic.evaluator import Evaluator
from vglint.semantic.language import evaluator_of, value_of
from vglint.semantic.references import Arguments
from vglint.semantic.signatures import Signature
from vglint.semantic.terms import Form, Op, Parameter, Passing, Term
from vglint.semantic.values import Namespace, Value, found, instance_of

_MOST_DEFINITIONS = 20


class GoEvaluator(Evaluator):
    def namespace_of(self, file: SourceFile) -> Namespace:
        return scope_of(file)

    def module(self, file: SourceFile, specifier: str) -> Value | None:
        package = find_package(scope_of(file).package.build, specifier)
        return package.value if package and package.exports() else None

    @once
    def builtin(self, name: str) -> Value | None:
        return found(UNIVERSE.resolve(name))

    def underlying(self, value: Value | None) -> Value | None:
        """What a chain such as `type A B` ends in: a struct, a function or a built-in type."""
        for _ in range(_MOST_DEFINITIONS):
            if value is None or not _is_defined_as_another(value):
                return value
            value = self.evaluate(value.declaration.term, value)
        return None

    def lookup_order(self, receiver: Value) -> Iterator[Value | None]:
        """The shallowest field or method wins, as the compiler chooses."""
        level: list[Value | None] = [None if receiver.form is Form.FUNCTION else receiver]
        seen: set[int] = set()
        while level:
            known = [one for one in level if one and id(one.declaration) not in seen]
            seen.update(id(one.declaration) for one in known)
            records = [*map(self.underlying, known)]
            yield from known
            if None in level or None in records:
                yield None
            level = [base for record in filter(None, records) for base in self.bases(record)]

    def own_member(self, owner: Value, name: str) -> Value | None:
        scope, own = owner.namespace, owner.declaration.name
        if own and isinstance(scope, FileScope):
            method = scope.package.declaration(f"{own}.{name}")
            if method:
                return Value(method.declaration, method.namespace, owner.arguments)
        record = self.underlying(owner)
        return super().own_member(record, name) if record else None

    def own_names(self, owner: Value) -> Iterator[str]:
        prefix, record = f"{owner.declaration.name}.", self.underlying(owner)
        keys = owner.namespace.package.keys if isinstance(owner.namespace, FileScope) else ()
        yield from super().own_names(record) if record else ()
        yield from sorted(key.removeprefix(prefix) for key in keys if key.startswith(prefix))

    def is_unbound(self, file: SourceFile, name: str) -> bool:
        return super().is_unbound(file, name) and not unseen.may_be_bound(file, name)

    def may_gain(self, file: SourceFile, term: Term, receiver: Value, name: str) -> bool:
        owners = filter(None, self.order(receiver))
        parts = [part for one in owners for part in (one, self.underlying(one)) if part]
        return any(unseen.may_have_member(file, one, name) for one in parts)

    def signatures(self, callee: Value, arguments: Arguments) -> Sequence[Signature]:
        plain = self.underlying(callee)
        if plain is None or not arguments.is_literal:
            # `T.Method` takes its receiver first.
            is_method_of_type = callee.receiver and callee.receiver.is_type
            is_callable = plain and not callee.is_type and not is_method_of_type
            return super().signatures(plain, arguments) if plain and is_callable else ()
        if plain.form is not Form.TYPE or plain.namespace is UNIVERSE or None in self.order(callee):
            return ()
        is_keyed = bool(arguments.keywords)
        # Go 1.27 lets a key name an embedded struct's field.
        owners = map(self.underlying, self.order(callee)) if is_keyed else [plain]
        fields = (member for one in owners if one for member in one.declaration.members)
        passing = Passing.KEYWORD if is_keyed else Passing.POSITIONAL
        parameters = (Parameter(one.name, passing, is_keyed) for one in fields)
        return [Signature(callee.declaration.name, (*parameters,))]

    def may_differ(self, file: SourceFile, term: Term, callee: Value, arguments: Arguments) -> bool:
        scope = (self.underlying(callee) or callee).namespace
        if not isinstance(scope, FileScope):
            return False
        # The table lacks the fields that are not exported.
        is_partial = (
            arguments.is_literal and arguments.count and isinstance(scope.package, StandardPackage)
        )
        return bool(is_partial) or unseen.is_undescribed(file, scope.package)

    def clashes(self, file: SourceFile) -> Iterable[tuple[Definition, SourceFile, Span]]:
        return unseen.clashes(file)

    def result(self, callee: Value, position: int) -> Value | None:
        if callee.is_type:
            return callee.instance()
        function = self.underlying(callee)
        return super().result(function, position) if function and not function.is_type else None

    def element(self, container: Value, position: int) -> Value | None:
        if container.full_name.startswith("iter.Seq"):
            return instance_of(container.argument(position))
        if (plain := self.underlying(container)) is None:
            return None
        if plain.full_name == SLICE:
            return instance_of(plain.argument(0)) if position == 1 else None
        return instance_of(plain.argument(position)) if plain.full_name in (MAP, CHANNEL) else None

    def item(self, container: Value, position: int) -> Value | None:
        plain = self.underlying(container)
        is_container = plain and plain.full_name in (SLICE, MAP) and plain.arguments
        return instance_of(plain.arguments[-1]) if plain and is_container else None


def _is_defined_as_another(value: Value) -> bool:
    return value.form is Form.TYPE and DEFINED in value.declaration.marks


class Callee(NamedTuple):
    name: str
    """With its import path and the type that declares it: `net/http.Client.Do`. It may be empty."""
    results: tuple[str, ...]
    """As `type_name` gives them."""


@once
def callee(file: SourceFile, function: Term) -> Callee | None:
    """What calling a term calls; None if that is unknown, or a conversion."""
    evaluator, called = evaluator_of(file.index, file.language), value_of(file, function)
    if called is None or called.is_type or not isinstance(evaluator, GoEvaluator):
        return None
    signature = evaluator.underlying(called)
    if signature is None or signature.form is not Form.FUNCTION:
        return None
    term = signature.declaration.term
    count = len(term.parts) if term.op is Op.TUPLE else 1
    results = (evaluator.result(signature, at) for at in range(count))
    name = called.full_name or _field_name(file, function)
    return Callee(name, tuple(one.full_name if one else "" for one in results))


def _field_name(file: SourceFile, function: Term) -> str:
    owner = value_of(file, function.parts[0]) if function.op is Op.SELECT else None
    evaluator = evaluator_of(file.index, file.language)
    field = found(evaluator.lookup(owner, function.name)) if owner else None
    return field.full_name if field and field.owner else ""


def type_name(file: SourceFile, term: Term) -> str:
    """Such as `error` or `os.File`, pointer or not. Empty if it is unknown or has no name."""
    value = value_of(file, term)
    return value.full_name if value and value.full_name not in (SLICE, MAP, CHANNEL) else ""
