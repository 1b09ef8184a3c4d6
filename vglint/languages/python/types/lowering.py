"""From Python's expressions and annotations to terms. A local name gives way to its value."""

import re
from collections.abc import Sequence
from functools import reduce

from tree_sitter import Node

from vglint.languages.python.names.statements import Start, dotted
from vglint.languages.python.types.scopes import FUNCTIONS, How, Site, Variable, scopes
from vglint.model.memo import once
from vglint.semantic.terms import (
    SELF,
    UNKNOWN,
    Op,
    Term,
    apply,
    builtin,
    either,
    instance,
    is_larger,
    named,
    select,
)
from vglint.syntax.source import Source

NONE = Term(Op.BUILTIN, "None")
"""Dropped from alternatives, since whether a value may be None is not asked."""
SUBTYPE = "type"
"""Given a class, it stands for that class or any subclass."""
SUPER = "super"
_DEEPEST = 30
_LARGEST = 40
_LITERALS = {
    kind: apply(Op.CALL, builtin(name))
    for name, kinds in {
        "list": ("list", "list_comprehension"),
        "dict": ("dictionary", "dictionary_comprehension"),
        "set": ("set", "set_comprehension"),
        "tuple": ("tuple",),
        "str": ("string", "concatenated_string"),
        "bytes": ("bytes",),
    }.items()
    for kind in kinds
}
_STRING_PREFIX = re.compile(rb"[A-Za-z]*")
_DOTTED = re.compile(r"[A-Za-z_][\w.]*")
_TYPING = ("typing.", "typing_extensions.")
_TYPING_ALIASES = {"List": "list", "Dict": "dict", "Set": "set", "FrozenSet": "frozenset"}
_TYPING_ALIASES |= {"Tuple": "tuple", "Type": "type", "LiteralString": "str", "Text": "str"}
_TRANSPARENT = ("Annotated", "ClassVar", "Final", "Required", "NotRequired", "ReadOnly")
_UNBOUND_METHODS = ("__new__", "__init_subclass__", "__class_getitem__")


