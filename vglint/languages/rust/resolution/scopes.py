"""The names that each module and block of a file binds, and the paths that it uses."""

import re
from bisect import bisect_right
from enum import IntEnum
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct
from tree_sitter import Node

from vglint.languages.rust.masking import code_only
from vglint.languages.rust.resolution.qualified import qualified_paths
from vglint.languages.rust.resolution.surface import surface
from vglint.languages.rust.resolution.use_trees import (
    NAME,
    Use,
    Visibility,
    read_uses,
    visibility_at,
)
from vglint.model.memo import once
from vglint.model.span import Span
from vglint.syntax.dialects import RUST
from vglint.syntax.facts import fact
from vglint.syntax.source import Source


class ItemKind(IntEnum):
    MODULE = 0
    ENUM = 1
    TYPE = 2
    VALUE = 3
    """A function, constant or static: no path goes on through it."""


class Item(Struct, frozen=True, array_like=True, gc=False):
    kind: ItemKind
    visibility: Visibility
    variants: tuple[str, ...] = ()


class Scope(Struct, array_like=True):
    """The file, an inline module, or a block that has items or imports of its own."""

    parent: int
    """The position of the scope around it; -1 for the file."""
    module: str
    """Empty for the file and for a block."""
    row: int
    last_row: int
    items: dict[str, list[Item]] = {}
    uses: list[Use] = []
    paths: dict[str, list[Span]] = {}
    module_files: list[tuple[str, Span]] = []
    """Each `mod x;` that is outside macros."""


class FileScopes(Struct, array_like=True):
    scopes: list[Scope]
    """The file's own comes first."""
    macros: list[str]
    """Those that it defines anywhere; `$` for one that a macro names."""
    exports_macros: bool
    has_error: bool


class Extent(NamedTuple):
    """The bytes of a scope."""

    start: int
    end: int
    macro_arguments: list[tuple[int, int]]


_KINDS = {
    "mod_item": ItemKind.MODULE,
    "enum_item": ItemKind.ENUM,
    "struct_item": ItemKind.TYPE,
    "union_item": ItemKind.TYPE,
    "trait_item": ItemKind.TYPE,
    "type_item": ItemKind.TYPE,
    "associated_type": ItemKind.TYPE,
    "function_item": ItemKind.VALUE,
    "function_signature_item": ItemKind.VALUE,
    "const_item": ItemKind.VALUE,
    "static_item": ItemKind.VALUE,
}
_KEYWORDS = {b"mod": ItemKind.MODULE, b"fn": ItemKind.VALUE, b"const": ItemKind.VALUE}
_IMPORTS = ("use_declaration", "extern_crate_declaration")
_PATH_STARTS = (*_IMPORTS, "mod_item", "enum_item", "struct_item", "trait_item", "type_item")
_IN_MACRO = re.compile(
    rb"[{}]|\b(?P<use>(?:pub\s*+(?:\([^()]*+\)\s*+)?)?(?:use|extern\s++crate)\s[^;$#]{1,9999}+;)"
    rb"|\b(?P<keyword>mod|struct|enum|union|trait|type|fn|const|(?<!')static)\s++"
    rb"(?!fn\b|unsafe\b)(?:(?:ref|mut)\s++)?"
    rb"(?:r#)?(?P<name>" + NAME + rb")(?P<body>\s*+\{)?"
)
_CONDITIONAL_CALL = re.compile(rb"[\w:]*?cfg_\w++!")
MACRO_DEFINITION = re.compile(rb"macro(?:_rules\s*+!\s*+|\s++(?=\w++\s*+[({]))(?:r#)?(\w++|\$)")
_DERIVE_MACRO = re.compile(rb"#\[proc_macro_derive\(\s*+(\w++)")


@fact(RUST)
def file_scopes(source: Source) -> FileScopes:
    scopes = layout(source)[0]
    starts, owners = scope_changes(source)
    for path, start in qualified_paths(source):
        paths = scopes[owners[bisect_right(starts, start) - 1]].paths
        spans = paths.setdefault(path.decode().replace("r#", ""), [])
        spans.append(source.span_between(start, start + len(path)))
    may_define = source.has(b"macro") and MACRO_DEFINITION.search(source.data)
    code = code_only(source.data) if may_define else b""
    macros = [name.decode() for name in MACRO_DEFINITION.findall(code)]
    is_exporter = b"macro_export" in code or b"pub macro " in code
    return FileScopes(scopes, macros, is_exporter, source.root.has_error)


