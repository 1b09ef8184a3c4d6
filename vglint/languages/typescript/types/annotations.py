"""From the syntax of types to terms. Each term stands for a value of the type."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator

from msgspec.structs import replace
from tree_sitter import Node

from vglint.languages.typescript.resolution.syntax import key_of, name_in, parts
from vglint.languages.typescript.types import keys
from vglint.languages.typescript.types.keys import built_in, combined
from vglint.semantic.terms import (
    UNKNOWN,
    Declaration,
    Form,
    Op,
    Parameter,
    Passing,
    Term,
    apply,
    inline,
    instance,
    select,
)
from vglint.syntax.source import Source

DEEPEST = 40
_PRIMITIVES = {"string": "String", "number": "Number", "boolean": "Boolean"}
_LITERALS = {"string": "String", "number": "Number", "true": "Boolean", "false": "Boolean"}
_EMPTY = ("null", "undefined", "void", "never")
_WRAPPERS = ("type_annotation", "parenthesized_type", "readonly_type")
_NAMES = ("type_identifier", "nested_type_identifier", "generic_type")
_METHODS = ("method_definition", "method_signature", "abstract_method_signature")
_SIGNATURES = {"call_signature": keys.CALL, "construct_signature": keys.NEW}
_NARROWING = {"asserts_annotation": (keys.ASSERTS,), "asserts": (keys.ASSERTS,)}
_NARROWING |= dict.fromkeys(("type_predicate_annotation", "type_predicate"), (keys.NARROWS,))
_PARAMETERS = ("required_parameter", "optional_parameter")
_PROPERTY_MODIFIERS = ("accessibility_modifier", "readonly", "override_modifier")


class Annotations(ABC):
    def __init__(self, source: Source) -> None:
        self.source = source
        self.is_untyped = source.dialect == "js"
        self.depth = 0

    @abstractmethod
    def term(self, node: Node | None) -> Term:
        """Of an expression."""

    @abstractmethod
    def name(self, node: Node, space: str = "") -> Term: ...

    @abstractmethod
    def inferred(self, function: Node) -> Term:
        """The result of a function that declares none."""

    def field_type(self, node: Node, field: str = "type") -> Term:
        return self.type(node.child_by_field_name(field))

    def type(self, node: Node | None) -> Term:
        if node is None or self.depth > DEEPEST or self.is_untyped:
            return UNKNOWN
        self.depth += 1
        term = self._type(node, node.type)
        self.depth -= 1
        return term

    def _type(self, node: Node, kind: str) -> Term:
        if kind in _WRAPPERS:
            return self.type(parts(node)[-1]) if node.named_child_count else UNKNOWN
        if kind in _NAMES:
            return self._reference(node)
        if kind == "predefined_type":
            name = _PRIMITIVES.get(self.source.text(node))
            return built_in(name) if name else UNKNOWN
        if kind in ("union_type", "intersection_type"):
            how = keys.UNION if kind == "union_type" else keys.INTERSECTION
            return combined(how, [*map(self.type, self._alternatives(node, kind))])
        if kind == "object_type":
            # `{}` is the type of almost anything.
            return instance(inline(self.record("", node))) if parts(node) else UNKNOWN
        if kind == "function_type":
            return inline(self.function("", node))
        return self._derived(node, kind, parts(node))

    def _derived(self, node: Node, kind: str, inner: list[Node]) -> Term:
        match kind:
            case "array_type":
                return built_in("Array", self.type(inner[0]))
            case "tuple_type":
                return built_in("Array", UNKNOWN)
            case "literal_type" if inner[0].type in _LITERALS:
                return built_in(_LITERALS[inner[0].type])
            case "template_literal_type":
                return built_in("String")
            case "this_type":
                return Term(Op.SELF)
            case "type_query" if inner[0].type != "call_expression":
                # The wrapper keeps a class from being taken for one of its instances.
                return combined(keys.PARTIAL, [self.term(inner[0])])
            case "lookup_type" if (key := self.source.text(inner[1]))[:1] in "\"'":
                return select(self.type(inner[0]), key[1:-1])
            case "lookup_type" if self.source.text(inner[1]) == "number":
                return apply(Op.INDEX, self.type(inner[0]))
        return UNKNOWN

    def _alternatives(self, node: Node, kind: str) -> Iterator[Node]:
        """The grammar nests a long union too deeply to recurse over."""
        pending = [node]
        while pending:
            if (one := pending.pop()).type == kind:
                pending += reversed(parts(one))
            elif one.end_byte - one.start_byte > 9 or self.source.text(one) not in _EMPTY:
                yield one

    def _reference(self, node: Node) -> Term:
        name = node.child_by_field_name("name") if node.type == "generic_type" else node
        given = [*map(self.type, parts(node.child_by_field_name("type_arguments")))]
        shape = self.qualified(name or node, keys.TYPE)
        if shape.op is Op.BUILTIN and given and (made := _utility(keys.plain(shape.name), given)):
            return made
        return instance(apply(Op.INDEX, shape, *given) if given else shape)

    def qualified(self, node: Node, space: str) -> Term:
        """`A.B.C`, whose last part is in this space."""
        if node.named_child_count < 2:
            return self.name(node, space)
        owner, *_, last = parts(node)
        return select(self.qualified(owner, keys.NAMESPACE), space + self.source.text(last))

    def function(self, name: str, node: Node) -> Declaration:
        field = node.child_by_field_name
        result = field("return_type") or field("type")
        term = self.type(result) if result else self.inferred(node)
        # The compiler may infer a predicate where no result is declared.
        marks = _NARROWING.get(result.type, ()) if result else (keys.NARROWS,)
        parameters = None if self.is_untyped or node.has_error else (*self._parameters(node),)
        return Declaration(name, Form.FUNCTION, term, parameters, marks=marks)

    def _parameters(self, function: Node) -> Iterator[Parameter]:
        if only := function.child_by_field_name("parameter"):
            yield Parameter(self.source.text(only))
        for one in parts(function.child_by_field_name("parameters")):
            pattern = one.child_by_field_name("pattern") or one
            if pattern.type == "rest_pattern":
                yield Parameter(self.source.word_at(pattern.start_byte + 3), Passing.REST)
            elif pattern.type != "this":
                term = self.field_type(one)
                is_optional = one.type == _PARAMETERS[1] or bool(one.child_by_field_name("value"))
                name = self.source.word_at(pattern.start_byte) or "{…}"
                is_optional = is_optional or self._may_be_void(one)
                yield Parameter(name, Passing.POSITIONAL, is_optional, term)

    def _may_be_void(self, parameter: Node) -> bool:
        """An argument of type `void` may be left out."""
        for annotation in parts(parameter.child_by_field_name("type")):
            if "void" in self.source.text(annotation).replace("|", " ").split():
                return annotation.type in ("union_type", "predefined_type", "conditional_type")
            for one in self._alternatives(annotation, "union_type"):
                shape = self.qualified(one, keys.TYPE) if one.type == "type_identifier" else UNKNOWN
                if shape.op is Op.TYPE_PARAMETER or one.type in ("conditional_type", "lookup_type"):
                    return True
        return False

    def record(self, name: str, body: Node | None) -> Declaration:
        """The members of an interface, an object type or a class."""
        found = [one for node in parts(body) for one in self._members(node)]
        is_open = (
            body is None or body.has_error or any(one.name in (keys.ITEM, "") for one in found)
        )
        return Declaration(name, Form.INTERFACE, members=merged(found), is_open=is_open)

    def _members(self, node: Node) -> Iterator[Declaration]:
        kind, name = node.type, node.child_by_field_name("name")
        if kind in _SIGNATURES:
            yield self.function(_SIGNATURES[kind], node)
        elif kind == "index_signature":
            yield Declaration(keys.ITEM, term=self.field_type(node) if name else UNKNOWN)
        elif name is None:
            return
        elif name.type != "computed_property_name":
            yield from self._named_member(node, name_in(self.source, name))
        elif not self.source.text(name).startswith("[Symbol."):
            yield Declaration("")

    def _named_member(self, node: Node, name: str) -> Iterator[Declaration]:
        words = {one.type for one in node.children}
        marks = (keys.OPTIONAL,) * ("?" in words)
        key = keys.STATIC + name if words & {"static", "static get"} else name
        if node.type not in _METHODS:
            has_type = "type_annotation" in words
            term = self.field_type(node) if has_type else self.initial(node)
            yield Declaration(key, term=term, marks=marks)
        elif words & {"get", "set", "static get"}:
            yield Declaration(
                key, term=UNKNOWN if "set" in words else self.function(key, node).term
            )
        else:
            is_constructor = key == "constructor"
            method = self.function(keys.STATIC + keys.NEW if is_constructor else key, node)
            has_body = node.type == "method_definition"
            yield replace(method, marks=method.marks + marks + (_IMPLEMENTS,) * has_body)
            yield from self._parameter_properties(node) if is_constructor else ()

    def initial(self, field: Node) -> Term:
        """In JavaScript a field may later be given a value of any type."""
        value = field.child_by_field_name("value")
        return UNKNOWN if self.is_untyped else self.term(value)

    def _parameter_properties(self, constructor: Node) -> Iterator[Declaration]:
        for one in parts(constructor.child_by_field_name("parameters")):
            if any(child.type in _PROPERTY_MODIFIERS for child in one.children):
                name = self.source.field(one, "pattern")
                yield Declaration(name, term=self.field_type(one), marks=(keys.OPTIONAL,))

    def literal_keys(self, literal: Node) -> tuple[list[tuple[str, Node]], bool]:
        """The keys of an object literal, each with its member, and whether there may be more."""
        members = parts(literal)
        named = [(name_in(self.source, key), one) for one in members if (key := key_of(one))]
        return named, len(named) < len(members)


_IMPLEMENTS = "implements"


def implementation(function: Declaration) -> Declaration:
    return replace(function, marks=(*function.marks, _IMPLEMENTS))


def merged(declarations: Iterable[Declaration]) -> tuple[Declaration, ...]:
    """One for each name. Functions of one name are overloads, which hide their implementation."""
    by_name: dict[str, list[Declaration]] = {}
    for one in declarations:
        by_name.setdefault(one.name, []).append(one)
    return (*(same[0] if len(same) == 1 else _overloaded(same) for same in by_name.values()),)


def _overloaded(same: list[Declaration]) -> Declaration:
    first = same[0]
    if any(one.form is not Form.FUNCTION for one in same):
        return next((one for one in same if one.term is not UNKNOWN), first)
    shown = [one for one in same if _IMPLEMENTS not in one.marks] or same
    overloads = tuple(part for one in shown for part in one.members or [one])
    marks = {mark: None for one in shown for mark in one.marks}
    return Declaration(first.name, Form.FUNCTION, members=overloads, marks=(*marks,))


UTILITIES = (
    *("Partial", "Pick", "Omit", "Exclude", "Required", "Readonly", "NonNullable"),
    *("Record", "ReturnType", "Awaited", "InstanceType"),
)


def _utility(name: str, given: list[Term]) -> Term | None:
    """Those that take members away are read as if they took none."""
    match name:
        case "Partial" | "Pick" | "Omit" | "Exclude":
            return combined(keys.PARTIAL, given[:1])
        case "Required" | "Readonly" | "NonNullable":
            return given[0]
        case "Record":
            item = Declaration(keys.ITEM, term=given[-1])
            return instance(inline(Declaration("", Form.INTERFACE, members=(item,), is_open=True)))
        case "ReturnType" | "InstanceType":
            return apply(Op.CALL, given[0], position=keys.CONSTRUCT * (name == "InstanceType"))
        case "Awaited":
            return apply(Op.AWAIT, given[0])
    return None