class Lowering:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.scopes = scopes(source)
        self.type_parameters: Sequence[str] = ()
        """Those of the class whose members are being declared."""
        self._depth = 0
        self._terms: dict[object, Term] = {}

    def term(self, node: Node | None) -> Term:
        if node is None:
            return UNKNOWN
        kind = node.type
        if kind == "identifier":
            return self._name(self.source.text(node), node)
        if (term := self._terms.get(node.id)) is None:
            if self._depth > _DEEPEST:
                return UNKNOWN
            self._depth += 1
            term = self._terms[node.id] = self._expression(node, kind)
            self._depth -= 1
        return term

    def field(self, node: Node, name: str) -> Term:
        return self.term(node.child_by_field_name(name))

    def _expression(self, node: Node, kind: str) -> Term:
        if kind == "attribute":
            return select(self.field(node, "object"), self.source.field(node, "attribute"))
        if kind == "call":
            return self._call(node)
        if kind in ("string", "concatenated_string"):
            prefix = _STRING_PREFIX.match(self.source.data, node.start_byte)
            letters = prefix[0].lower() if prefix else b""
            return UNKNOWN if b"t" in letters else _LITERALS["bytes" if b"b" in letters else kind]
        if kind == "subscript":
            key = node.child_by_field_name("subscript")
            if key is None or key.type == "slice" or _is_slice(self.term(key)):
                return UNKNOWN
            return apply(Op.INDEX, self.field(node, "value"))
        if kind == "await":
            return apply(Op.AWAIT, self.term(node.named_child(0)))
        if kind == "parenthesized_expression" and node.named_child_count == 1:
            return self.term(node.named_child(0))
        if kind == "assignment":
            return self.field(node, "right")
        if kind in ("boolean_operator", "conditional_expression"):
            parts = [one for one in node.named_children if not one.is_extra]
            return one_of([self.term(parts[0]), self.term(parts[-1])])
        return NONE if kind == "none" else _LITERALS.get(kind, UNKNOWN)

    def _call(self, node: Node) -> Term:
        function = self.field(node, "function")
        if function.op is Op.NAME and function.name == SUPER:
            owner = self.source.enclosing(node, "class_definition")
            is_plain = self.source.field(node, "arguments") == "()"
            own = self.class_term(owner) if owner and is_plain else UNKNOWN
            return UNKNOWN if own is UNKNOWN else builtin(SUPER, own)
        return apply(Op.CALL, function)

    def _name(self, name: str, node: Node) -> Term:
        variable = self.scopes.variable(name, node)
        if variable is None:
            return self._terms.get(name) or self._terms.setdefault(name, named(name))
        return self.value_of(variable)

    def value_of(self, variable: Variable) -> Term:
        """Which assignment reaches a use is not followed, so all of them must agree."""
        if (term := self._terms.get(variable)) is None:
            self._terms[variable] = UNKNOWN
            term = one_of([self.given_by(site, variable.scope) for site in variable.sites])
            self._terms[variable] = term = UNKNOWN if is_larger(term, _LARGEST) else term
        return term

    def given_by(self, site: Site, scope: Node | None) -> Term:
        how, node = site.how, site.node
        if how is How.ASSIGNED:
            value = self.field(node, "value" if node.type == "named_expression" else "right")
            shape = node.child_by_field_name("type")
            special = self.source.text(shape).rpartition(".")[2]
            if special == "TypeAlias":
                return type_in(self.annotation(node.child_by_field_name("right")))
            return value if shape is None or special == "Final" else self.annotation(shape)
        if how is How.PARAMETER and scope:
            return self._parameter(node, scope)
        if how is How.LOOPED:
            is_async = self.source.data.startswith(b"async", node.start_byte)
            return UNKNOWN if is_async else apply(Op.ELEMENT, self.field(node, "right"))
        if how is How.ENTERED:
            return self._entered(node)
        if site.start:
            return imported_term(site.start)
        return NONE if how is How.UPDATED else UNKNOWN

    def _entered(self, pattern: Node) -> Term:
        statement = self.source.enclosing(pattern, "with_statement", "except_clause")
        if statement is None or statement.type != "with_statement":
            return UNKNOWN
        manager = self.term(pattern.named_child(0))
        if self.source.data.startswith(b"async", statement.start_byte):
            return apply(Op.AWAIT, apply(Op.CALL, select(manager, "__aenter__")))
        return apply(Op.CALL, select(manager, "__enter__"))

    def _parameter(self, parameter: Node, function: Node) -> Term:
        if self.source.data.startswith(b"*", parameter.start_byte):
            return UNKNOWN
        if shape := parameter.child_by_field_name("type"):
            return self.annotation(shape)
        owner = self.class_of(function)
        listing = function.child_by_field_name("parameters")
        if owner is None or listing is None or listing.named_child(0) != parameter:
            return UNKNOWN
        name, own = self.source.text(parameter), self.class_term(owner)
        marks = self.decorators(function)
        if own is UNKNOWN or "staticmethod" in marks:
            return UNKNOWN
        is_of_class = (
            "classmethod" in marks or self.source.field(function, "name") in _UNBOUND_METHODS
        )
        if is_of_class:
            return builtin(SUBTYPE, own)
        return instance(own) if name == "self" else UNKNOWN

    def class_of(self, function: Node) -> Node | None:
        """The class that a function is a method of."""
        owner = self.source.enclosing(function, *FUNCTIONS, "class_definition")
        is_method = function.type != "lambda" and owner and owner.type == "class_definition"
        return owner if is_method else None

    def class_term(self, node: Node) -> Term:
        """A class inside a function has no name that the module knows."""
        outer, name = (
            self.source.enclosing(node, *FUNCTIONS, "class_definition"),
            self.source.field(node, "name"),
        )
        if outer is None:
            return named(name)
        return select(self.class_term(outer), name) if outer.type not in FUNCTIONS else UNKNOWN

    def decorators(self, definition: Node) -> list[str]:
        wrapper = self.source.enclosing(definition, "decorated_definition")
        if wrapper is None or wrapper.child_by_field_name("definition") != definition:
            return []
        texts = (self.source.text(one) for one in wrapper.named_children if one.type == "decorator")
        return [
            self.qualified(text[1:].partition("(")[0].partition("#")[0].strip()) for text in texts
        ]

    def qualified(self, text: str) -> str:
        """A dotted name, with its first part spelt as the import that binds it has it."""
        root, dot, rest = text.partition(".")
        variable = self.scopes.top.get(root)
        start = variable.sites[0].start if variable and variable.sites else None
        return reduce(dotted, start.taken, start.module) + dot + rest if start else text

    def annotation(self, node: Node | None, depth: int = 0) -> Term:
        """A value of the type that an annotation names."""
        if node is None or depth > _DEEPEST:
            return UNKNOWN
        kind = node.type
        if kind == "none":
            return NONE
        if kind in ("type", "parenthesized_expression", "union_type", "binary_operator"):
            parts = (one for one in node.named_children if not one.is_extra)
            return one_of([self.annotation(one, depth + 1) for one in parts])
        if kind in ("generic_type", "subscript"):
            head, *given = (one for one in node.named_children if not one.is_extra)
            given = given[0].named_children if kind == "generic_type" and given else given
            return self._generic(self.source.text(head), node, given, depth)
        text = self.source.text(node).strip("\"'").removesuffix(" | None")
        return self._generic(text, node, [], depth)

    def _generic(self, text: str, node: Node, given: list[Node], depth: int) -> Term:
        if not _DOTTED.fullmatch(text):
            return UNKNOWN
        if text in self.type_parameters:
            return instance(Term(Op.TYPE_PARAMETER, position=self.type_parameters.index(text)))
        arguments = [self.annotation(one, depth + 1) for one in given if not one.is_extra]
        origin = self.qualified(text)
        special = origin.rpartition(".")[2] if origin.startswith(_TYPING) else ""
        if special in ("Optional", "Union", *_TRANSPARENT):
            return one_of(arguments[:1] if special in _TRANSPARENT else arguments)
        if special in ("Self", "Any"):
            return instance(SELF) if special == "Self" else UNKNOWN
        name = _TYPING_ALIASES.get(special, origin)
        if name == SUBTYPE:
            return builtin(SUBTYPE, *arguments) if arguments else UNKNOWN
        if name == "tuple" and not (given[1:] and self.source.text(given[1]) == "..."):
            arguments = []
        root, *rest = text.split(".")
        shape = (
            builtin(name)
            if special in _TYPING_ALIASES
            else reduce(select, rest, self._name(root, node))
        )
        return instance(apply(Op.INDEX, shape, *arguments) if arguments else shape)


def type_in(annotated: Term) -> Term:
    return annotated.parts[0] if annotated.op is Op.INSTANCE else UNKNOWN


def one_of(terms: list[Term]) -> Term:
    known = [term for term in terms if term is not NONE]
    return either(known) if known or not terms else NONE


def imported_term(start: Start) -> Term:
    return reduce(select, start.taken, Term(Op.MODULE, start.module))


@once
def lowering_of(source: Source) -> Lowering:
    return Lowering(source)


def _is_slice(key: Term) -> bool:
    """Whether it is annotated as a `slice`, or made by a call of that."""
    return (key.op is Op.NAME and key.name == "slice") or any(map(_is_slice, key.parts))
