"""Following a value outwards, and through variables, to where it is served."""

from collections.abc import Iterator
from typing import NamedTuple

from vglint.api import RUST, Node, Source

from ..._nodes import code_in
from . import kinds, syntax, words
from .clues import Clue, Sign
from .words import pattern

_SERVES = (
    r"(?-i:set(?!Timeout|Interval|Item|Attribute)[A-Z]\w*|this\.setState|(?:React\.)?useState|ref"
    r"|resolve|\w*\.(?:json|JSON|IndentedJSON)|(?:res|reply|response)?\.(?:send|render|Encode)"
    r"|jsonify|(?:\w+\.)?(?:write|respond|respondWith|send)(?:JSON|Json|_json))"
)
_WRAPS = (
    r"(?-i:(?:\w*\.)?(?:[A-Z][a-z]\w*|new|from|of)|\w*Response)|dict|list|sorted|round|int|float\d*"
    r"|min|max|abs|append|render_template|render|Math\.\w+|JSON\.stringify|json\.dumps"
    r"|Promise\.resolve|parse(?:Int|Float)|structuredClone"
)
_DEFAULTS = r"\w*\.(?:unwrap_or|or|get)"
_COLLECTS = r"(\w+)\.(?:append|push|extend)"
_CONSUMES = (
    r"(?:console|log|logger|logging|fmt|errors|slog)\.\w+|print|len"
    r"|.*(?:error|exception|compare|equal|verify|check|valid|contains|index|hash|match).*"
    r"|.*(?:(?:starts|ends)_?with|has_?(?:prefix|suffix)|\.includes|\.has)|isinstance"
)
_QUESTIONS = r"push|append|includes|some|every|has|findIndex|indexOf|splice|forEach|is_\w+|toString"
_NOT_DATA_KEYS = r"default\w*|format|pattern|to|from|sender|usage|className|style|key"
_FALLBACK_OPERATORS = ("||", "??", "or")
_CARRYING_OPERATORS = ("+", "-", "*", "/", "%", "&&")
_MOST_HOPS = 3


class Trail(NamedTuple):
    """A value on its way."""

    use: Node
    """The clue, or the last variable that held it."""
    labels: tuple[str, ...] = ()
    """The keys and variables that it has been put under."""
    in_record: bool = False
    is_default: bool = False
    """It stands in for a missing value, as on the right of `??`."""
    stands_alone: bool = False
    """It is only stored or called, which matters only after a failure."""
    hops: tuple[Node, ...] = ()


def follow(source: Source, clue: Clue) -> Iterator[Trail]:
    """Each way in which the clue's value is returned, sent, rendered or put in state."""
    pending, seen = [Trail(clue.node)], {clue.node}
    while pending:
        served, held = _climb(source, clue.sign, pending.pop())
        if held is None:
            yield from (served,) if served else ()
        elif served and len(served.hops) < _MOST_HOPS:
            uses = [use for use in _uses(source, held) if use not in seen]
            seen.update(uses)
            pending += (served._replace(use=use, hops=(*served.hops, served.use)) for use in uses)


def _uses(source: Source, target: Node) -> Iterator[Node]:
    declared = syntax.declaration(source, target)
    scope = syntax.function_around(source, declared or target)
    for use in syntax.mentions(source, source.text(target)):
        if scope and not target.end_byte <= use.start_byte < scope.end_byte:
            continue
        parent = use.parent
        is_member = parent and parent.type in kinds.MEMBERS and parent.named_children[0] != use
        if not is_member and syntax.declaration(source, use) == declared:
            yield use


Outcome = tuple[Trail | None, Node | None]
"""The trail, unless it ends in nothing, and the variable that it goes into, unless it is served."""
_LOST: Outcome = (None, None)


def _climb(source: Source, sign: Sign, trail: Trail) -> Outcome:
    node = trail.use
    around = syntax.ancestors(source, node)
    for at, parent in enumerate(around[:-1]):
        step = _step(source, sign, trail, node, parent, around[at + 1])
        if not isinstance(step, Trail):
            return step
        trail, node = step, parent
    return _LOST


