"""What a path that leads nowhere was probably meant to be."""

from __future__ import annotations

from collections.abc import Iterator

from vglint.languages.rust.cargo import TargetKind
from vglint.languages.rust.resolution.dependencies import crates_of
from vglint.languages.rust.resolution.known import STANDARD_CRATES
from vglint.languages.rust.resolution.places import Place, library_root, places_of_crate
from vglint.languages.rust.resolution.resolver import Meaning, Named, Unknown, resolver_of
from vglint.languages.rust.resolution.use_trees import GLOB, Visibility
from vglint.model.errors import nearest_name
from vglint.model.paths import join

_CRATE_CUTOFF = 0.8


def member_meant(viewer: Place, owner: Meaning, written: str, name: str) -> str:
    """The same name in another module, or else a like name in this one."""
    if isinstance(owner, Place) and (moved := elsewhere(viewer, owner, name)):
        return moved
    nearest = nearest_name(name, set(members_of(viewer, owner)) - {name})
    return f"{written}::{nearest}" if nearest else ""


def head_meant(place: Place, name: str) -> str:
    """A module that is not in scope, or else a like name that is."""
    moved = elsewhere(place, place, name)
    if moved and Unknown.ANYTHING not in _meanings(place, moved):
        return moved
    names = {*crates_of(place.file.index, place.module.package), *STANDARD_CRATES}
    names.update(member for scope in place.visible for member in members_of(place, scope))
    return nearest_name(name, names - {name}, _CRATE_CUTOFF) or ""


def advice_on(viewer: Place, owner: Meaning, name: str) -> str:
    """For a name that is there, but private or undeclared."""
    if not isinstance(owner, Place):
        return ""
    if name in owner.scope.items:
        if any(item.visibility < viewer.access_to(owner) for item in owner.scope.items[name]):
            return f"`{name}` is private to {owner.file.path}: make it `pub`, or do without it"
        return ""
    folder, index = owner.module.folder, owner.file.index
    for path in (join(folder, f"{name}.rs"), join(folder, name, "mod.rs")):
        if index.is_file(path):
            keyword = "pub mod" if viewer.access_to(owner) else "mod"
            return f"{path} is in no module: add `{keyword} {name};` to {owner.file.path}"
    return ""


def _meanings(viewer: Place, path: str) -> list[Meaning]:
    return resolver_of(viewer.file.index).follow(viewer, tuple(path.split("::"))).meanings


def members_of(viewer: Place, owner: Meaning) -> Iterator[str]:
    sources = [owner]
    if isinstance(owner, Place):
        sources += (source for _, _, source in resolver_of(owner.file.index).globs(viewer, owner))
    for source in sources:
        if isinstance(source, Named):
            yield from source.item.variants
        elif isinstance(source, Place):
            access = viewer.access_to(source)
            yield from (name for name in source.scope.items if _offers(source, name, access))
            uses = (use for use in source.scope.uses if use.visibility >= access)
            yield from (use.name for use in uses if use.name != GLOB)


def _offers(place: Place, name: str, access: Visibility) -> bool:
    return any(item.visibility >= access for item in place.scope.items.get(name, ()))


def elsewhere(viewer: Place, owner: Place, name: str) -> str:
    """The shortest path that the viewer can write to an item of this name near the owner."""
    return next(iter(paths_elsewhere(viewer, owner, name)), "")


def paths_elsewhere(viewer: Place, owner: Place, name: str) -> list[str]:
    """The shortest first."""
    crates = [owner]
    # A program often says `crate::` for what is in its package's library.
    if owner.module.target.kind not in (TargetKind.LIB, TargetKind.BUILD):
        crates += filter(None, [library_root(owner.file.index, owner.module.package)])
    resolver = resolver_of(viewer.file.index)
    paths = [
        (*_path_to(viewer, place), name)
        for crate in crates
        for place in places_of_crate(crate)
        if not place.is_block and (name in place.scope.items or _reexports(place, name))
    ]
    usable = (path for path in paths if resolver.follow(viewer, path).length == len(path))
    return sorted(dict.fromkeys(map("::".join, usable)), key=lambda path: path.count("::"))


def _reexports(place: Place, name: str) -> bool:
    return any(use.visibility for use in place.uses.get(name, ()))


def _path_to(viewer: Place, place: Place) -> tuple[str, ...]:
    *inner, root = place.lineage
    first = "crate" if root is viewer.lineage[-1] else root.target.name
    return first, *(module.name for module in reversed(inner))
