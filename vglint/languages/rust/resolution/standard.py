"""The modules of the standard library, from the table that `scripts.rust_stdlib` writes."""

import re
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from vglint.languages.rust.resolution.absences import is_never_compiled, segment_span
from vglint.languages.rust.resolution.dependencies import crates_of
from vglint.languages.rust.resolution.may_exist import may_be_local
from vglint.languages.rust.resolution.places import Place
from vglint.languages.rust.resolution.resolver import Unknown, resolver_of
from vglint.languages.rust.resolution.use_trees import Use
from vglint.model.errors import nearest_name
from vglint.model.resolution import MissingName
from vglint.model.span import Span

TABLE = Path(__file__).parent.parent / "data" / "stdlib.json"
CRATES = ("std", "core", "alloc")
_WANTED = re.compile(r"""(?:rust-version|channel)\s*=\s*["'](?:1\.(\d+)|nightly|beta)""")


class Table(Struct):
    release: int
    modules: dict[str, str]
    """The names in each, with spaces between. One that varies by platform is left out."""


@cache
def table() -> Table:
    return msgspec.json.decode(TABLE.read_bytes(), type=Table)


@cache
def names_in(module: str) -> frozenset[str]:
    return frozenset(table().modules.get(module, "").split())


def path_of(name: str) -> str:
    """The shortest path to an item or a module of this name; empty if there is none."""
    return next(iter(paths_of(name)), "")


def paths_of(name: str) -> list[str]:
    homes = (one for one in table().modules if one.startswith("std") and name in names_in(one))
    return [f"{home}::{name}" for home in sorted(homes, key=lambda one: one.count("::"))]


def missing_name(
    place: Place, path: tuple[str, ...], use: Use | None, spans: list[Span]
) -> list[MissingName]:
    imports = [
        one for scope in place.visible for one in scope.uses.get(path[0], ()) if one is not use
    ]
    whole = (*imports[0].path, *path[1:]) if len(imports) == 1 else path
    whole = whole if whole[0] else whole[1:]
    if not whole or whole[0] not in CRATES or len(imports) > 1:
        return []
    for at, name in enumerate(whole[1:], 1):
        module = "::".join(whole[:at])
        if not (known := names_in(module)):
            break
        if name not in known:
            position = len(path) - (len(whole) - at)
            if position < 1 or name.startswith("_") or _may_differ(place, path[0], whole[0]):
                break
            near = nearest_name(name, known, 0.75)
            meant = path_of(name) or (f"{module}::{near}" if near else "")
            return [
                MissingName(name, segment_span(place, one, path, position), module, meant)
                for one in spans
            ]
    return []


def _may_differ(place: Place, head: str, crate: str) -> bool:
    """The project may have its own meaning for the crate's name, or a newer toolchain."""
    index, folder = place.file.index, place.file.folder
    scopes = [*place.visible, *filter(None, [place.root])]
    renamed = (use for one in scopes for use in one.uses.get(crate, ()) if use.path != (crate,))
    if any(renamed) or resolver_of(index).follow(place, (crate,)).meanings != [Unknown.ANYTHING]:
        return True
    if crate in crates_of(index, place.module.package) or is_never_compiled(place):
        return True
    names = ("Cargo.toml", "rust-toolchain.toml", "rust-toolchain")
    texts = (index.read(path) or "" for name in names for path in index.above(folder, name))
    wanted = (one for text in texts for one in _WANTED.findall(text))
    is_newer = any(not one or int(one) > table().release for one in wanted)
    return is_newer or (head != crate and may_be_local(place, head))