def _step(
    source: Source, sign: Sign, trail: Trail, node: Node, parent: Node, outer: Node
) -> Trail | Outcome:
    """A trail if the parent's value holds the node's; otherwise how the trail ends."""
    kind = parent.type
    if kind in kinds.RETURNS:
        return trail, None
    if kind in kinds.FUNCTIONS:
        return (trail, None) if node == parent.child_by_field_name("body") else _LOST
    if kind in kinds.BINDINGS:
        return _bound(source, trail, parent) if _is_last(node, parent) else _LOST
    if kind == "object_assignment_pattern":
        return trail._replace(is_default=True), None
    if kind in kinds.FIELDS:
        return _under_key(source, trail, parent) if _is_last(node, parent) else _LOST
    if kind in kinds.ARGUMENTS:
        return _passed(source, sign, trail, node, parent, outer)
    if kind in kinds.OPERATORS:
        return _combined(source, trail, node, parent)
    if kind == "jsx_expression":
        return _rendered(source, trail, outer)
    if kind == "token_tree":
        is_record = source.data.startswith(b"{", parent.start_byte)
        return trail._replace(in_record=trail.in_record or is_record)
    if _carries(source, node, parent):
        return trail
    is_call = node.type in kinds.CALLS and (kind == "expression_statement" or kind in kinds.BLOCKS)
    if is_call and syntax.callee(source, node).endswith(source.text(trail.use)):
        return trail._replace(stands_alone=True), None
    return _LOST


def _carries(source: Source, node: Node, parent: Node) -> bool:
    kind = parent.type
    if kind in kinds.MEMBERS:
        member = source.text(parent.named_children[-1])
        return not pattern(_QUESTIONS).fullmatch(member)
    if kind in kinds.SUBSCRIPTS:
        return node == parent.named_children[0]
    if kind in kinds.CHOICES:
        return node != syntax.condition(parent)
    if kind == "macro_invocation":
        return source.field(parent, "macro").endswith(("vec", "json"))
    if kind == "for_in_clause":
        return node == parent.child_by_field_name("right")
    if source.language == RUST and kind in ("block", "expression_statement", "match_arm"):
        is_statement = b";" in source.data[node.end_byte - 1 : node.end_byte + 1]
        return _is_last(node, parent) and not is_statement
    if kind == "match_expression":
        return node.type == "match_block"
    if kind == "unary_expression":
        return not source.data.startswith((b"!", b"typeof"), parent.start_byte)
    return kind in kinds.CARRIERS or kind in kinds.CALLS


def _is_last(node: Node, parent: Node) -> bool:
    return code_in(parent)[-1] == node


def _under_key(source: Source, trail: Trail, field: Node) -> Trail | Outcome:
    key = syntax.short_text(source, syntax.label(field)).strip("'\"")
    is_data = key.lower() in ("test", "tests") or not words.states_purpose(key)
    if not is_data or pattern(_NOT_DATA_KEYS).fullmatch(key):
        return _LOST
    return trail._replace(labels=(*trail.labels, key), in_record=True)


def _bound(source: Source, trail: Trail, binding: Node) -> Outcome:
    target = syntax.label(binding)
    name = syntax.short_text(source, target)
    if target is None or (words.states_purpose(name) and not words.made_up_word(name)):
        return _LOST
    trail = trail._replace(labels=(*trail.labels, name))
    if target.type == "identifier":
        return trail, target
    return trail._replace(stands_alone=target.type != "object_pattern"), None


def _passed(
    source: Source, sign: Sign, trail: Trail, node: Node, arguments: Node, call: Node
) -> Trail | Outcome:
    callee = syntax.callee(source, call)
    if words.states_purpose(callee) or pattern(_CONSUMES).fullmatch(callee):
        return _LOST
    if pattern(_SERVES).fullmatch(callee):
        return trail._replace(labels=(*trail.labels, callee)), None
    if pattern(_COLLECTS).fullmatch(callee):
        return trail, syntax.leaf_at(source, call.start_byte)
    if pattern(_DEFAULTS).fullmatch(callee):
        is_key = callee.endswith("get") and node == arguments.named_children[0]
        return _LOST if is_key or "env" in callee else trail._replace(is_default=True)
    if pattern(_WRAPS).fullmatch(callee):
        return trail._replace(in_record=trail.in_record or arguments.named_child_count > 1)
    return trail if sign is Sign.NAME else _LOST


def _combined(source: Source, trail: Trail, node: Node, operation: Node) -> Trail | Outcome:
    operator = source.field(operation, "operator")
    if operator not in _FALLBACK_OPERATORS:
        return trail if operator in _CARRYING_OPERATORS else _LOST
    left = operation.child_by_field_name("left")
    if node == left:
        return trail
    is_setting = pattern(r"\b(?:get)?env|placeholder").search(syntax.short_text(source, left))
    return _LOST if is_setting else trail._replace(is_default=True)


def _rendered(source: Source, trail: Trail, holder: Node) -> Outcome:
    if holder.type != "jsx_attribute":
        return trail, None
    name = source.text(holder.named_children[0])
    element = source.field(holder.parent, "name") if holder.parent else ""
    is_shown = not words.states_purpose(name) and not words.states_purpose(element)
    return (trail, None) if is_shown and name not in ("key", "style", "className") else _LOST
