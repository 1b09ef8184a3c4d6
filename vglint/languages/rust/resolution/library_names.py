"""Libraries that are not named after their package, where its manifest is not at hand."""

from __future__ import annotations

import re

from vglint.index.index import Index
from vglint.languages.rust.cargo import Package
from vglint.languages.rust.module_tree import module_tree
from vglint.languages.rust.resolution.dependencies import NameSource, crates_of, locked_crates
from vglint.languages.rust.resolution.places import places_in
from vglint.model.memo import once

# What packages add to the name of their library: `rust-ini`, `cairo-rs`, `md-5`.
_ORNAMENTS = re.compile(r"^(?:rust|lib)|(?:rs|rust|lib|sys|ng|fork|\d+)$")


def may_name_dependency(index: Index, package: Package, name: str) -> bool:
    """Whether a name may be that of a dependency which the code never calls by its own."""
    locked = locked_crates(index, package)
    return any(
        _may_be_called(declared, crate.name_source, name, locked)
        and declared not in _first_words(index, package)
        for declared, crates in crates_of(index, package).items()
        for crate in crates
        if declared != name
    )


def squashed(name: str) -> str:
    return name.replace("_", "").lower()


def _may_be_called(declared: str, source: NameSource, name: str, locked: set[str]) -> bool:
    if source in (NameSource.MANIFEST, NameSource.UNREAD):
        return source is NameSource.UNREAD
    if source is NameSource.GIT and set(name.split("_")) & set(declared.split("_")):
        return True
    # Only a lock file tells `lmdb`, which is in `lmdb-rkv`, from `serde` beside `serde_json`.
    if locked and name not in locked and declared.startswith(f"{name}_"):
        return True
    endings = tuple(filter(None, _spellings(name)))
    return any(one.endswith(endings) for one in _spellings(declared))


def _spellings(name: str) -> tuple[str, str]:
    return squashed(name), _ORNAMENTS.sub("", squashed(name))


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
