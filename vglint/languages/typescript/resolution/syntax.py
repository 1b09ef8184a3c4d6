"""Small readings of the tree that the facts of this package share."""

import re
from collections.abc import Iterator

from stringzilla import find
from tree_sitter import Node

from vglint.syntax.source import Source

NAME = rb"[\w$\x80-\xff]++"
MEMBER = re.compile(rb"\s*+\??\.\s*+(" + NAME + rb")")
_IN_A_NAME = frozenset(byte for byte in range(256) if re.match(NAME, bytes([byte])))
_WRAPPERS = ("parenthesized_expression", "satisfies_expression", "as_expression")
_EXPRESSIONS = {"arguments", "array", "binary_expression", "call_expression", "jsx_expression"}
_EXPRESSIONS |= {"jsx_opening_element", "jsx_self_closing_element", "member_expression", "object"}
_EXPRESSIONS |= {"new_expression", "parenthesized_expression", "return_statement", "spread_element"}
_EXPRESSIONS |= {"subscript_expression", "template_substitution", "ternary_expression"}
# As in `typeof a.b`, and the key of `{ [a.b]: T }`.
_BEFORE_TYPES = (b"typeof ", b"  [", b"{ [", b"\t[")
_PLAIN_KEYS = (
    "property_identifier",
    "shorthand_property_identifier",
    "shorthand_property_identifier_pattern",
)


def mentions(source: Source, name: str, after: int = 0) -> Iterator[tuple[int, int]]:
    """The byte ranges of a whole word, in comments and strings too."""
    data, word = source.data, name.encode()
    start = find(data, word, after) if word else -1
    while start >= 0:
        end = start + len(word)
        starts_word = start == 0 or data[start - 1] not in _IN_A_NAME
        if starts_word and (end == len(data) or data[end] not in _IN_A_NAME):
            yield start, end
        start = find(data, word, end)


def identifiers(source: Source, name: str, after: int = 0) -> Iterator[Node]:
    """The places where a word names a variable or a type, rather than a property."""
    for start, end in mentions(source, name, after):
        node = source.root.descendant_for_byte_range(start, end)
        if node and node.type in ("identifier", "shorthand_property_identifier", "type_identifier"):
            yield node


def is_first_met_as_a_value(source: Source, name: str, after: int) -> bool:
    """A cheap proof that an import is used: whatever shadows a name comes before its uses."""
    use = next((n for n in identifiers(source, name, after) if n.type != "type_identifier"), None)
    if use is None or (around := use.parent) is None:
        return False
    if source.data.endswith(_BEFORE_TYPES, 0, use.start_byte):
        return False
    field = around.child_by_field_name
    return around.type in _EXPRESSIONS or use in (field("value"), field("right"))


# vglint: ignore[duplicate-function] the core and the rules may not import each other
def parts(node: Node | None) -> list[Node]:
    """A node's named children, less comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def unwrapped(node: Node | None) -> Node | None:
    while node and node.type in _WRAPPERS:
        node = next(iter(parts(node)), None)
    return node


def specifier_in(source: Source, node: Node | None) -> str:
    """The module that a literal names; empty if it is computed, or a URL, which may hold a key."""
    if (
        node is None
        or node.type not in ("string", "template_string")
        or node.named_child_count != 1
    ):
        return ""
    text = source.text(node)[1:-1]
    return "" if "://" in text or "${" in text or "\\" in text or text[:5] == "data:" else text


def called_specifier(source: Source, call: Node) -> Node | None:
    """The first argument of a call, if it is a specifier."""
    first = next(iter(parts(call.child_by_field_name("arguments"))), None)
    return first if specifier_in(source, first) else None


def name_in(source: Source, node: Node | None) -> str:
    """A name, without the quotes that it may have."""
    return source.text(node).strip("\"'")


def key_of(member: Node) -> Node | None:
    """The name of a member of an object, class or pattern; None if it is computed or a spread."""
    field = member.child_by_field_name
    key = field("key") or field("name") or field("left") or member
    return key if key.type in _PLAIN_KEYS or key.type == "string" else None


def is_type_only(node: Node) -> bool:
    """Whether an import or export statement, or one of its specifiers, is marked `type`."""
    at = 1 if node.type.endswith("_statement") else 0
    return any(marker.type in ("type", "typeof") for marker in node.children[at : at + 1])
