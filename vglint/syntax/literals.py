"""String literals, and the names and calls that their values flow into."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from enum import Enum, auto
from operator import attrgetter
from typing import NamedTuple

from tree_sitter import Node

from vglint.syntax.source import LiteralSyntax, Source


class Literal(NamedTuple):
    """`text` is what stands between the quotes, as written. Never put it in a message or fact."""

    node: Node
    text: str
    start: int
    end: int


class Way(Enum):
    VARIABLE = auto()
    """Assigned to the name, or its default, or passed by that keyword."""
    FIELD = auto()
    """Stored under the name in a map, object or struct."""
    FALLBACK = auto()
    """Taken when the name has no value."""
    ENVIRONMENT = auto()
    """Taken when the environment variable of that name is unset."""
    COMPARED = auto()
    ARGUMENT = auto()
    """Passed to a function. The name is the whole callee, such as `jwt.sign`."""


class Use(NamedTuple):
    way: Way
    name: str
    position: int = 0
    """Of an argument."""


_START = attrgetter("start_byte")
_MOST_STEPS = 10
_LONGEST_NAME = 200
_OPENING = rb"[A-Za-z]{0,2}(#*)(\"\"\"|'''|[\"'`])"
_MEMBERS = ("attribute", "member_expression", "field_expression")
_OPERATIONS = ("binary_expression", "boolean_operator", "comparison_operator")
_CONVERSIONS = ("encode", "to_string", "to_owned", "into", "as_bytes", "as_ref", "to_vec")
_WRAPPER = (
    r"(?:^|[.:])(?:from|Some|Secret\w*(?:::new)?|String|str|bytes|Ptr|Path|Field|useState"
    r"|(?:TextEncoder\(\)|[eE]ncoder)\.encode)$"
)
_OR_ELSE = r"\.(?:unwrap_or|unwrap_or_else|default)$"
_GETTER = r"(?i)(?:^|[.:])(?:get\w*|\w*env\w*|env\.str|config|setdefault|or)$"
_SETTER = r"(?i)\.(?:set|add|insert|append|header|set_?header|setenv|set_var)$"
_ENVIRONMENT = r"(?i)env|^config\b"
# The `b` of `a.b`, `a["b"]`, `a.get("b")` and `var("b").ok()`.
_LAST_NAME = r"(?<![\w-])([\w-]++)(?:[\"'`]?[\])]?!?|[\"']\)\.ok\(\))$"


def literal_at(source: Source, offset: int) -> Literal | None:
    """The innermost literal around a byte offset."""
    node = source.node_at(offset, *source.syntax.literals.strings)
    return _literal(source, node) if node else None


def literals_between(source: Source, start: int, end: int) -> list[Literal]:
    """The literals that begin in a range of byte offsets."""
    nodes = source.nodes(*source.syntax.literals.strings)
    first, last = bisect_left(nodes, start, key=_START), bisect_left(nodes, end, key=_START)
    return [_literal(source, node) for node in nodes[first:last]]


def _literal(source: Source, node: Node) -> Literal:
    start, end = node.byte_range
    if opening := re.compile(_OPENING).match(source.data, start, end):
        start = opening.end()
        end = max(start, end - len(opening[1]) - len(opening[2]))
    return Literal(node, source.data[start:end].decode(errors="replace"), start, end)


def uses_of(source: Source, literal: Literal) -> Iterator[Use]:
    """What the value is used as, from the inside out. It climbs the tree, so ask sparingly."""
    syntax = source.syntax.literals
    node: Node | None = literal.node
    for _ in range(_MOST_STEPS):
        if node is None or (parent := node.parent) is None:
            return
        use = None
        if parent.type in syntax.transparent:
            # `a, b = 1, 2` pairs names and values by position, which is not followed.
            is_tuple = parent.type == "expression_list" and parent.named_child_count > 1
            node = None if is_tuple else parent
        elif parent.type in _MEMBERS:
            node = parent.parent if source.text(parent.children[-1]) in _CONVERSIONS else None
        elif parent.type in _OPERATIONS:
            use, node = _in_operation(source, node, parent)
        elif parent.type in ("arguments", "argument_list"):
            use, node = _in_call(source, node, parent)
        else:
            use, node = _in_binding(source, node, parent, syntax)
        if use:
            yield use


_Step = tuple[Use | None, Node | None]
"""A use, and the expression that carries the value further."""


def _in_operation(source: Source, operand: Node, operation: Node) -> _Step:
    if operation.child_count < 3:
        return None, None
    left, operator, right = (operation.children[at] for at in (0, 1, -1))
    if operator.type in ("or", "||", "??") and operand == right:
        return _fallback(_tail(source, left), _name(source, left)), operation
    if operator.type in ("==", "!=", "===", "!=="):
        other = left if operand == right else right
        if other.type != "unary_expression":  # `typeof password === "string"`
            return Use(Way.COMPARED, _name(source, other)), None
    return None, None


def _in_call(source: Source, argument: Node, arguments: Node) -> _Step:
    call, syntax = arguments.parent, source.syntax.literals
    if call is None or call.type not in syntax.calls:
        return None, None
    function = call.child_by_field_name("function") or call.child_by_field_name("constructor")
    callee = _tail(source, function)
    given = [node for node in arguments.named_children[:8] if not node.is_extra]
    if argument not in given:
        return None, None
    position = given.index(argument)
    is_default = argument.type == "keyword_argument"
    if (position == 0 or is_default) and re.search(_WRAPPER, callee):
        return None, call
    if position == 0 and (or_else := re.search(_OR_ELSE, callee)):
        return _fallback(callee, _last_name(callee[: or_else.start()].rstrip())), call
    if position == 1 or (position and is_default):
        key = _name(source, given[0]) if given[0].type in syntax.strings else ""
        if re.search(_SETTER, callee):
            return Use(Way.FIELD, key), None
        if re.search(_GETTER, callee):
            return _fallback(callee, key), call
    return Use(Way.ARGUMENT, callee, position), None


def _in_binding(source: Source, value: Node, binding: Node, syntax: LiteralSyntax) -> _Step:
    fields = syntax.variables.get(binding.type) or syntax.fields.get(binding.type)
    if not fields or binding.child_by_field_name(fields[1]) != value:
        return None, None
    if syntax.is_enum_member(source, binding):
        return None, None
    name = _name(source, binding.child_by_field_name(fields[0]))
    if binding.type == "keyword_argument" and name == "default":
        return None, binding
    return Use(Way.FIELD if binding.type in syntax.fields else Way.VARIABLE, name), None


def _fallback(lookup: str, name: str) -> Use:
    return Use(Way.ENVIRONMENT if re.search(_ENVIRONMENT, lookup) else Way.FALLBACK, name)


def _tail(source: Source, node: Node | None) -> str:
    """The end of a node's text, since a chain of calls can be as long as the file."""
    if node is None:
        return ""
    start, end = node.byte_range
    return source.data[max(start, end - _LONGEST_NAME) : end].decode(errors="replace")


def _name(source: Source, node: Node | None) -> str:
    text = _tail(source, node)
    # A quoted key is a name as a whole: "Enter your password" does not name a password.
    return text[1:-1] if text.startswith(('"', "'")) else _last_name(text)


def _last_name(text: str) -> str:
    match = re.search(_LAST_NAME, text)
    return match[1] if match else ""
