"""A scope of a file, as one crate compiles it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from vglint.index.index import Index, SourceFile
from vglint.languages.rust.cargo import Package, Target
from vglint.languages.rust.module_tree import Module, module_tree
from vglint.languages.rust.resolution.dependencies import library_of
from vglint.languages.rust.resolution.scopes import file_scopes
from vglint.languages.rust.resolution.use_trees import GLOB, Use, Visibility
from vglint.model.memo import once
from vglint.syntax.dialects import RUST


class Place:
    def __init__(self, module: Module, position: int, around: Place | None) -> None:
        self.module = module
        """The module that it is, or that a block is in."""
        self.file = module.file
        self.position = position
        self.scope = self.file.fact(file_scopes).scopes[position]
        self.around = around
        """The scope around it in the same file."""
        self.is_block = around is not None and not self.scope.module

    @cached_property
    def uses(self) -> dict[str, list[Use]]:
        by_name = defaultdict(list)
        for use in self.scope.uses:
            by_name[use.name].append(use)
        return dict(by_name)

    @cached_property
    def lineage(self) -> list[Module]:
        """Its module, then each one around that."""
        modules = [self.module]
        while parent := modules[-1].parent:
            modules.append(parent)
        return modules

    @cached_property
    def visible(self) -> list[Place]:
        """Where the first word of a path is looked up: blocks, then the module, and no further."""
        places = [self]
        while places[-1].is_block and (around := places[-1].around):
            places.append(around)
        places[-1] = places[-1].host
        return places

    @property
    def host(self) -> Place:
        """Itself, or the module that takes it in with `include!`."""
        named = next(module for module in self.lineage if module.name)
        return self if named is self.module else place_of(named) or self

    @cached_property
    def parts(self) -> list[Place]:
        """Itself, and the files that it includes."""
        parts = [self]
        for part in parts:
            parts += filter(None, map(place_of, () if self.is_block else part.included))
        return parts

    @cached_property
    def globs(self) -> list[tuple[Place, Use]]:
        return [(part, use) for part in self.parts for use in part.uses.get(GLOB, ())]

    @property
    def included(self) -> list[Module]:
        return self.submodules.get("", [])

    @cached_property
    def root(self) -> Place | None:
        return place_of(self.lineage[-1])

    @cached_property
    def submodules(self) -> dict[str, list[Module]]:
        by_name = defaultdict(list)
        for child in self.module.children:
            by_name[child.name].append(child)
        return dict(by_name)

    def access_to(self, other: Place) -> Visibility:
        """The least visibility that a name there needs, to be seen from here."""
        if other.module in self.lineage:
            return Visibility.PRIVATE
        return Visibility.CRATE if other.lineage[-1] is self.lineage[-1] else Visibility.PUBLIC


def places_in(body: Module) -> list[Place]:
    """The scopes of a module's file."""
    return _places(body.file, body)[0]


def place_of(module: Module) -> Place | None:
    """None if its code was not read, or a macro writes it."""
    body = module
    while body.is_inline and body.parent:
        body = body.parent
    return _places(body.file, body)[1].get(module)


def library_root(index: Index, package: Package) -> Place | None:
    library = library_of(package)
    return place_of(module_tree(index, package, library)[0]) if library else None


def bodies_of(place: Place) -> list[Module]:
    """The modules of its crate that have a file."""
    return module_tree(place.file.index, place.module.package, place.module.target)


def places_of_crate(place: Place) -> Iterator[Place]:
    return (one for body in bodies_of(place) for one in places_in(body))


@once
def macro_files(index: Index, package: Package, target: Target) -> dict[str, list[SourceFile]]:
    """The files of a crate that define each macro."""
    by_name = defaultdict(list)
    for body in module_tree(index, package, target):
        if body.file.language == RUST:
            for name in dict.fromkeys(body.file.fact(file_scopes).macros):
                by_name[name].append(body.file)
    return dict(by_name)


@once
def aliases(index: Index, package: Package, target: Target) -> dict[str, str]:
    """The name that each `use .. as ..` of a crate stands for."""
    bodies = module_tree(index, package, target)
    uses = (use for body in bodies for place in places_in(body) for use in place.scope.uses)
    return {use.name: use.path[-1] for use in uses if use.name != use.path[-1]}


@once
def _places(file: SourceFile, body: Module) -> tuple[list[Place], dict[Module, Place]]:
    read = file.known(file_scopes) if file.language == RUST else None
    if read is None or body.is_cut_off:
        return [], {}
    places = {0: Place(body, 0, None)}
    for position, scope in enumerate(read.scopes[1:], 1):
        if (around := places.get(scope.parent)) is None:
            continue
        module = _inline_module(around, scope.module, scope.row) if scope.module else around.module
        if module:
            places[position] = Place(module, position, around)
    return list(places.values()), {one.module: one for one in places.values() if not one.is_block}


def _inline_module(around: Place, name: str, row: int) -> Module | None:
    for module in around.submodules.get(name, ()):
        if module.is_inline and module.declaration and module.declaration.row == row:
            return module
    return None
