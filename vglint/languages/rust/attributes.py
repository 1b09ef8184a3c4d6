"""Attributes and the code that each applies to, in macros as well as outside them."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from tree_sitter import Node

from vglint.languages.rust.meta import Meta, parse_meta
from vglint.languages.rust.tokens import TOKEN_GROUPS, after, is_group, leaf_at
from vglint.model.outline import LAST_ROW
from vglint.syntax.source import Source

# These hold their attributes as children. Everything else follows its attributes as a sibling.
_OWNERS = ("match_arm", "field_initializer", "shorthand_field_initializer")
_ITEM_WORDS = ("fn", "impl", "struct", "enum", "trait", "type", "const", "static", "let", "union")
# Bounds the search for an item's end, so that a long run of attributes is not quadratic.
_MAX_HEAD_TOKENS = 500


class Attribute(NamedTuple):
    meta: Meta
    start: int
    end: int
    target_start: int
    target_end: int
    """The bytes that it applies to: for an inner attribute, the item or file around it."""
    parent: Node

    def rows(self, source: Source) -> tuple[int, int]:
        if self.target_end - self.target_start == len(source.data):
            return 1, LAST_ROW
        span = source.span_between(self.target_start, self.target_end)
        return span.row, span.end_row


def attributes(source: Source, opening: re.Pattern[bytes]) -> Iterator[Attribute]:
    """The attributes whose text, from the `#` on, matches a pattern."""
    for match in opening.finditer(source.data):
        if attribute := attribute_at(source, match.start()):
            yield attribute


def attribute_at(source: Source, start: int) -> Attribute | None:
    mark = leaf_at(source, start)
    holder = mark.parent if mark.type == "#" else None
    if holder is None:
        return None
    if holder.type in TOKEN_GROUPS:
        parent, tokens = holder, islice(after(source, holder, mark.end_byte), 2)
        last = next((token for token in tokens if is_group(source, token, b"[")), None)
    else:
        parent = holder.parent or source.root
        last = holder if holder.type.endswith("attribute_item") else None
    if last is None:
        return None
    end = last.end_byte
    if source.data.startswith(b"#!", start):
        target = _inner_target(source, parent)
    elif parent.type in _OWNERS:
        target = parent.byte_range
    else:
        target = start, _target_end(source, parent, end)
    meta = parse_meta(source.data[start:end].decode(errors="replace"))
    return Attribute(meta, start, end, *target, parent)


def _inner_target(source: Source, body: Node) -> tuple[int, int]:
    owner = body.parent
    if owner is None:
        return 0, len(source.data)
    return owner.byte_range if owner.child_by_field_name("body") == body else body.byte_range


def _target_end(source: Source, parent: Node, end: int) -> int:
    following = islice(after(source, parent, end), _MAX_HEAD_TOKENS)
    if parent.type not in TOKEN_GROUPS:
        items = (node for node in following if node.type != "attribute_item")
        return next((item.end_byte for item in items), end)
    is_item = False
    for token in following:
        end = token.end_byte
        is_item = is_item or token.type in _ITEM_WORDS
        # A comma ends a field or an arm, but is part of an item's generics.
        if token.type == ";" or (token.type == "," and not is_item):
            break
        if is_group(source, token, b"{"):
            break
    return end
