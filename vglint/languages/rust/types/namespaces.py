"""What the paths in a file stand for, as one crate compiles it."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

from vglint.index.index import Index, SourceFile
from vglint.languages.rust.module_tree import modules_of
from vglint.languages.rust.resolution.places import Place, places_in
from vglint.languages.rust.resolution.resolver import Named, Unknown, resolver_of
from vglint.languages.rust.types import library
from vglint.languages.rust.types.declarations import Declarations, declarations
from vglint.model.memo import once
from vglint.semantic.values import Missing, Namespace, Value


class Library(Namespace):
    def __init__(self) -> None:
        self.memo: dict[Hashable, Any] = {}

    @once
    def resolve(self, name: str) -> Value | Missing:
        declaration = library.declaration(name)
        return Value(declaration, self) if declaration else Missing.UNKNOWN


class FileNames(Namespace):
    is_own = True

    def __init__(self, file: SourceFile) -> None:
        self.file = file
        self.memo: dict[Hashable, Any] = {}
        # An included file may stand in a function, among names that are not known.
        bodies = [body for body in modules_of(file)[:1] if body.name]
        self.places = {one.position: one for body in bodies for one in places_in(body)}

    @property
    def declared(self) -> Declarations:
        return self.file.fact(declarations)

    @once
    def resolve(self, name: str) -> Value | Missing:
        position, _, written = name.partition(" ")
        if (place := self.places.get(int(position))) is None:
            return Missing.UNKNOWN
        path = (*written.split("::"),)
        trail = resolver_of(self.file.index).follow(place, path)
        match trail.meanings:
            case [Named(home, own, _)] if trail.length == len(path):
                return names_of(home.file).item(f"{home.position} {own}")
            case [] | [Unknown.ANYTHING] if is_as_written(place, path):
                return library_of(self.file.index).resolve(path[-1])
        return Missing.UNKNOWN

    @once
    def item(self, key: str) -> Value | Missing:
        declaration = self.declared.by_key.get(key) if self.places else None
        return Value(declaration, self) if declaration else Missing.UNKNOWN


def is_as_written(place: Place, path: tuple[str, ...]) -> bool:
    """Whether a path leads straight out of the project, with no new name on the way."""
    uses = [use for scope in place.visible for use in scope.uses.get(path[0], ())]
    heads = [use.path[0] for use in uses] or [path[0]]
    is_renamed = any(use.path[-1] != use.name for use in uses)
    return not is_renamed and {"crate", "super", "self"}.isdisjoint(heads)


@once
def names_of(file: SourceFile) -> FileNames:
    return FileNames(file)


@once
def library_of(index: Index) -> Library:
    return Library()
