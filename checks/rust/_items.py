"""What stands around a Rust function or static."""

import re

from vglint.api import Node, Source

_LOOK_BACK = 1000
_ATTRIBUTE = re.compile(rb"\s*#\[\s*([\w:]+)")
_RECEIVER = re.compile(r"\(\s*((?:&\s*(?:'\w+ )?)?(?:mut )?self)\b")


def attribute_names(source: Source, item: Node) -> set[str]:
    """Those on the lines that lead up to an item."""
    start = item.start_byte
    names = set()
    for line in reversed(source.data[max(0, start - _LOOK_BACK) : start].split(b"\n")):
        if attribute := _ATTRIBUTE.match(line):
            names.add(attribute[1].decode())
        elif line.rstrip().endswith((b";", b"{", b"}")) and not line.lstrip().startswith(b"//"):
            break
    return names


def holder_of(source: Source, function: Node) -> Node | None:
    """The `impl` or trait of a method."""
    outer = source.enclosing(function, "impl_item", "trait_item", "function_item")
    return outer if outer and outer.type != "function_item" else None


def owner_name(source: Source, holder: Node | None) -> str:
    """`Cart` for `impl<T> shop::Cart<T>`."""
    written = source.field(holder, "type") if holder else ""
    return written.partition("<")[0].rpartition(":")[2].strip()


def is_inherent(holder: Node) -> bool:
    return holder.type == "impl_item" and holder.child_by_field_name("trait") is None


def receiver(source: Source, function: Node) -> str:
    """Such as `&mut self`; empty for a function that takes none."""
    match = _RECEIVER.match(source.field(function, "parameters"))
    return match[1] if match else ""
