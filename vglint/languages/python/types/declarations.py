"""What a Python file declares: its classes with their attributes, its functions and variables."""

import re
from collections import defaultdict

from msgspec import Struct
from msgspec.structs import replace
from tree_sitter import Node

from vglint.languages.python.types import decorators as known
from vglint.languages.python.types.lowering import NONE, Lowering, lowering_of, one_of, type_in
from vglint.languages.python.types.scopes import FUNCTIONS, How, Site, Variable, parameter_name
from vglint.semantic.terms import (
    UNKNOWN,
    Declaration,
    Form,
    Parameter,
    Passing,
    Term,
    builtin,
    instance,
)
from vglint.syntax.dialects import PYTHON
from vglint.syntax.facts import fact
from vglint.syntax.source import Source

AWAITABLE = "awaitable"
ANNOTATED, FIELD, HAS_DEFAULT, OF_CLASS = "annotated", "field", "default", "of-class"
KEEPS_INIT = "init=False"
METACLASS = "metaclass"
_PLAIN_METACLASSES = ("ABCMeta", "EnumMeta", "EnumType", "_ProtocolMeta")
_MAKES_MEMBERS = re.compile(
    r"""setattr(?:__)?\((?:\s*[\w.]+(?:\(\w+\))?,)?\s*+(?!["']\w+["'])|__dict__(?!\s*\.(?:get|it|k|v|co))"""
    r"""|\b(?:vars|locals)\(|__class__ *=[^=]|extra["']? *[=:] *(?:["']|Extra\.)allow|\bexec\("""
)
_SET_BY_NAME = re.compile(
    r"""(?:setattr(?:__)?|\.object)\((?:[^,()]*(?:\(\))?,)?\s*["'](\w+)["']"""
)
_TYPE_VARIABLE = re.compile(r"(?:\w+\.)?TypeVar\(")
_SELVES = ("self", "cls")


class Declarations(Struct, frozen=True, array_like=True):
    by_name: dict[str, Declaration]
    assigned: list[str]
    """The attributes that it sets on anything but `self`, or that a local class has."""
    opened: list[Term]
    """The values on which it sets attributes by computed names."""


@fact(PYTHON, is_deferred=True)
def declarations(source: Source) -> Declarations:
    return _Reader(lowering_of(source)).read()


