"""Following a path through the names that are written down. `may_exist` covers all others."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from vglint.index.index import Index
from vglint.languages.rust.cargo import Package, TargetKind
from vglint.languages.rust.resolution.dependencies import Section, crates_of, library_of
from vglint.languages.rust.resolution.known import STANDARD_CRATES
from vglint.languages.rust.resolution.places import Place, library_root, place_of
from vglint.languages.rust.resolution.scopes import Item, ItemKind
from vglint.languages.rust.resolution.use_trees import GLOB, Use, Visibility
from vglint.model.memo import once

_MAX_REEXPORTS = 40


class Unknown(Enum):
    ANYTHING = auto()
    """Outside the project, or not found."""


class Named(NamedTuple):
    """An item that is not a module."""

    place: Place
    name: str
    item: Item


Meaning = Place | Named | Unknown
# An import goes by its identity: hashing it would cost as much as following it.
_Key = tuple[Place, int]
_UNKNOWN: list[Meaning] = [Unknown.ANYTHING]


class Trail(NamedTuple):
    """How far a path was followed."""

    meanings: list[Meaning]
    """Of the last segment that has any. There are several under `cfg`, or in two namespaces."""
    length: int
    """How many segments were followed."""
    module: Place | None = None
    """The last module of the project on the way."""
    module_length: int = 0


class Resolver:
    """Imports may refer to each other in cycles. What is learnt with a cycle cut short is kept
    only for the question at hand, so that answers do not depend on the order of questions."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._settled: dict[_Key, Trail] = {}
        self._answers: dict[_Key, Trail] = {}
        self._provisional: dict[_Key, Trail] = {}
        self._pending: list[Use] = []
        self._cuts = 0

    def follow_use(self, place: Place, use: Use) -> Trail:
        key = place, id(use)
        if trail := self._settled.get(key) or (not self._pending and self._answers.get(key)):
            return trail
        if trail := self._provisional.get(key):
            self._cuts += 1
            return trail
        cuts = self._cuts
        self._pending.append(use)
        try:
            trail = self.follow(place, use.path, use)
        finally:
            self._pending.pop()
        if cuts == self._cuts:
            self._settled[key] = trail
        elif self._pending:
            self._provisional[key] = trail
        else:
            self._answers[key] = trail
            self._provisional.clear()
        return trail

    def follow(self, place: Place, path: tuple[str, ...], use: Use | None = None) -> Trail:
        length = 2 if not path[0] and len(path) > 1 else 1
        goes_on = len(path) + (use is not None and use.name == GLOB)
        meanings = self._start(place, path[:length], use, length < goes_on)
        if not meanings:
            return Trail([], length - 1)
        module, module_length = None, 0
        while True:
            for meaning in meanings:
                if isinstance(meaning, Place):
                    module, module_length = meaning, length
                    break
            if length == len(path) or meanings == _UNKNOWN:
                return Trail(meanings, len(path), module, module_length)
            name, as_parent = path[length], length + 1 < goes_on
            found = [self.member(place, owner, name, as_parent) for owner in meanings]
            if not any(found):
                return Trail(meanings, length, module, module_length)
            # In an alternative that seems to lack the name, a macro may make it.
            meanings = [one for each in found for one in each or _UNKNOWN]
            if len(meanings) > 1:
                meanings = list(dict.fromkeys(meanings))
            length += 1

    def member(self, viewer: Place, owner: Meaning, name: str, as_parent: bool) -> list[Meaning]:
        """`as_parent` leaves out values, whose names do not clash with those of modules."""
        if isinstance(owner, Place):
            if name == "super":
                return _parent(owner)
            if found := self._bound(owner, name, viewer.access_to(owner), as_parent):
                return found
            return self._globbed(viewer, owner, name, as_parent)
        if isinstance(owner, Named) and owner.item.kind is ItemKind.ENUM:
            return _UNKNOWN if name in owner.item.variants else []
        return _UNKNOWN

    def globs(self, viewer: Place, owner: Place) -> Iterator[tuple[Place, Use, Meaning]]:
        """All that a scope takes names from with `*`, however indirectly, and by which import."""
        queue = [(owner, viewer.access_to(owner))]
        seen = set(queue)
        for importer, access in queue:
            for part, use in importer.globs:
                if use.visibility < access:
                    continue
                for source in self._imported(part, use):
                    yield importer, use, source
                    if isinstance(source, Place):
                        step = source, max(importer.access_to(source), viewer.access_to(source))
                        if step not in seen:
                            seen.add(step)
                            queue.append(step)

    def _start(
        self, place: Place, head: tuple[str, ...], use: Use | None, as_parent: bool
    ) -> list[Meaning]:
        name = head[-1]
        if name in ("self", "super", "crate"):
            if name == "crate":
                return [place.root or Unknown.ANYTHING]
            return [place.visible[-1]] if name == "self" else _parent(place)
        if use and use.is_extern_crate:
            return self._dependency(place, name)
        # In the first edition, imports start from the crate's root.
        is_from_root = (use or not head[0]) and place.module.package.edition < "2018"
        root = place.root if is_from_root else None
        if root and (found := self.member(place, root, name, as_parent)):
            return found
        if not head[0]:
            return self._crate(place, name)
        for scope in place.visible:
            if found := self._bound(scope, name, Visibility.PRIVATE, as_parent):
                return found
            # An import that could mean either a crate or a glob's name does not compile.
            may_glob = scope.globs and not (use and self._crate(place, name))
            if may_glob and (found := self._globbed(place, scope, name, as_parent)):
                return found
        return self._crate(place, name)

    def _crate(self, place: Place, name: str) -> list[Meaning]:
        if root := place.root:
            for use in root.uses.get(name, ()):
                if use.is_extern_crate and (found := self._imported(root, use)):
                    return found
        return self._dependency(place, name)

    def _dependency(self, place: Place, name: str) -> list[Meaning]:
        return _crates_named(self._index, place.module.package, place.module.target.kind, name)

    def _bound(self, place: Place, name: str, access: Visibility, as_parent: bool) -> list[Meaning]:
        found: list[Meaning] = []
        for part in place.parts:
            for item in part.scope.items.get(name, ()):
                if item.visibility >= access:
                    is_module = item.kind is ItemKind.MODULE
                    found += _submodules(part, name) if is_module else [Named(part, name, item)]
            for use in part.uses.get(name, ()):
                if use.visibility >= access:
                    found += self._imported(part, use)
        return [one for one in found if not _is_value(one)] if as_parent else found

    def _globbed(self, viewer: Place, owner: Place, name: str, as_parent: bool) -> list[Meaning]:
        found: list[Meaning] = []
        for importer, _, source in self.globs(viewer, owner):
            if isinstance(source, Place):
                access = max(importer.access_to(source), viewer.access_to(source))
                found += self._bound(source, name, access, as_parent)
            elif isinstance(source, Named) and name in source.item.variants:
                found += _UNKNOWN
        return found

    def _imported(self, place: Place, use: Use) -> list[Meaning]:
        """A broken import is reported where it stands, so to its users it may be anything."""
        pending = self._pending
        if pending and pending[-1] is use:
            return []
        if (place, id(use)) not in self._settled and (
            len(pending) > _MAX_REEXPORTS or any(one is use for one in pending)
        ):
            self._cuts += 1
            return _UNKNOWN
        trail = self.follow_use(place, use)
        return trail.meanings if trail.length == len(use.path) else _UNKNOWN


