"""Reading statements, calls and conditions in the same words for every grammar."""

import re
from collections.abc import Iterator
from functools import cache

from tree_sitter import Node

from vglint.syntax import kinds
from vglint.syntax.dialects import DIALECTS
from vglint.syntax.parsing import load_grammar
from vglint.syntax.source import Source

_DOTTED = re.compile(r"[\w$.:]+")
_LONGEST_NAME = 200


def of(source: Source, group: frozenset[str]) -> tuple[str, ...]:
    """The kinds of a group that the file's grammar has, to pass to `Source.nodes` and its like."""
    return _present(source.dialect, group)


@cache
def _present(dialect: str, group: frozenset[str]) -> tuple[str, ...]:
    grammar = load_grammar(DIALECTS[dialect].grammar or "")
    return tuple(sorted(kind for kind in group if grammar.id_for_node_kind(kind, True)))


def around(source: Source, node: Node, group: frozenset[str]) -> Node | None:
    present = of(source, group)
    return source.enclosing(node, *present) if present else None


def inside(source: Source, node: Node, group: frozenset[str]) -> list[Node]:
    present = of(source, group)
    return source.within(node, *present) if present else []


def code_in(node: Node | None) -> list[Node]:
    """Its named children, less comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def holds(outer: Node | None, inner: Node) -> bool:
    if outer is None:
        return False
    return outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte


def bare(node: Node) -> Node:
    """Without the brackets, casts and `await` around it."""
    while node.type in kinds.WRAPPERS:
        inner = [one for one in code_in(node) if one.type != "mutable_specifier"]
        if not inner or (len(inner) > 1 and node.type not in kinds.CASTS):
            break
        node = inner[0]
    return node


def statements(body: Node | None) -> list[Node]:
    """Of a block, or the one expression that stands in its place."""
    if body is None or body.type not in kinds.BLOCKS:
        return [bare(body)] if body else []
    listed = code_in(body)
    if listed and listed[0].type == "statement_list":
        listed = code_in(listed[0])
    return [bare(one) for one in listed if one.type != "empty_statement"]


def parameters(source: Source, function: Node) -> list[str]:
    """The names that its caller fills in."""
    listing = function.child_by_field_name("parameters") or function.child_by_field_name(
        "parameter"
    )
    names: list[str] = []
    for one in [listing] if listing and listing.type == "identifier" else code_in(listing):
        own = one.children_by_field_name("name") or one.children_by_field_name("pattern")
        texts = [*map(source.text, own)] or [source.text(one)] * (
            one.type != "parameter_declaration"
        )
        names += (
            word for text in texts for word in re.findall(r"[\w$]+", re.split("[:=]", text)[0])
        )
    return [name for name in names if name not in ("self", "cls", "this", "mut")]


def callee(source: Source, call: Node) -> str:
    """As it is written, with `!` for a macro. A method of a computed value is `.name`."""
    field = call.child_by_field_name
    function = field("function") or field("constructor") or field("macro")
    if function and function.type == "generic_function":
        function = function.child(0)
    if function is None:
        return ""
    if function.end_byte - function.start_byte < _LONGEST_NAME:
        text = source.text(function).replace("?.", ".")
        if _DOTTED.fullmatch(text):
            return text + "!" * (call.type == "macro_invocation")
    return f".{source.text(function.children[-1])}" if function.type in kinds.MEMBERS else ""


def receiver(call: Node) -> Node | None:
    function = call.child_by_field_name("function")
    return function.child(0) if function and function.type in kinds.MEMBERS else None


def arguments(call: Node) -> list[Node]:
    is_macro = call.type == "macro_invocation"
    return code_in(call.children[-1] if is_macro else call.child_by_field_name("arguments"))


def target(binding: Node) -> Node | None:
    field = binding.child_by_field_name
    return field("left") or field("name") or field("pattern")


def value(node: Node) -> Node | None:
    """What a binding assigns, a field holds, or a statement returns or throws."""
    if node.type in kinds.BINDINGS:
        return node.child_by_field_name("right") or node.child_by_field_name("value")
    return next(iter(code_in(node)[-1:] if node.type in kinds.FIELDS else code_in(node)), None)


def condition(branch: Node) -> Node | None:
    if branch.type == "conditional_expression":
        return next(iter(code_in(branch)[1:]), None)
    return branch.child_by_field_name("condition")


def consequence(branch: Node) -> Node | None:
    if branch.type == "conditional_expression":
        return branch.named_child(0)
    return branch.child_by_field_name("consequence")


def branches_around(source: Source, node: Node) -> Iterator[tuple[Node, bool]]:
    """The conditions that decide whether a node runs, each with the value that it then has."""
    branch = around(source, node, kinds.BRANCHES)
    while branch:
        if (test := condition(branch)) and not holds(test, node):
            yield bare(test), holds(consequence(branch), node)
        branch = around(source, branch, kinds.BRANCHES)


def results(source: Source, function: Node) -> Iterator[Node]:
    """The expressions that a function returns."""
    body = function.child_by_field_name("body")
    for statement in inside(source, function, kinds.RETURNS):
        if around(source, statement, kinds.FUNCTIONS) == function and (given := value(statement)):
            yield given
    yield from filter(None, [tail(body)])


def tail(body: Node | None) -> Node | None:
    """The expression whose value a body has: a lambda's, or the last of a block in Rust."""
    if body is None or body.type not in kinds.BLOCKS:
        return body
    last = next(iter(code_in(body)[-1:]), None)
    is_rust = last is not None and body.type == "block" and body.children[-1].type == "}"
    if not (last and is_rust) or last.type in ("statement_list", "let_declaration"):
        return None
    return (
        None
        if last.type == "expression_statement" and last.children[-1].type == ";"
        else bare(last)
    )


def function_name(source: Source, function: Node) -> str:
    """Its own, or that of the variable, field or key that holds it. A callback has none."""
    if name := source.field(function, "name"):
        return name
    holder = function.parent
    is_held = holder and holder.type in (*kinds.BINDINGS, *kinds.FIELDS, "public_field_definition")
    return source.text(target(holder) or holder.child(0)) if holder and is_held else ""


def is_statement(call: Node) -> bool:
    """Whether a call is made for its effect alone."""
    holder = call.parent
    while holder and holder.type in ("await", "await_expression"):
        holder = holder.parent
    return holder is not None and holder.type in ("expression_statement", "block")