class _Reader:
    def __init__(self, lowering: Lowering) -> None:
        self._lowering, self._source, self._scopes = lowering, lowering.source, lowering.scopes
        self._of_self: dict[int, dict[str, list[Site]]] = defaultdict(lambda: defaultdict(list))
        self._assigned: set[str] = set()

    def read(self) -> Declarations:
        source = self._source
        for target, site in self._scopes.attributes:
            name, owner = (
                source.field(target, "attribute"),
                source.enclosing(target, "class_definition"),
            )
            if owner and source.field(target, "object") in _SELVES:
                self._of_self[owner.id][name].append(site)
            else:
                self._assigned.add(name)
        for node in source.nodes("class_definition"):
            if source.enclosing(node, *FUNCTIONS):
                self._assigned.update(
                    self._scopes.in_class.get(node.id, ()), self._of_self[node.id]
                )
        opened = []
        if source.has(b"setattr", b".object("):
            self._assigned.update(_SET_BY_NAME.findall(source.content))
            opened = [self._lowering.term(one) for one in self._set_by_computed_names()]
        top = {name: self._declaration(name, one) for name, one in self._scopes.top.items()}
        return Declarations(top, sorted(self._assigned), [t for t in opened if t is not UNKNOWN])

    def _set_by_computed_names(self) -> list[Node]:
        source = self._source
        calls = (
            one
            for one in source.nodes("call")
            if source.data.startswith(b"setattr(", one.start_byte)
        )
        listings = filter(None, (call.child_by_field_name("arguments") for call in calls))
        parts = (listing.named_children for listing in listings)
        return [
            one[0] for one in parts if one[1:] and not source.text(one[1]).startswith(("'", '"'))
        ]

    def _declaration(
        self, name: str, variable: Variable, more: list[Site] | None = None
    ) -> Declaration:
        sites = variable.sites + (more or [])
        defined = [site.node for site in sites if site.how is How.DEFINED]
        if not defined:
            return self._variable(name, sites, variable)
        is_stub = self._source.dialect == "pyi"
        if len(defined) < len(sites) and not is_stub:
            return Declaration(name)
        if all(node.type == "function_definition" for node in defined):
            return self._overloaded(name, defined)
        if any(node.type != "class_definition" for node in defined) or (
            defined[1:] and not is_stub
        ):
            return Declaration(name)
        first, *others = (self._class(name, node) for node in defined)
        members = (member for one in (first, *others) for member in one.members)
        return replace(
            first, members=(*members,), marks=(*first.marks, *[METACLASS][: len(others)])
        )

    def _variable(self, name: str, sites: list[Site], variable: Variable) -> Declaration:
        annotated = [
            one for one in sites if one.how is How.ASSIGNED and one.node.child_by_field_name("type")
        ]
        terms = [self._lowering.given_by(site, None) for site in annotated or sites]
        marks = [ANNOTATED] if annotated else []
        if variable.sites and variable.scope:
            marks.append(OF_CLASS)
            if annotated and annotated[0] in variable.sites:
                node = annotated[0].node
                marks += [] if "ClassVar" in self._source.field(node, "type") else [FIELD]
                marks += (
                    [HAS_DEFAULT]
                    if len(variable.sites) > 1 or node.child_by_field_name("right")
                    else []
                )
        term = one_of(terms)
        return Declaration(name, term=UNKNOWN if term is NONE else term, marks=(*marks,))

    def _overloaded(self, name: str, nodes: list[Node]) -> Declaration:
        marked = [(node, self._lowering.decorators(node)) for node in nodes]
        marked = [
            one for one in marked if not any(m.endswith(known.ACCESSORS) for m in one[1])
        ] or marked
        functions = [self._function(name, node, marks) for node, marks in marked]
        if len(functions) == 1:
            return functions[0]
        if any(one.form is not Form.FUNCTION for one in functions):
            return Declaration(name)
        return replace(functions[0], members=(*functions,))

    def _function(self, name: str, node: Node, decorators: list[str]) -> Declaration:
        marks = [known.short(one) for one in decorators]
        if not all(mark in known.KEEP_SIGNATURE or mark in known.PROPERTIES for mark in marks):
            return Declaration(name)
        result = UNKNOWN if known.CHANGE_RESULT.intersection(marks) else self._result(node)
        own = [ANNOTATED] if node.child_by_field_name("return_type") else []
        if known.PROPERTIES.intersection(marks):
            return Declaration(name, term=result, marks=(*own,))
        parameters = None if node.has_error else self._parameters(node)
        return Declaration(name, Form.FUNCTION, result, parameters, marks=(*marks, *own))

    def _result(self, function: Node) -> Term:
        source = self._source
        is_generator = any(self._own(function, "yield"))
        if shape := function.child_by_field_name("return_type"):
            term = self._lowering.annotation(shape)
        elif is_generator:
            return UNKNOWN
        else:
            returned = (
                one.named_child(0)
                for one in self._own(function, "return_statement")
                if one.named_child_count
            )
            term = one_of([*map(self._lowering.term, returned)])
        if term is NONE or term is UNKNOWN:
            return UNKNOWN
        is_async = source.data.startswith(b"async", function.start_byte) and not is_generator
        return instance(builtin(AWAITABLE, term)) if is_async else term

    def _own(self, function: Node, kind: str) -> list[Node]:
        inside = self._source.within(function, kind)
        return [one for one in inside if self._source.enclosing(one, *FUNCTIONS) == function]

    def _parameters(self, function: Node) -> tuple[Parameter, ...]:
        listing = function.child_by_field_name("parameters")
        parameters: list[Parameter] = []
        passing = Passing.EITHER
        for one in listing.named_children if listing else ():
            kind, name = one.type, self._source.text(parameter_name(one))
            stars = self._source.data[one.start_byte : one.start_byte + 2].count(b"*")
            if kind == "positional_separator" and self._source.dialect != "pyi":
                parameters = [replace(other, passing=Passing.POSITIONAL) for other in parameters]
            elif stars:
                passing = Passing.KEYWORD
                parameters += (
                    [Parameter(name, (Passing.REST, Passing.ANY_KEYWORD)[stars - 1])]
                    if name
                    else []
                )
            elif name:
                parameters.append(Parameter(name, passing, "default" in kind))
        return tuple(parameters)

    def _class(self, name: str, node: Node) -> Declaration:
        lowering, text = self._lowering, self._source.text(node)
        listing = node.child_by_field_name("superclasses")
        given = [one for one in listing.named_children if not one.is_extra] if listing else []
        marks = [known.short(one) for one in lowering.decorators(node)]
        is_open = node.has_error or not all(map(known.keeps_members, marks))
        outer, lowering.type_parameters = lowering.type_parameters, self._type_parameters(given)
        bases = []
        for one in given:
            origin = known.short(lowering.qualified(self._source.text(one).partition("[")[0]))
            if one.type == "keyword_argument":
                is_plain = self._source.field(one, "value").endswith(_PLAIN_METACLASSES)
                marks += [METACLASS] if origin.startswith(METACLASS) and not is_plain else []
            elif origin in ("Protocol", "Generic", "NamedTuple"):
                marks.append(origin)
                bases += [lowering.term(one)] if origin == "NamedTuple" else []
            else:
                bases.append(
                    builtin(origin) if origin in known.MODELS else type_in(lowering.annotation(one))
                )
        members = self._members(node, text)
        lowering.type_parameters = outer
        names = {one.name for one in members}
        is_open |= METACLASS in marks or "__getattr__" in names or bool(_MAKES_MEMBERS.search(text))
        is_open |= "__getattribute__" in names and self._source.dialect != "pyi"
        head = self._head(node)
        marks += ["kw_only"] if re.search("kw_only|KW_ONLY|init=False", head + text) else []
        marks += [KEEPS_INIT] if KEEPS_INIT in head.replace(" ", "") else []
        is_open = is_open and not (self._source.dialect == "pyi" and name in ("object", "type"))
        return Declaration(name, Form.TYPE, UNKNOWN, None, members, (*bases,), (*marks,), is_open)

    def _head(self, definition: Node) -> str:
        wrapper = self._source.enclosing(definition, "decorated_definition") or definition
        return self._source.data[wrapper.start_byte : definition.start_byte][-300:].decode(
            errors="replace"
        )

    def _members(self, node: Node, text: str) -> tuple[Declaration, ...]:
        in_body, of_self = self._scopes.in_class.get(node.id, {}), self._of_self[node.id]
        ordered = sorted(
            in_body.items(), key=lambda one: one[1].sites[0].node.start_byte if one[1].sites else 0
        )
        members = [self._declaration(name, one, of_self.get(name)) for name, one in ordered]
        members += (
            self._variable(name, sites, Variable(None))
            for name, sites in of_self.items()
            if name not in in_body
        )
        slots = in_body["__slots__"].sites if "__slots__" in in_body else []
        quoted = [
            word for site in slots for word in re.findall(r"\w+", self._source.text(site.node))
        ]
        quoted += _SET_BY_NAME.findall(text) if "setattr" in text else []
        return (*members, *map(Declaration, quoted))

    def _type_parameters(self, bases: list[Node]) -> list[str]:
        texts = [text for text in map(self._source.text, bases) if "[" in text]
        texts = [text for text in texts if text.startswith(("Generic[", "Protocol["))] or texts
        words = dict.fromkeys(word for text in texts for word in re.findall(r"\w+", text))
        return [word for word in words if self._is_type_variable(word)]

    def _is_type_variable(self, name: str) -> bool:
        variable = self._scopes.top.get(name)
        values = (
            self._source.field(site.node, "right") for site in (variable.sites if variable else ())
        )
        return any(map(_TYPE_VARIABLE.match, values))
