"""How to bring in a name that Rust code uses without binding it."""

from collections import Counter

from tree_sitter import Node

from vglint.index.importing import Importing, Offer
from vglint.index.index import SourceFile
from vglint.languages.rust.resolution import standard
from vglint.languages.rust.resolution.places import places_of_crate
from vglint.languages.rust.resolution.suggestions import paths_elsewhere
from vglint.languages.rust.types.namespaces import names_of
from vglint.syntax.source import Source

HABITS = {"True": "true", "False": "false", "null": "None", "nil": "None", "this": "self"}


def _offers(file: SourceFile, name: str) -> list[Offer]:
    """The crate's own items come first, then its habit, then the standard library."""
    if (place := names_of(file).places.get(0)) is None:
        return []
    uses = (use for one in places_of_crate(place) for use in one.uses.get(name, ()))
    usual = Counter("::".join(use.path) for use in uses if use.path[0] not in ("self", "super"))
    paths = paths_elsewhere(place, place, name) or [path for path, _ in usual.most_common()]
    paths = paths or (standard.paths_of(name) if name[0].isupper() else [])
    return [Offer(f"use {path};") for path in paths]


def _is_about_the_module(source: Source, node: Node) -> bool:
    return node.type == "inner_attribute_item" or source.text(node).startswith(("//!", "/*!"))


IMPORTING = Importing(
    _offers, ("use_declaration", "extern_crate_declaration"), _is_about_the_module
)
