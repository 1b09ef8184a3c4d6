"""The values of a test's variables, and the tables that it runs through."""

from bisect import bisect, bisect_left
from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from vglint.api import GO, PYTHON, RUST, TYPESCRIPT, Node, Source, digest, once
from vglint.syntax.code import code_in, holds

from .._tests.model import arguments_of, callee_name
from .tokens import Tokens, tokens_of

_BINDERS = {
    PYTHON: ("assignment",),
    TYPESCRIPT: ("variable_declarator", "assignment_expression"),
    GO: ("short_var_declaration", "assignment_statement", "var_spec", "const_spec"),
    RUST: ("let_declaration", "const_item", "static_item"),
}
_SCOPES = {
    PYTHON: ("function_definition",),
    TYPESCRIPT: ("statement_block",),
    GO: ("block",),
    RUST: ("block",),
}
_LOOPS = {
    PYTHON: "for_statement",
    TYPESCRIPT: "for_in_statement",
    GO: "range_clause",
    RUST: "for_expression",
}
_TABLES = ("list", "tuple", "set", "array", "array_expression", "literal_value", "token_tree")
_TABLE_ARGUMENT = {"parametrize": 1, "expand": 0, "each": 0, "for": 0}
_LONGEST_VALUE = 4000
_MOST_REBINDINGS = 20
_MOST_WRAPPERS = 5


class Assignment(NamedTuple):
    end: int
    value: Node
    part: str
    """What tells it from the other names that one statement binds."""


@once
def _bindings(source: Source) -> dict[str, list[Assignment]]:
    found = defaultdict(list)
    for binder in source.nodes(*_BINDERS[source.language]):
        value = binder.child_by_field_name("right") or binder.child_by_field_name("value")
        target = (source.field(binder, field) for field in ("left", "name", "pattern"))
        names = next(filter(None, target), "").removeprefix("mut ").strip("(){}[] ").split(",")
        if value is not None:
            for name in map(str.strip, names):
                found[name].append(Assignment(binder.end_byte, value, name * (len(names) > 1)))
    return dict(found)


def shared_by(source: Source, bodies: list[Node]) -> str:
    """A digest of the values that are bound outside all of these bodies."""
    borders = sorted(offset for body in bodies for offset in body.byte_range)
    binders = source.nodes(*_BINDERS[source.language])
    return digest(
        *(source.text(one) for one in binders if bisect(borders, one.start_byte) % 2 == 0)
    )


def _binding(source: Source, name: str, user: Node) -> Assignment | None:
    bindings = _bindings(source).get(name, ())
    at = bisect_left(bindings, user.end_byte, key=attrgetter("end"))
    # One that comes later counts only at the top of the file.
    for position in (*reversed(range(max(0, at - _MOST_REBINDINGS), at)), *range(at, at + 1)):
        if position < len(bindings):
            scope = source.enclosing(bindings[position].value, *_SCOPES[source.language])
            if scope is None or (position < at and holds(scope, user)):
                return bindings[position]
    return None


def resolved(source: Source, tokens: Tokens, user: Node) -> Tokens:
    """With the variable that they start with replaced by its value."""
    binding = _binding(source, tokens[0], user) if tokens and tokens[1:2] != ["("] else None
    if binding is None or binding.end - binding.value.start_byte > _LONGEST_VALUE:
        return tokens
    return [*_value(source, binding.value), *filter(None, [binding.part]), *tokens[1:]]


@once
def _value(source: Source, value: Node) -> Tokens:
    return tokens_of(source.text(value), source.language)


def rows_in(source: Source, test: Node) -> Iterator[Node]:
    """The cases of the tables that a test loops over or is parametrised with."""
    for table in _iterated(source, test):
        if (literal := _literal(source, table)) is not None:
            yield from _elements(source, literal)


def _iterated(source: Source, test: Node) -> Iterator[Node | None]:
    for loop in source.within(test, _LOOPS[source.language]):
        yield loop.child_by_field_name("right") or loop.child_by_field_name("value")
    text = source.text(test)
    if source.language in (PYTHON, TYPESCRIPT) and any(
        cue in text for cue in (".parametrize", ".expand", ".each", ".for")
    ):
        for call in source.within(test, "call" if source.language == PYTHON else "call_expression"):
            name = callee_name(source, call)
            if name == "forEach":
                yield call.child_by_field_name("function")
            elif name == "each" and call.children[-1].type == "template_string":
                yield call.children[-1]
            elif (position := _TABLE_ARGUMENT.get(name)) is not None:
                yield from arguments_of(call)[position : position + 1]


def _literal(source: Source, node: Node | None) -> Node | None:
    """The list behind `cases`, `&cases`, `cases.iter()` or `vec![...]`."""
    for _ in range(_MOST_WRAPPERS):
        if node is None or node.type in (*_TABLES, "dictionary", "template_string"):
            return node
        if node.type == "identifier":
            binding = _binding(source, source.text(node), node)
            node = binding.value if binding and not binding.part else None
        elif node.type in ("composite_literal", "macro_invocation", "reference_expression"):
            node = code_in(node)[-1]
        elif node.type in ("subscript", "subscript_expression", "index_expression"):
            return None
        else:
            node = next(iter(code_in(node)), None)
    return None


def _elements(source: Source, table: Node) -> list[Node]:
    elements = code_in(table)
    if table.type == "template_string":  # Its rows are no nodes, so each cell stands for one.
        return [cell for hole in elements for cell in code_in(hole)]
    if table.type == "token_tree" and any(one.type == "token_tree" for one in elements):
        return [one for one in elements if one.type == "token_tree"]
    return elements
