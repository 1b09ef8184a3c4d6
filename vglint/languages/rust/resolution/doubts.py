"""Whether a name that is written nowhere may exist all the same."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from vglint.languages.rust.cargo import Package
from vglint.languages.rust.module_tree import module_tree
from vglint.languages.rust.resolution.dependencies import crates_of
from vglint.languages.rust.resolution.expansions import Expansion, expansions
from vglint.languages.rust.resolution.known import PLAIN_MACROS, PRELUDE_ENUMS, STANDARD_CRATES
from vglint.languages.rust.resolution.places import (
    Place,
    bodies_of,
    library_root,
    macro_files,
    place_of,
    places_in,
)
from vglint.languages.rust.resolution.resolver import Meaning, Named, resolver_of
from vglint.languages.rust.resolution.scopes import file_scopes
from vglint.languages.rust.resolution.use_trees import Use
from vglint.model.memo import once
from vglint.model.outline import Kind

if TYPE_CHECKING:
    from vglint.index.file import SourceFile
    from vglint.index.index import Index

_VARIANT = re.compile(r"[A-Z].*[a-z].*")
# What packages add to the name of their library: `rust-ini`, `cairo-rs`, `md-5`.
_ORNAMENTS = re.compile(r"^(?:rust|lib)|(?:rs|rust|lib|sys|ng|fork|\d+)$")


def may_have(viewer: Place, owner: Meaning, name: str, *, is_import: bool) -> bool:
    """Whether a module or an enum may have a member that is not written in it."""
    if isinstance(owner, Named):
        return _is_rewritten(owner.place, owner.name) or (
            not is_import and _may_be_associated(viewer, owner, name)
        )
    return not isinstance(owner, Place) or _may_bind(viewer, owner, name, as_head=False)


def may_start_path(place: Place, name: str, use: Use | None) -> bool:
    """Whether the first word of a path may mean something, though nothing is seen to bind it."""
    package = place.module.package
    # The compiler's own crates are in no manifest.
    if not package.name or (name.startswith("rustc_") and _uses_compiler(place)):
        return True
    if _may_name_dependency(place, package, name):
        return True
    if use and use.is_extern_crate:
        return name.startswith("rustc_")
    if name in PRELUDE_ENUMS or (use is None and not name.islower()):
        return True
    # Macros and the prelude are in scope with no import, so `pub use vec as list` is legal.
    is_lone = use is not None and len(use.path) == 1
    if is_lone and use and (use.visibility or name in PLAIN_MACROS or _macro_sources(place, name)):
        return True
    scopes = place.visible + ([place.root] if place.root and package.edition < "2018" else [])
    return may_be_local(place, name) or any(
        _may_bind(place, scope, name, as_head=True) for scope in scopes
    )


def may_be_local(place: Place, name: str) -> bool:
    """Whether a type parameter, or a macro that is called in a function, may bind a name."""
    read = place.file.known(expansions)
    if read is None:
        return True
    return any(
        one is not None and (name in one.words or one.has_unread_glob)
        for one in _with_called(place, read.in_functions)
    )


def may_be_shadowed(place: Place, name: str) -> bool:
    """Whether a dependency's name may mean something else here."""
    resolver = resolver_of(place.file.index)
    return may_be_local(place, name) or any(
        resolver.member(place, scope, name, True) or _may_bind(place, scope, name, as_head=True)
        for scope in place.visible
    )


def _may_bind(viewer: Place, owner: Place, name: str, *, as_head: bool) -> bool:
    sources = {owner: None}
    for _, use, source in resolver_of(owner.file.index).globs(viewer, owner):
        if isinstance(source, Place):
            sources[source] = None
        elif isinstance(source, Named) and source.item.variants:
            if _is_rewritten(source.place, source.name):
                return True
        elif name[0].isupper() or not _holds_only_types(use.path):
            return True
    return any(_exports_macro(one, name) or _may_be_made(one, name, as_head) for one in sources)


def _holds_only_types(path: tuple[str, ...]) -> bool:
    """Of a glob's source: an enum, or one of the standard library's preludes."""
    return path[-1][:1].isupper() or (path[0] in STANDARD_CRATES and path[-1] == "prelude")


def _exports_macro(place: Place, name: str) -> bool:
    """`#[macro_export]` puts a macro in the crate's root, wherever it is written."""
    if place.is_block:
        return False
    files = macro_files(place.file.index, place.module.package, place.module.target)
    definers = files.get(name, []) + (files.get("$", []) if name.islower() else [])
    is_root = place.module.parent is None
    return any(
        file.fact(file_scopes).exports_macros and (is_root or file is place.file)
        for file in definers
    )


