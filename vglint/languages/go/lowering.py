"""From Go's syntax to terms. Pointers are dropped, since a selector sees through them."""

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from vglint.languages.go.scopes import PARAMETERS, Site, listed, scopes
from vglint.model.memo import once
from vglint.semantic.scopes import Scopes
from vglint.semantic.terms import (
    UNKNOWN,
    Declaration,
    Form,
    Op,
    Parameter,
    Passing,
    Term,
    apply,
    builtin,
    inline,
    instance,
    is_larger,
    named,
    select,
)
from vglint.syntax.source import Source

SLICE, MAP, CHANNEL = "[]", "map", "chan"
EMBEDDED = "embedded"
DEFINED = "defined"
"""Marks a type that has the fields of another, but not its methods."""
CALLS = ("call_expression", "type_conversion_expression")
RECORDS = {"struct_type": Form.TYPE, "interface_type": Form.INTERFACE}
_DEEPEST = 40
_LARGEST = 200
_WRAPPERS = ("pointer_type", "parenthesized_type", "parenthesized_expression", "type_elem")
_CONTAINERS = {
    "slice_type": (SLICE, ("element",)),
    "array_type": (SLICE, ("element",)),
    "implicit_length_array_type": (SLICE, ("element",)),
    "map_type": (MAP, ("key", "value")),
    "channel_type": (CHANNEL, ("value",)),
}
_OPERATIONS = {
    "index_expression": (Op.INDEX, "operand"),
    "slice_expression": (Op.INSTANCE, "operand"),
    "composite_literal": (Op.INSTANCE, "type"),
    "type_assertion_expression": (Op.INSTANCE, "type"),
    # The grammar cannot tell `f[T](x)` from a conversion; nor does a CALL.
    "type_conversion_expression": (Op.CALL, "type"),
}
_SELECTORS = {"selector_expression": ("operand", "field"), "qualified_type": ("package", "name")}


