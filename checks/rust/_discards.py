"""Calls whose value is thrown away with no sign that it is on purpose."""

import re

from vglint.api import RUST, Node, Source, Span, Struct, fact
from vglint.languages.rust.regions import matches_outside_tests
from vglint.languages.rust.types.lowering import lowering_of
from vglint.semantic.callees import Trait, has_trait
from vglint.semantic.terms import Term
from vglint.syntax import code, kinds, reasons

_DISCARD = re.compile(rb"let _\w* *[:=]|\n[ \t]*_ = |\.ok\(\);|drop\(\w[\w:.]*\(")
_PASSING_ON = (".ok", ".context", ".with_context", ".wrap_err", ".wrap_err_with")
_ON_FAILURE = (".with_context", ".map_err", ".inspect_err", ".or_else")
_HANDLING = re.compile(r"(?:if let )?(?:Ok\()?Err\(|if [^{]*is_err\(")


class Discard(Struct, frozen=True, array_like=True):
    span: Span
    name: str
    """The callee, much as it is written."""
    callee: Term


@fact(RUST, in_tests=False)
def discards(source: Source) -> list[Discard]:
    if not source.has(b"let _", b"_ = ", b".ok();", b"drop("):
        return []
    found = {}
    for match in matches_outside_tests(source, _DISCARD):
        statement = source.node_at(match.end() - 2, "let_declaration", "expression_statement")
        value = _discarded_value(source, statement) if statement else None
        call = _call_in(source, value) if value else None
        if statement and call and call.type in kinds.CALLS and not _is_meant(source, statement):
            function, term = lowering_of(source).callee(call)
            span = source.span(function.child_by_field_name("field") or function)
            found[span] = Discard(span, _name_of(source, call), term)
    return [*found.values()]


def _name_of(source: Source, call: Node) -> str:
    """A method is named after what made its receiver: `File::create.write_all`."""
    name = code.callee(source, call)
    is_macro = name.startswith("write") and name.endswith("!")
    owner = next(iter(code.arguments(call)), None) if is_macro else code.receiver(call)
    declarers = source.syntax.declarers(source, owner) if owner else []
    makers = code.inside(source, declarers[0] if declarers else owner or call, kinds.CALLS)
    first = next((one for one in (code.callee(source, m) for m in makers) if "::" in one), "")
    return f"{first}.{name.rpartition('.')[2]}" if owner and first else name


def _discarded_value(source: Source, statement: Node) -> Node | None:
    if statement.type == "let_declaration":
        name, block = source.field(statement, "pattern"), source.enclosing(statement, "block")
        is_unused = name == "_" or (name.startswith("_") and source.text(block).count(name) == 1)
        is_unused = is_unused and (name == "_" or not source.text(statement).endswith(".ok();"))
        return code.value(statement) if is_unused else None
    node = statement.named_children[0]
    if node.type == "assignment_expression":
        return code.value(node) if source.field(node, "left") == "_" else None
    name = code.callee(source, node)
    if name == "drop":
        return next(iter(code.arguments(node)), None)
    return node if name.endswith(".ok") else None


def _call_in(source: Source, node: Node) -> Node:
    """The call inside `.await`, and inside methods that only convert its result."""
    while node.type == "await_expression" or code.callee(source, node).endswith(_PASSING_ON):
        inner = node.named_children[0] if node.type == "await_expression" else code.receiver(node)
        if inner is None:
            break
        node = inner
    return node


def _is_meant(source: Source, statement: Node) -> bool:
    """It has a reason, or runs while another error is handled, when a second has nowhere to go."""
    impl = source.enclosing(statement, "impl_item")
    if reasons.has_reason(source, statement) or (impl and source.field(impl, "trait") == "Drop"):
        return True
    branch = source.enclosing(statement, "match_arm", "if_expression")
    while branch is not None:
        if _HANDLING.match(source.data[branch.start_byte :][:100].decode(errors="replace")):
            return True
        branch = source.enclosing(branch, "match_arm", "if_expression")
    call = source.enclosing(statement, "call_expression")
    if call and code.callee(source, call).endswith(_ON_FAILURE):
        return True
    last = code.statements(source.enclosing(statement, "block"))[-1:]
    given = [(code.value(one) if one.type in kinds.RETURNS else None) or one for one in last]
    return any(has_trait(code.callee(source, one), Trait.FAILS) for one in given)