def _may_be_made(place: Place, name: str, as_head: bool) -> bool:
    own = _expansion(place)
    if own is None or _is_in_rewritten_module(place):
        return True
    plain = _squashed(name)
    for one in _with_called(place, own):
        if one is None or one.has_unread_glob or name in one.words:
            return True
        # Derives make types, and modules that are named after the item: nothing like a crate.
        if one.has_unknown_derive and not (as_head and name.islower()):
            return True
        if any(stem and _squashed(stem) in plain for stem in one.stems):
            return True
    return False


def _expansion(place: Place) -> Expansion | None:
    read = place.file.known(expansions)
    return read.by_scope[place.position] if read else None


def _with_called(place: Place, first: Expansion) -> Iterator[Expansion | None]:
    """An expansion and those of the macros that it calls; None for a macro that is not known."""
    queue, seen = [first], set[str]()
    for expansion in queue:
        yield expansion
        for name in sorted(expansion.calls - seen):
            seen.add(name)
            files = _macro_sources(place, name)
            if not files and name not in PLAIN_MACROS:
                yield None
            for file in files:
                read = file.known(expansions)
                if read and name in read.by_macro:
                    queue.append(read.by_macro[name])
                else:
                    yield None


def _macro_sources(place: Place, name: str) -> list[SourceFile]:
    """The files that define a macro: in this crate, or else in the project's that it can name."""
    index, package = place.file.index, place.module.package
    if files := macro_files(index, package, place.module.target).get(name):
        return files
    crates = [crate for listed in crates_of(index, package).values() for crate in listed]
    packages = dict.fromkeys([package, *(crate.package for crate in crates if crate.package)])
    return [
        file
        for one in packages
        if (root := library_root(index, one))
        for file in macro_files(index, one, root.module.target).get(name, ())
    ]


def _is_rewritten(place: Place, name: str) -> bool:
    expansion = _expansion(place)
    has_error = place.file.fact(file_scopes).has_error
    return expansion is None or has_error or name in expansion.rewritten


def _is_in_rewritten_module(place: Place) -> bool:
    """Whether an attribute macro, or a macro's arguments, hold the text of the module."""
    for module in place.lineage:
        if not module.is_inline or not module.parent:
            return False
        parent = place_of(module.parent)
        around = _expansion(parent) if parent else None
        if parent is None or around is None or module.name in around.rewritten:
            return True
        if module.name in around.words and None in _with_called(parent, around):
            return True
    return False


def _may_be_associated(viewer: Place, enum: Named, name: str) -> bool:
    """In code, `Enum::name` may be a function or a constant of any impl or trait."""
    if not _VARIANT.fullmatch(name):
        return True
    return any(
        one.name == name and one.parent and one.kind in (Kind.CONSTANT, Kind.METHOD)
        for file in {body.file for place in (viewer, enum.place) for body in bodies_of(place)}
        for one in file.definitions
    )


def _uses_compiler(place: Place) -> bool:
    root = place.root
    return root is None or any(
        use.is_extern_crate and use.path[-1].startswith("rustc_") for use in root.scope.uses
    )


def _may_name_dependency(place: Place, package: Package, name: str) -> bool:
    """Whether a name may be that of the library in a package that is called something else."""
    index = place.file.index
    return any(
        (_resembles(name, declared) or not crate.is_from_registry)
        and declared not in _first_words(index, package)
        for declared, crates in crates_of(index, package).items()
        for crate in crates
        if not crate.is_name_sure and declared != name
    )


def _resembles(library: str, package: str) -> bool:
    """`webpki` resembles `rustls_webpki`, but `serde` does not resemble `serde_json`."""
    bare = _ORNAMENTS.sub("", _squashed(library))
    spellings = (_squashed(package), _ORNAMENTS.sub("", _squashed(package)))
    return bool(bare) and any(one.endswith((bare, _squashed(library))) for one in spellings)


def _squashed(name: str) -> str:
    return name.replace("_", "").lower()


@once
def _first_words(index: Index, package: Package) -> set[str]:
    """All that start a path in a package. A dependency among them is known by its own name."""
    words = set()
    for target in package.targets:
        for body in module_tree(index, package, target):
            for place in places_in(body):
                paths = [use.path for use in place.scope.uses]
                paths += (tuple(path.split("::")) for path in place.scope.paths)
                words |= {next(filter(None, path), "") for path in paths}
    return words
