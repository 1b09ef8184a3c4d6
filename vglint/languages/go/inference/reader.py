"""From syntax to terms."""

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from vglint.languages.go.inference.scopes import PARAMETERS, Binding, Scopes, listed, scopes
from vglint.languages.go.inference.terms import UNKNOWN, Op, Term, compose
from vglint.model.memo import once
from vglint.syntax.source import Source

_MAX_DEPTH = 40
_WRAPPERS = frozenset(
    {"pointer_type", "parenthesized_type", "parenthesized_expression", "type_elem"}
)
_CONTAINERS = {
    "slice_type": (Op.SEQUENCE, ("element",)),
    "array_type": (Op.SEQUENCE, ("element",)),
    "implicit_length_array_type": (Op.SEQUENCE, ("element",)),
    "map_type": (Op.MAP, ("key", "value")),
    "channel_type": (Op.CHANNEL, ("value",)),
    "index_expression": (Op.INDEX, ("operand",)),
    "slice_expression": (Op.VALUE, ("operand",)),
    "composite_literal": (Op.VALUE, ("type",)),
    "type_assertion_expression": (Op.VALUE, ("type",)),
    # The grammar cannot tell `f[T](x)` from a conversion; nor does a CALL.
    "type_conversion_expression": (Op.CALL, ("type",)),
}
_SELECTORS = {"selector_expression": ("operand", "field"), "qualified_type": ("package", "name")}
CALLS = ("call_expression", "type_conversion_expression")


class Reader:
    """Given scopes, it puts in place of each local name the term that declares it."""

    def __init__(
        self, source: Source, scopes: Scopes | None = None, type_parameters: Sequence[str] = ()
    ) -> None:
        self._source = source
        self._scopes = scopes
        self._type_parameters = type_parameters
        self._depth = 0
        self._parameters: dict[int, Term] = {}

    def term(self, node: Node | None) -> Term:
        if node is None or self._depth > _MAX_DEPTH:
            return UNKNOWN
        self._depth += 1
        term = self._read(node, node.type)
        self._depth -= 1
        return term

    def field(self, node: Node, name: str) -> Term:
        return self.term(node.child_by_field_name(name))

    def _read(self, node: Node, kind: str) -> Term:
        if kind in ("identifier", "type_identifier", "package_identifier"):
            return self._name(node)
        if kind in _SELECTORS:
            owner, member = _SELECTORS[kind]
            return Term(Op.SELECT, self._source.field(node, member), (self.field(node, owner),))
        if kind in _WRAPPERS:
            inner = listed(node.named_children)
            return self.term(inner[0]) if len(inner) == 1 else UNKNOWN
        if kind in _CONTAINERS:
            op, fields = _CONTAINERS[kind]
            return compose(op, *[self.field(node, name) for name in fields])
        if kind == "call_expression":
            return self._call(node)
        if kind == "unary_expression":
            operand = self.field(node, "operand")
            is_receive = self._source.field(node, "operator") == "<-"
            return compose(Op.RANGE, operand) if is_receive else operand
        if kind in ("function_type", "func_literal"):
            return self.signature(node)
        if kind in ("struct_type", "interface_type"):
            return compose(Op.RECORD, *self._members(node))
        if kind in ("generic_type", "type_instantiation_expression"):
            return self._instance(node)
        return UNKNOWN

    def _name(self, node: Node) -> Term:
        name = self._source.text(node)
        if name in self._type_parameters:
            return Term(Op.TYPE_PARAMETER, position=self._type_parameters.index(name))
        if self._scopes and (binding := self._scopes.binding(name, node.start_byte)):
            # A local name in a type is a local type or a type parameter: neither is followed.
            return self._local(binding) if node.type != "type_identifier" else UNKNOWN
        return Term(Op.NAME, name)

    def _call(self, node: Node) -> Term:
        function = self.field(node, "function")
        if function.op is Op.NAME and function.name in ("new", "make", "append"):
            return compose(Op.VALUE, self._first_argument(node))
        if arguments := node.child_by_field_name("type_arguments"):
            function = compose(
                Op.INDEX, function, *map(self.term, listed(arguments.named_children))
            )
        return compose(Op.CALL, function)

    def _first_argument(self, call: Node) -> Term:
        arguments = call.child_by_field_name("arguments")
        return self.term(next(iter(listed(arguments.named_children)), None) if arguments else None)

    def _instance(self, node: Node) -> Term:
        generic, *arguments = listed(node.named_children)
        if arguments and arguments[0].type == "type_arguments":
            arguments = listed(arguments[0].named_children)
        return compose(Op.INDEX, self.term(generic), *map(self.term, arguments))

    def signature(self, function: Node) -> Term:
        result = function.child_by_field_name("result")
        if result is None:
            return Term(Op.FUNCTION)
        if result.type != "parameter_list":
            return compose(Op.FUNCTION, self.term(result))
        results: list[Term] = []
        for one in result.named_children:
            if not one.is_extra:
                count = len(listed(one.children_by_field_name("name"))) or 1
                results += [self.field(one, "type")] * count
        return compose(Op.FUNCTION, *results)

    def _members(self, record: Node) -> Iterator[Term]:
        text, members = self._source.text, listed(record.named_children)
        if record.type == "struct_type" and members:
            members = members[0].named_children
        for member in members:
            if member.type == "method_elem":
                yield Term(Op.MEMBER, self._source.field(member, "name"), (self.signature(member),))
            elif member.type == "type_elem":
                yield compose(Op.EMBEDDED, self.term(member))
            elif member.type == "field_declaration":
                shape = self.field(member, "type")
                names = listed(member.children_by_field_name("name"))
                # Nested `a, b struct{...}` would double the term at each level.
                for name in names[:1] if shape.op is Op.RECORD else names:
                    yield Term(Op.MEMBER, text(name), (shape,))
                if not names:
                    name_part = shape.parts[0] if shape.op is Op.INDEX else shape
                    yield Term(Op.EMBEDDED, name_part.name, (shape,))

    def _local(self, binding: Binding) -> Term:
        node, position = binding.declaration, binding.position
        kind = node.type
        if kind in PARAMETERS:
            if node.id not in self._parameters:
                op = Op.VALUE if kind == "parameter_declaration" else Op.SEQUENCE
                self._parameters[node.id] = compose(op, self.field(node, "type"))
            return self._parameters[node.id]
        if kind == "var_spec":
            return self.variable(node, position)
        if kind in ("short_var_declaration", "receive_statement"):
            return self._assigned(node.child_by_field_name("right"), position)
        if kind == "range_clause":
            return compose(Op.RANGE, self.field(node, "right"), position=position)
        if kind in ("type_case", "default_case"):
            types = listed(node.children_by_field_name("type"))
            if len(types) == 1:
                return compose(Op.VALUE, self.term(types[0]))
            switch = self._source.enclosing(node, "type_switch_statement")
            return self.field(switch, "value") if switch else UNKNOWN
        return UNKNOWN

    def variable(self, spec: Node, position: int) -> Term:
        if shape := spec.child_by_field_name("type"):
            return compose(Op.VALUE, self.term(shape))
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


def term_of(source: Source, expression: Node | None) -> Term:
    """An expression as a fact can hold it, for `callee` and `type_name` to judge later."""
    return _local_reader(source).term(expression)


@once
def _local_reader(source: Source) -> Reader:
    return Reader(source, scopes(source))
