"""The other files that a file brings into its crate, by `mod x;` or `include!`."""

import re
from collections.abc import Iterator
from itertools import islice

from msgspec import Struct
from tree_sitter import Node

from vglint.languages.rust.attributes import attribute_at
from vglint.languages.rust.meta import Meta, unfold
from vglint.languages.rust.tokens import after, before, is_group, leaf_at
from vglint.syntax.dialects import RUST
from vglint.syntax.facts import fact
from vglint.syntax.source import Source

_MOD = re.compile(rb"mod\s+(?:r#)?([\w\x80-\xff]+)\s*[;{/]")
_INCLUDE = re.compile(
    rb'include!\s*[({]\s*(?:concat!\(\s*env!\("CARGO_MANIFEST_DIR"\),\s*(?="/)|(?!"/))'
    rb'"([^"\n]+\.rs)"'
)


class ModuleDeclaration(Struct, frozen=True, array_like=True):
    name: str
    """Empty for `include!`, whose file is part of the module around it."""
    row: int
    parent: int
    """The position, among the file's declarations, of the inline module around it; else -1."""
    is_inline: bool = False
    paths: tuple[str, ...] = ()
    """From `#[path]`. With `cfg_attr` there may be several, and '' for the usual place.
    That of an `include!` starts with `/` if it is relative to the package."""
    cfg: tuple[str, ...] = ()
    """The conditions on the declaration itself, such as `all(test, unix)`."""


@fact(RUST)
def module_declarations(source: Source) -> list[ModuleDeclaration]:
    """In source order, inline modules and those in macros too."""
    found: list[ModuleDeclaration] = []
    around: list[tuple[int, int]] = []
    matches = list(_MOD.finditer(source.data))
    if source.has(b"include!"):
        matches += _INCLUDE.finditer(source.data)
    for match in sorted(matches, key=re.Match.start):
        word, name = leaf_at(source, match.start()), match[1].decode(errors="replace")
        while around and around[-1][1] <= match.start():
            around.pop()
        row, parent = word.start_point.row + 1, around[-1][0] if around else -1
        if source.text(word) == "include":
            found.append(ModuleDeclaration("", row, parent, paths=(name,)))
        elif word.type == "mod" and (holder := word.parent):
            body = next(after(source, holder, match.end(1)), word)
            is_inline = source.data.startswith(b"{", body.start_byte)
            if is_inline:
                around.append((len(found), body.end_byte))
            metas = list(_attributes_on(source, word, holder))
            cfg = tuple(str(one) for meta in metas if meta.name == "cfg" for one in meta.arguments)
            found.append(ModuleDeclaration(name, row, parent, is_inline, _paths(metas), cfg))
    return found


def _attributes_on(source: Source, word: Node, holder: Node) -> Iterator[Meta]:
    if holder.type == "mod_item":
        word, holder = holder, holder.parent or source.root
    for node in islice(before(source, holder, word.start_byte), 50):
        if node.type in ("attribute_item", "#"):
            if attribute := attribute_at(source, node.start_byte):
                yield attribute.meta
        elif node.type != "pub" and not is_group(source, node, (b"[", b"(")):
            return


def _paths(metas: list[Meta]) -> tuple[str, ...]:
    paths = [pair for meta in metas for pair in unfold(meta) if pair[0].name == "path"]
    usual = ("",) if paths and all(conditions for _, conditions in paths) else ()
    return (*(meta.value for meta, _ in paths), *usual)
