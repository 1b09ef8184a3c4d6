"""Whether a name that is written nowhere may exist all the same."""

from __future__ import annotations

import re
from collections.abc import Iterator

from vglint.index.index import SourceFile
from vglint.languages.rust.resolution.dependencies import crates_of, library_of
from vglint.languages.rust.resolution.expansions import Expansion, expansions
from vglint.languages.rust.resolution.known import (
    AFFIXES,
    MODULES_IN_GLOB,
    PLAIN_MACROS,
    PRELUDE_ENUMS,
    SYSROOT_CRATES,
)
from vglint.languages.rust.resolution.library_names import may_name_dependency, squashed
from vglint.languages.rust.resolution.places import (
    Place,
    aliases,
    bodies_of,
    macro_files,
    place_of,
)
from vglint.languages.rust.resolution.resolver import Meaning, Named, Unknown, resolver_of
from vglint.languages.rust.resolution.scopes import file_scopes
from vglint.languages.rust.resolution.use_trees import GLOB, Use
from vglint.model.outline import Kind

_VARIANT = re.compile(r"[A-Z].*[a-z].*")


def may_have(viewer: Place, owner: Meaning, name: str, use: Use | None) -> bool:
    """Whether a module or an enum may have a member that is not written in it."""
    if isinstance(owner, Named):
        is_associated = use is None and _may_be_associated(viewer, owner, name)
        return is_associated or _is_rewritten(owner.place, owner.name)
    return not isinstance(owner, Place) or _may_bind(viewer, owner, name, use, as_head=False)


def may_start_path(place: Place, name: str, use: Use | None) -> bool:
    """Whether the first word of a path may mean something, though nothing is seen to bind it."""
    package = place.module.package
    if name in PRELUDE_ENUMS or (use is None and not name.islower()):
        return True
    # The compiler's own crates are in no manifest.
    if not package.name or (name.startswith("rustc_") and _uses_compiler(place)):
        return True
    if may_name_dependency(place.file.index, package, name):
        return True
    if use and use.is_extern_crate:
        return SYSROOT_CRATES.fullmatch(name) is not None
    # Macros and the prelude are in scope with no import, so `pub use vec as list` is legal.
    is_lone = use is not None and use.name != GLOB and len(use.path) == 1
    if is_lone and use and (use.visibility or name in PLAIN_MACROS or _macro_sources(place, name)):
        return True
    scopes = place.visible + ([place.root] if place.root and package.edition < "2018" else [])
    may_be_in_function = use is None or place.is_block
    return (may_be_in_function and may_be_local(place, name)) or any(
        _may_bind(place, scope, name, use, as_head=True) for scope in scopes
    )


def may_be_named(place: Place, name: str) -> bool:
    """Whether a lone name in code may mean something, though nothing is seen to bind it."""
    if not place.module.package.name or may_be_local(place, name):
        return True
    resolver, is_variable = resolver_of(place.file.index), name.islower()
    for scope in place.visible:
        for _, use, source in resolver.globs(place, scope):
            # The variants of an enum are not in lower case.
            if source is Unknown.ANYTHING and not (is_variable and use.path[-1][:1].isupper()):
                return True
    return any(_may_bind(place, scope, name, None, as_head=is_variable) for scope in place.visible)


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
        resolver.member(place, scope, name, True)
        or _may_bind(place, scope, name, None, as_head=True)
        for scope in place.visible
    )


def _may_bind(viewer: Place, owner: Place, name: str, judged: Use | None, *, as_head: bool) -> bool:
    sources = {owner: None}
    for importer, use, source in resolver_of(owner.file.index).globs(viewer, owner):
        # Broken globs must not excuse themselves, or each other.
        if judged and judged.name == GLOB and (use is judged or _leads_nowhere(importer, use)):
            continue
        if isinstance(source, Place):
            sources[source] = None
        elif isinstance(source, Named) and source.item.variants:
            if _is_rewritten(source.place, source.name):
                return True
        elif not as_head or _may_offer(use.path, name):
            return True
    parts = (part for source in sources for part in source.parts)
    return any(_exports_macro(one, name) or _may_be_made(one, name, as_head) for one in parts)


def _leads_nowhere(place: Place, use: Use) -> bool:
    head, index = use.path[0], place.file.index
    return not (
        resolver_of(index).follow_use(place, use).meanings
        or may_name_dependency(index, place.module.package, head)
        or any(_may_be_made(scope, head, True) for scope in place.visible)
    )


def _may_offer(path: tuple[str, ...], name: str) -> bool:
    """Whether a glob from outside the project may bring in a name that can start a path."""
    if name[0].isupper():
        return True
    modules = MODULES_IN_GLOB.get("::".join(path))
    return name in modules.split() if modules is not None else not path[-1][:1].isupper()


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
    if own is None or not all(map(place_of, place.included)) or _is_in_rewritten_module(place):
        return True
    plain = squashed(name)
    for one in _with_called(place, own):
        if one is None or one.has_unread_glob or name in one.words:
            return True
        # Derives make types, and modules that are named after the item: nothing like a crate.
        if one.has_unknown_derive and not (as_head and name.islower()):
            return True
        stems = (squashed(stem) for stem in one.stems if stem)
        affixes = [plain.replace(stem, "", 1) for stem in stems if stem in plain]
        if affixes and (one.has_unknown_derive or any(map(AFFIXES.search, affixes))):
            return True
    return False


def _expansion(place: Place) -> Expansion | None:
    read = place.file.known(expansions)
    return read.by_scope[place.position] if read else None


def _with_called(place: Place, first: Expansion) -> Iterator[Expansion | None]:
    """An expansion and those of the macros that it calls; None for a macro that is not known."""
    queue = [first]
    is_all_included = first.calls.count("include") == len(place.included) > 0
    seen = {"include"} if is_all_included else set[str]()
    for expansion in queue:
        yield expansion
        for name in sorted(set(expansion.calls) - seen):
            seen.add(name)
            # `$callback!()` calls a macro that was passed in.
            meant = sorted(first.words) if name.startswith("$") else [name]
            sources = [source for one in meant for source in _macro_sources(place, one)]
            if not sources and name not in PLAIN_MACROS:
                yield None
            for file, defined in sources:
                read = file.known(expansions)
                if read and defined in read.by_macro:
                    queue.append(read.by_macro[defined])
                else:
                    yield None


def _macro_sources(place: Place, name: str) -> list[tuple[SourceFile, str]]:
    """Where a macro is defined, and as what: in this crate, or in the project's that it uses."""
    index, package = place.file.index, place.module.package
    if files := macro_files(index, package, place.module.target).get(name):
        return [(file, name) for file in files]
    declared = (crate.package for listed in crates_of(index, package).values() for crate in listed)
    libraries = [(one, library_of(one)) for one in (package, *declared) if one]
    crates = {(package, place.module.target), *((one, lib) for one, lib in libraries if lib)}
    names = {name, *(aliases(index, *crate).get(name, name) for crate in crates)}
    return [
        (file, one)
        for crate in crates
        for one in names
        for file in macro_files(index, *crate).get(one, ())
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
