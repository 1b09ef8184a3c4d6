"""The members of every type, as hashes."""

import re
from collections.abc import Iterator
from zlib import crc32

from vglint.api import GO, PYTHON, RUST, TYPESCRIPT, Kind, Node, Source, fact
from vglint.syntax.outline import definitions

from ._member import Entry

_DECLARATIONS = {
    PYTHON: ("class_definition",),
    RUST: ("struct_item", "enum_item", "trait_item"),
    GO: ("type_spec",),
    TYPESCRIPT: (
        "interface_declaration",
        "type_alias_declaration",
        "enum_declaration",
        "class_declaration",
    ),
}
_TYPES = (Kind.CLASS, Kind.INTERFACE, Kind.ENUM, Kind.ALIAS)
_BODIES = frozenset(
    {
        "block",
        "class_body",
        "declaration_list",
        "enum_body",
        "enum_variant_list",
        "field_declaration_list",
        "interface_body",
        "interface_type",
        "object_type",
        "union_type",
    }
)
_NO_MEMBERS = frozenset(
    {"attribute_item", "decorator", "ellipsis", "pass_statement", "string", "class_definition"}
)
_METHODS = ("function_definition", "method_definition", "function_item")
_LAYOUT = b" \t\n,;'\"`"
_OPTIONAL = b"Optional["
_STD_PATH = re.compile(rb"\bstd::\w+::")
_SELF_FIELD = re.compile(rb"self\.(\w+)(?::[^=\n]+)? = ([^\n#]*)")
_LEAST_FIELDS_UNDER_ANOTHER_NAME = 5
_LEAST_SHARED = 0.75


class Shape(Entry, frozen=True, array_like=True, gc=False):
    fields: dict[int, int]
    """From each name to its type or value. An interface's methods count as fields."""
    methods: dict[int, int]
    """From each name to its code."""
    head: int
    """What it extends."""


def may_match(one: Shape, other: Shape) -> bool:
    return shared_fields(one, other) >= _LEAST_SHARED * max(len(one.fields), len(other.fields))


def shared_fields(one: Shape, other: Shape) -> int:
    return len(one.fields.items() & other.fields.items())


@fact(in_tests=False)
def shapes(source: Source) -> list[Shape]:
    nodes = source.nodes(*_DECLARATIONS[source.language])
    if not nodes:
        return []
    by_row = {
        name.start_point[0] + 1: node
        for node in nodes
        if (name := node.child_by_field_name("name"))
    }
    found = []
    for position, one in enumerate(definitions(source)):
        if source.language == PYTHON and one.parent:
            continue  # Frameworks ask each model for its own `Meta` or `Config`.
        if one.kind in _TYPES and (node := by_row.get(one.span.row)) and (body := _body(node)):
            fields, methods = _members(source, body, one.kind is Kind.INTERFACE)
            keys = [crc32(one.name.lower().lstrip("_").encode())]
            if len(fields) >= _LEAST_FIELDS_UNDER_ANOTHER_NAME:
                keys.append(hash(frozenset(fields.items())))
            if fields:
                found.append(Shape(position, tuple(keys), fields, methods, _head(source, node)))
    return found


def _body(declaration: Node) -> Node | None:
    field = declaration.child_by_field_name
    body = field("body") or field("value") or field("type")
    if body and body.type == "struct_type":
        body = body.named_child(0)
    return body if body and body.type in _BODIES else None


def _head(source: Source, declaration: Node) -> int:
    bases = ("argument_list", "extends_type_clause", "class_heritage")
    return next((_hash(source, one) for one in declaration.named_children if one.type in bases), 0)


def _hash(source: Source, node: Node | None) -> int:
    text = source.data[node.start_byte : node.end_byte] if node else b""
    return crc32(text.translate(None, _LAYOUT))


def _type_hash(source: Source, node: Node | None) -> int:
    """The same for `List[T]` and `list[T]`, `Optional[T]` and `T | None`, a path and its end."""
    text = source.data[node.start_byte : node.end_byte] if node else b""
    if text.startswith(_OPTIONAL):
        text = text[len(_OPTIONAL) : -1] + b"|None"
    elif b"std::" in text:
        text = _STD_PATH.sub(b"", text)
    return crc32(text.translate(None, _LAYOUT).lower())


def _members(
    source: Source, body: Node, is_interface: bool
) -> tuple[dict[int, int], dict[int, int]]:
    fields: dict[int, int] = {}
    methods: dict[int, int] = {}
    for member in _alternatives(body) if body.type == "union_type" else body.named_children:
        kind = member.type
        if kind in _NO_MEMBERS or member.is_extra:
            continue
        if kind == "decorated_definition":
            member = member.child_by_field_name("definition") or member
            kind = member.type
        field = member.child_by_field_name
        name = field("name") or field("left") or member
        if kind not in _METHODS:
            # A value of several lines is what its class is about, and no mere default.
            right = field("right")
            is_long = right is not None and right.end_point.row > right.start_point.row + 1
            value = (
                (not is_long and _type_hash(source, field("type")))
                or _hash(source, right)
                or crc32(source.data[name.end_byte : member.end_byte].translate(None, _LAYOUT))
            )
            # Go lets several fields share one type.
            names = member.children_by_field_name("name") if source.language == GO else ()
            for one in names or (name,):
                fields[_hash(source, one)] = value
        elif is_interface:
            fields[_hash(source, name)] = _hash(source, field("parameters"))
        elif source.data.startswith(b"__init__", name.start_byte):
            assigned = _SELF_FIELD.findall(source.data, *member.byte_range)
            fields.update((crc32(own), crc32(value.strip())) for own, value in assigned)
        else:
            methods[_hash(source, name)] = _hash(source, field("body"))
    return fields, methods


def _alternatives(union: Node) -> Iterator[Node]:
    pending = [union]
    while pending:
        node = pending.pop()
        if node.type == "union_type":
            pending += node.named_children
        else:
            yield node