class Lowering:
    """Given scopes, it puts in place of each local name the term that declares it."""

    def __init__(
        self, source: Source, local: Scopes[Site] | None = None, type_parameters: Sequence[str] = ()
    ) -> None:
        self.source = source
        self._scopes = local
        self._type_parameters = type_parameters
        self._depth = 0
        self._terms: dict[int, Term] = {}
        self._locals: dict[tuple[int, int], Term] = {}

    def term(self, node: Node | None) -> Term:
        if node is None or self._depth > _DEEPEST:
            return UNKNOWN
        if (kind := node.type) == "identifier":
            return self._name(node)
        if (term := self._terms.get(node.id)) is None:
            self._depth += 1
            term = self._terms[node.id] = self._read(node, kind)
            self._depth -= 1
        return term

    def field(self, node: Node, name: str) -> Term:
        return self.term(node.child_by_field_name(name))

    def _read(self, node: Node, kind: str) -> Term:
        if kind in ("type_identifier", "package_identifier"):
            return self._name(node)
        if kind in _SELECTORS:
            owner, member = _SELECTORS[kind]
            return select(self.field(node, owner), self.source.field(node, member))
        if kind == "call_expression":
            return self._call(node)
        if kind in _WRAPPERS:
            inner = listed(node.named_children)
            return self.term(inner[0]) if len(inner) == 1 else UNKNOWN
        if kind in _OPERATIONS:
            op, operand = _OPERATIONS[kind]
            return apply(op, self.field(node, operand))
        if kind == "unary_expression":
            value = self.field(node, "operand")
            return (
                apply(Op.ELEMENT, value) if self.source.field(node, "operator") == "<-" else value
            )
        return self._type(node, kind)

    def _type(self, node: Node, kind: str) -> Term:
        if kind in _CONTAINERS:
            name, fields = _CONTAINERS[kind]
            return builtin(name, *(self.field(node, one) for one in fields))
        if kind in ("function_type", "func_literal"):
            return inline(self.function("", node))
        if kind in RECORDS:
            return inline(self.record("", node))
        if kind in ("generic_type", "type_instantiation_expression"):
            generic, *arguments = listed(node.named_children)
            if arguments and arguments[0].type == "type_arguments":
                arguments = listed(arguments[0].named_children)
            return apply(Op.INDEX, self.term(generic), *map(self.term, arguments))
        return UNKNOWN

    def _name(self, node: Node) -> Term:
        name = self.source.text(node)
        if name in self._type_parameters:
            return Term(Op.TYPE_PARAMETER, position=self._type_parameters.index(name))
        if not self._scopes or not (binding := self._scopes.binding(name, node.start_byte)):
            return named(name)
        site = binding.site
        if (key := (site.node.id, site.position)) not in self._locals:
            self._locals[key] = UNKNOWN
            self._depth += 1
            term = self._local(*site)
            self._depth -= 1
            self._locals[key] = UNKNOWN if is_larger(term, _LARGEST) else term
        return self._locals[key]

    def _call(self, node: Node) -> Term:
        function = self.field(node, "function")
        if function.op is Op.NAME and function.name in ("new", "make", "append"):
            arguments = node.child_by_field_name("arguments")
            given = listed(arguments.named_children) if arguments else []
            # A package may have a `new` of its own, which takes values where this takes a type.
            is_own = function.name == "new" and (
                given[1:] or any(one.type == "call_expression" for one in given)
            )
            return instance(self.term(given[0])) if given and not is_own else UNKNOWN
        if arguments := node.child_by_field_name("type_arguments"):
            function = apply(Op.INDEX, function, *map(self.term, listed(arguments.named_children)))
        return apply(Op.CALL, function)

    def function(self, name: str, node: Node) -> Declaration:
        result, results = node.child_by_field_name("result"), []
        if result and result.type != "parameter_list":
            results.append(instance(self.term(result)))
        elif result:
            results += (instance(self.field(one, "type")) for one, _ in self._each(result))
        listing = node.child_by_field_name("parameters")
        parameters = tuple(
            Parameter(label, Passing.POSITIONAL if one.type == PARAMETERS[0] else Passing.REST)
            for one, label in (self._each(listing) if listing else ())
        )
        term = results[0] if len(results) == 1 else Term(Op.TUPLE, "", tuple(results))
        return Declaration(name, Form.FUNCTION, term, None if node.has_error else parameters)

    def _each(self, parameters: Node) -> Iterator[tuple[Node, str]]:
        """Each parameter with its name, or with its type if it has none."""
        for one in parameters.named_children:
            if not one.is_extra:
                names = listed(one.children_by_field_name("name"))
                for name in names or [one.child_by_field_name("type") or one]:
                    yield one, self.source.text(name).partition("{")[0][:40]

    def record(self, name: str, node: Node) -> Declaration:
        parts = listed(node.named_children)
        parts = parts[0].named_children if node.type == "struct_type" and parts else parts
        members: list[Declaration] = []
        bases: list[Term] = []
        for part in parts:
            if part.type == "method_elem":
                members.append(self.function(self.source.field(part, "name"), part))
            elif part.type == "type_elem":
                bases.append(self.term(part))
            elif part.type == "field_declaration":
                shape = self.field(part, "type")
                names = listed(part.children_by_field_name("name"))
                # Nested `a, b struct{...}` would double the term at each level.
                for at, one in enumerate(map(self.source.text, names)):
                    is_repeat = at and shape.op is Op.INLINE
                    members.append(Declaration(one, term=UNKNOWN if is_repeat else instance(shape)))
                if not names:
                    own = self.source.field(part, "type").partition("[")[0].rpartition(".")[2]
                    members.append(Declaration(own, term=instance(shape), marks=(EMBEDDED,)))
                    bases.append(shape)
        return Declaration(
            name, RECORDS[node.type], members=(*members,), bases=(*bases,), is_open=node.has_error
        )

    def _local(self, node: Node, position: int) -> Term:
        kind = node.type
        if kind in PARAMETERS:
            shape = self.field(node, "type")
            return instance(shape if kind == PARAMETERS[0] else builtin(SLICE, shape))
        if kind == "type_spec" and not node.child_by_field_name("type_parameters"):
            # It has no name, so that it takes no methods from a namesake in the package.
            record = node.child_by_field_name("type")
            return self.term(record) if record and record.type in RECORDS else UNKNOWN
        if kind == "var_spec":
            return self.variable(node, position)
        if kind in ("short_var_declaration", "receive_statement"):
            return self._assigned(node.child_by_field_name("right"), position)
        if kind == "range_clause":
            return apply(Op.ELEMENT, self.field(node, "right"), position=position)
        if kind in ("type_case", "default_case"):
            types = listed(node.children_by_field_name("type"))
            if len(types) == 1 and self.source.text(types[0]) != "nil":
                return instance(self.term(types[0]))
            switch = self.source.enclosing(node, "type_switch_statement")
            return self.field(switch, "value") if switch else UNKNOWN
        return UNKNOWN

    def variable(self, spec: Node, position: int) -> Term:
        if shape := spec.child_by_field_name("type"):
            return instance(self.term(shape))
        return self._assigned(spec.child_by_field_name("value"), position)

    def _assigned(self, right: Node | None, position: int) -> Term:
        if right is None:
            return UNKNOWN
        values = listed(right.named_children) if right.type == "expression_list" else [right]
        if position < len(values):
            return self.term(values[position])
        if len(values) == 1 and values[0].type in CALLS:
            call = self.term(values[0])
            return Term(Op.CALL, "", call.parts, position) if call.op is Op.CALL else UNKNOWN
        return UNKNOWN


@once
def lowering_of(source: Source) -> Lowering:
    return Lowering(source, scopes(source))


def term_of(source: Source, expression: Node | None) -> Term:
    """An expression as a fact can hold it, to be evaluated once the project is known."""
    return lowering_of(source).term(expression)