@once
def layout(source: Source) -> tuple[list[Scope], list[Extent]]:
    """The scopes with their items and imports, and where each lies."""
    reader = _Reader(source)
    owners = dict(bodies(source))
    around: list[int] = []
    for body in sorted(owners, key=attrgetter("start_byte")):
        while len(around) > 1 and reader.extents[around[-1]].end <= body.start_byte:
            around.pop()
        owner = owners[body]
        name = source.field(owner, "name").removeprefix("r#") if owner else ""
        start, end = body.byte_range if around else (0, len(source.data))
        rows = (owner or body).start_point.row + 1, body.end_point.row + 1
        around.append(reader.open(Scope(around[-1] if around else -1, name, *rows), start, end))
        reader.read_body(around[-1], body)
    for derive in _DERIVE_MACRO.finditer(source.data) if source.has(b"proc_macro_derive") else ():
        if source.node_at(derive.start(), "attribute_item"):
            reader.bind(0, derive[1].decode(), Item(ItemKind.VALUE, Visibility.PUBLIC))
    return reader.scopes, reader.extents


@once
def bodies(source: Source) -> list[tuple[Node, Node | None]]:
    """Of the file, of inline modules (each with its module), and of blocks that bind names."""
    found: list[tuple[Node, Node | None]] = [(source.root, None)]
    found += [
        (body, module)
        for module in source.nodes("mod_item")
        if (body := module.child_by_field_name("body"))
    ]
    outer = {item.id for body, _ in found for item in body.named_children}
    for item in source.nodes(*_PATH_STARTS):
        if item.id not in outer and (holder := item.parent) and holder.type == "block":
            found.append((holder, None))
    return found


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self.scopes: list[Scope] = []
        self.extents: list[Extent] = []

    def open(self, scope: Scope, start: int, end: int) -> int:
        self.scopes.append(scope)
        self.extents.append(Extent(start, end, []))
        return len(self.scopes) - 1

    def bind(self, position: int, name: str, item: Item) -> None:
        self.scopes[position].items.setdefault(name, []).append(item)

    def read_body(self, position: int, body: Node) -> None:
        source, scope = self._source, self.scopes[position]
        for node in body.named_children:
            node_kind = node.type
            if (kind := _KINDS.get(node_kind)) is not None:
                self._read_item(position, node, kind)
            elif node_kind in _IMPORTS:
                scope.uses += read_uses(source, *node.byte_range, is_checked=not node.has_error)
            elif node_kind == "foreign_mod_item" and (inner := node.child_by_field_name("body")):
                self.read_body(position, inner)
            elif node_kind in ("macro_invocation", "expression_statement") and body.type != "block":
                self._read_macro_call(position, *node.byte_range)

    def _read_item(self, position: int, node: Node, kind: ItemKind) -> None:
        source, word = self._source, node.child_by_field_name("name")
        name, variants = source.text(word).removeprefix("r#"), []
        if kind is ItemKind.ENUM and (body := node.child_by_field_name("body")):
            listed = (one for one in body.named_children if one.type == "enum_variant")
            variants = [source.field(one, "name").removeprefix("r#") for one in listed]
        elif kind is ItemKind.MODULE and word and not node.child_by_field_name("body"):
            self.scopes[position].module_files.append((name, source.span(word)))
        visibility = visibility_at(source.data, node.start_byte)
        self.bind(position, name, Item(kind, visibility, tuple(variants)))

    def _read_macro_call(self, position: int, start: int, end: int) -> None:
        """Macros such as `cfg_if!` wrap ordinary items, so their arguments are read as items."""
        source = self._source
        self.extents[position].macro_arguments.append((start, end))
        code = surface(code_only(source.data[start:end]), with_modules=True)
        is_checked = _CONDITIONAL_CALL.match(code) is not None
        around = [position]
        for match in _IN_MACRO.finditer(code):
            current, at, past = around[-1], start + match.start(), start + match.end()
            if match["use"]:
                self.scopes[current].uses += read_uses(source, at, past, is_checked=is_checked)
            elif match["name"]:
                name, kind = match["name"].decode(), _KEYWORDS.get(match["keyword"], ItemKind.TYPE)
                self.bind(current, name, Item(kind, Visibility.PUBLIC))
                if match["body"] and kind is ItemKind.MODULE:
                    row = source.span_between(at, at).row
                    current = self.open(Scope(current, name, row, row), past - 1, end)
            if match[0].endswith(b"{"):
                around.append(current)
            elif match[0] == b"}" and len(around) > 1 and around.pop() != around[-1]:
                opening = self.extents[current].start
                self.scopes[current].last_row = source.span_between(at, at).row
                self.extents[current] = Extent(opening, past, [(opening, past)])


@once
def scope_changes(source: Source) -> tuple[list[int], list[int]]:
    """The offsets at which the innermost scope changes, and the scope from each on."""
    scopes, extents = layout(source)
    changes = [(extent.start, 1, position, position) for position, extent in enumerate(extents)]
    changes += [(extents[at].end, 0, -at, scopes[at].parent) for at in range(1, len(scopes))]
    changes.sort()
    return [change[0] for change in changes], [change[3] for change in changes]