@once
def resolver_of(index: Index) -> Resolver:
    return Resolver(index)


@once
def _crates_named(index: Index, package: Package, kind: TargetKind, name: str) -> list[Meaning]:
    packages = [
        crate.package
        for crate in crates_of(index, package).get(name, ())
        if (crate.section is Section.BUILD) == (kind is TargetKind.BUILD)
    ]
    library = library_of(package)
    if library and library.name == name and kind not in (TargetKind.LIB, TargetKind.BUILD):
        packages.append(package)
    if not packages:
        return _UNKNOWN if name in STANDARD_CRATES else []
    return [(one and library_root(index, one)) or Unknown.ANYTHING for one in packages]


def _is_value(meaning: Meaning) -> bool:
    return isinstance(meaning, Named) and meaning.item.kind is ItemKind.VALUE


def _parent(place: Place) -> list[Meaning]:
    module = place.host.module.parent
    parent = place_of(module) if module else None
    return [parent.host if parent else Unknown.ANYTHING]


def _submodules(place: Place, name: str) -> list[Meaning]:
    found = (place_of(module) for module in place.submodules.get(name, ()))
    # The module tree does not tell apart the modules that are in functions.
    own = (one for one in found if one is None or one.around in (None, place))
    return [one or Unknown.ANYTHING for one in own] or _UNKNOWN
