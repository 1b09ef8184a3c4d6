"""What the value of an expression depends on, as far as one file shows."""

from enum import Flag, auto

from tree_sitter import Node

from vglint.model.memo import once
from vglint.semantic.callees import Trait, has_trait
from vglint.syntax import code, kinds
from vglint.syntax.source import Source

_DEEPEST = 30
_HOLDERS = kinds.LISTS | kinds.RECORDS | kinds.OPERATORS | kinds.WRAPPERS | kinds.BRANCHES
_HOLDERS |= {"field_initializer_list", "shorthand_field_initializer", "spread_element"}
_HOLDERS |= {"interpolation", "template_substitution", "type_conversion_expression"}
_LITERALS = kinds.NUMBERS | kinds.ATOMS


class Origin(Flag):
    CONSTANT = 0
    INPUT = auto()
    """A parameter."""
    RANDOM = auto()
    WORK = auto()
    """State, or a call that is not known to be idle."""


def origin(source: Source, node: Node | None, depth: int = 0) -> Origin:
    if node is None or (kind := node.type) in _LITERALS or kind.endswith("_type"):
        return Origin.CONSTANT
    if depth > _DEEPEST:
        return Origin.WORK
    if kind in kinds.NAMES:
        return _of_name(source, node, depth)
    if kind in kinds.CALLS:
        return _of_call(source, node, depth)
    if kind in kinds.MEMBERS:
        # `Status.OK` and `http.StatusOK` are constants.
        owner = origin(source, node.child(0), depth + 1)
        is_constant = source.text(node.children[-1])[:1].isupper() and Origin.INPUT not in owner
        is_own = source.word_at(node.start_byte) in ("self", "this") or _is_local(source, node)
        return Origin.CONSTANT if is_constant and not is_own else owner
    if kind in kinds.FIELDS:
        return origin(source, code.value(node), depth + 1)
    parts = _parts(node)
    return Origin.WORK if parts is None else _of_all(source, parts, depth)


def _parts(node: Node) -> list[Node] | None:
    kind, inner = node.type, code.code_in(node)
    if kind in kinds.STRINGS:
        return [one for one in inner if one.type in _HOLDERS or one.type in kinds.STRINGS]
    if kind in ("as_expression", "satisfies_expression", "interpolation"):
        return inner[:1]
    if kind in ("composite_literal", "struct_expression"):
        return inner[-1:]
    return inner if kind in _HOLDERS else None


def _of_all(source: Source, nodes: list[Node], depth: int) -> Origin:
    found = Origin.CONSTANT
    for node in nodes:
        found |= origin(source, node, depth + 1)
        if Origin.WORK in found:
            break
    return found


def _is_local(source: Source, member: Node) -> bool:
    root = source.root.descendant_for_byte_range(member.start_byte, member.start_byte + 1)
    declarers = source.syntax.declarers(source, root) if root else []
    function = code.around(source, member, kinds.FUNCTIONS)
    is_receiver = function and f"({source.text(root)} " in source.field(function, "receiver")
    return bool(is_receiver) or any(code.holds(function, one) for one in declarers)


def _of_name(source: Source, name: Node, depth: int) -> Origin:
    declarers = source.syntax.declarers(source, name)
    if any(one.type in kinds.PARAMETERS for one in declarers):
        return Origin.INPUT
    if declarers and all(one.type in kinds.BINDINGS for one in declarers):
        is_shared = code.around(source, declarers[0], kinds.FUNCTIONS) is None
        # Other functions may change a variable of the module.
        if is_shared and not source.text(name).isupper():
            return Origin.WORK
        return _of_all(source, [*filter(None, map(code.value, declarers))], depth + 5)
    return Origin.CONSTANT if source.text(name)[:1].isupper() else Origin.WORK


def _of_call(source: Source, call: Node, depth: int) -> Origin:
    name, receiver = code.callee(source, call), code.receiver(call)
    given = _of_all(source, code.arguments(call), depth)
    if has_trait(name, Trait.RANDOM):
        return given | Origin.RANDOM
    if receiver and code.bare(receiver).type in kinds.CALLS | kinds.STRINGS:
        inner = origin(source, receiver, depth + 1)
        is_plain = Origin.RANDOM in inner or has_trait(name, Trait.WRAPS)
        return given | inner if is_plain else Origin.WORK
    if has_trait(name, Trait.WRAPS, Trait.FAILS):
        is_variable = (
            receiver and source.syntax.declarers(source, receiver) and _is_local(source, receiver)
        )
        return given | (origin(source, receiver, depth + 1) if is_variable else Origin.CONSTANT)
    # Go's exported functions look like other languages' constructors.
    is_constructor = name.rpartition(".")[2][:1].isupper() and source.language != "go"
    return given if is_constructor or _only_wraps(source, call) else Origin.WORK


def _only_wraps(source: Source, call: Node) -> bool:
    function = call.child_by_field_name("function")
    declarers = source.syntax.declarers(source, function) if function else []
    return len(declarers) == 1 and _is_wrapper(source, declarers[0])


@once
def _is_wrapper(source: Source, declarer: Node) -> bool:
    """A function of the file that puts its arguments in a record, as `ok(value)` does."""
    function = (code.value(declarer) if declarer.type in kinds.BINDINGS else None) or declarer
    body = code.statements(function.child_by_field_name("body"))
    if function.type not in kinds.FUNCTIONS or len(body) != 1:
        return False
    result = code.bare((code.value(body[0]) if body[0].type in kinds.RETURNS else None) or body[0])
    has_calls = bool(code.inside(source, result, kinds.CALLS))
    return result.type in kinds.RECORDS and not has_calls and origin(source, result) is Origin.INPUT


def is_empty(source: Source, node: Node | None) -> bool:
    """Nothing, zero, false, or an empty string or collection, perhaps in a wrapper."""
    if node is None:
        return True
    kind, text = (node := code.bare(node)).type, source.text(node)
    if kind in _LITERALS:
        return text.lower() in ("none", "null", "nil", "undefined", "false", "0", "0.0", "()")
    if kind in kinds.STRINGS:
        return len(text) == 2
    if kind in kinds.CALLS:
        is_wrapped = has_trait(code.callee(source, node), Trait.WRAPS) or _only_wraps(source, node)
        return is_wrapped and all(is_empty(source, one) for one in code.arguments(node))
    if kind in kinds.LISTS or kind in kinds.RECORDS or kind == "expression_list":
        return all(is_empty(source, one) for one in _parts(node) or ())
    return False
