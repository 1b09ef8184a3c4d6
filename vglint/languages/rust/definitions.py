"""The items of a file, and those in its impls, traits and inline modules."""

from collections.abc import Iterator

from tree_sitter import Node

from vglint.model.outline import Definition, Kind
from vglint.syntax.source import Source

_KINDS = {
    "function_item": Kind.FUNCTION,
    "function_signature_item": Kind.FUNCTION,
    "struct_item": Kind.CLASS,
    "union_item": Kind.CLASS,
    "enum_item": Kind.ENUM,
    "trait_item": Kind.INTERFACE,
    "type_item": Kind.ALIAS,
    "associated_type": Kind.ALIAS,
    "const_item": Kind.CONSTANT,
    "static_item": Kind.VARIABLE,
    "mod_item": Kind.MODULE,
    "macro_definition": Kind.MACRO,
}
_CONTAINERS = ("impl_item", "trait_item", "mod_item", "foreign_mod_item")


def definitions(source: Source) -> list[Definition]:
    return list(_definitions_in(source, source.root, None, ""))


def type_name(source: Source, node: Node | None) -> str:
    """`Cart` for `&mut shop::Cart<T>`."""
    while node is not None:
        field = node.child_by_field_name
        if (inner := field("type") or field("name") or field("trait")) is None:
            break
        node = inner
    return " ".join(source.text(node).split())


def _definitions_in(
    source: Source, body: Node, owner: Node | None, parent: str
) -> Iterator[Definition]:
    owner_kind = owner.type if owner else ""
    has_methods = owner_kind in ("impl_item", "trait_item")
    # A trait's items, and those that implement one, have no `pub` of their own.
    is_public = owner_kind == "trait_item" or bool(owner and owner.child_by_field_name("trait"))
    for item in body.named_children:
        item_kind = item.type
        if (kind := _KINDS.get(item_kind)) and (name := item.child_by_field_name("name")):
            yield Definition(
                source.text(name).removeprefix("r#"),
                Kind.METHOD if has_methods and kind is Kind.FUNCTION else kind,
                source.span(name),
                item.start_point.row + 1,
                item.end_point.row + 1,
                parent,
                is_public or kind is Kind.MACRO or source.data.startswith(b"pub", item.start_byte),
            )
        if item_kind in _CONTAINERS and (inner := item.child_by_field_name("body")):
            own = source.field(item, "name") or type_name(source, item.child_by_field_name("type"))
            path = ".".join(filter(None, (parent, own.removeprefix("r#"))))
            yield from _definitions_in(source, inner, item, path)
