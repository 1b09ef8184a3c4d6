"""Where the thing that a path names is defined, for rules that need to know."""

from __future__ import annotations

from itertools import takewhile
from typing import NamedTuple

from vglint.index.index import SourceFile
from vglint.languages.rust.module_tree import modules_of
from vglint.languages.rust.resolution.places import Place, places_in
from vglint.languages.rust.resolution.resolver import Named, resolver_of


class Origin(NamedTuple):
    file: SourceFile
    name: str
    """Its name there, which an import may have changed."""
    parent: str
    """As in `Definition`: the inline modules around it."""


def origins(file: SourceFile, row: int, path: str) -> list[Origin]:
    """The project's items that a path on a row names; several where `cfg` chooses."""
    if (place := _place_at(file, row)) is None:
        return []
    segments = tuple(path.split("::"))
    trail = resolver_of(file.index).follow(place, segments)
    return [
        Origin(one.place.file, one.name, _inline_path(one.place))
        for one in trail.meanings
        if isinstance(one, Named) and not one.place.is_block and trail.length == len(segments)
    ]


def spelt_out(file: SourceFile, row: int, path: str) -> str:
    """A path with its first word replaced by the path that imports it: `std::fs::write`."""
    head, *rest = path.split("::")
    place = _place_at(file, row)
    uses = (use for scope in (place.visible if place else ()) for use in scope.uses.get(head, ()))
    return "::".join(filter(None, (*next((use.path for use in uses), [head]), *rest)))


def _inline_path(place: Place) -> str:
    inline = takewhile(lambda module: module.is_inline, place.lineage)
    return ".".join(reversed([module.name for module in inline]))


def _place_at(file: SourceFile, row: int) -> Place | None:
    places = [place for body in modules_of(file)[:1] for place in places_in(body)]
    around = (one for one in places if one.scope.row <= row <= one.scope.last_row)
    return max(reversed(list(around)), key=lambda one: one.scope.row, default=None)
