"""Finding a package's modules in the repository, where nothing need be built."""

from __future__ import annotations

import re
from collections.abc import Iterator

from vglint.index.index import Index
from vglint.languages.typescript.packages import Package
from vglint.languages.typescript.resolution.outcome import (
    UNKNOWN,
    Outcome,
    likely_meant,
    no_such_module,
)
from vglint.languages.typescript.resolution.probing import CODE_SUFFIX, probe, unique
from vglint.languages.typescript.resolution.subpaths import exported_subpaths, targets_of
from vglint.languages.typescript.resolution.tsconfig import configs_in
from vglint.languages.typescript.resolution.unseen import absent_unless_unseen
from vglint.model.paths import join

_OUTPUT = re.compile(r"(?:dist|build|lib|out|esm?|cjs)(?:/(?:esm?|cjs|mjs|types|src|dev|prod))*/")


def resolve_in_package(index: Index, package: Package, specifier: str, subpath: str) -> Outcome:
    if package.is_malformed:
        return UNKNOWN
    targets = targets_of(package, subpath)
    if targets is not None:
        if "typesVersions" in package.fields or subpath == ".":
            return resolve_targets(index, package, specifier, targets)._replace(absence=None)
        return resolve_targets(index, package, specifier, targets)
    # Older tools, and aliases, pay no heed to `exports`.
    if any(probe(index, join(package.folder, below, subpath)) for below in ("", "src")):
        return UNKNOWN
    meant = likely_meant(subpath, exported_subpaths(package))
    return no_such_module(specifier, meant and package.text("name") + meant[1:])


def resolve_targets(index: Index, package: Package, specifier: str, targets: list[str]) -> Outcome:
    places = [package.path(target) for target in targets]
    present = [probe(index, place) for place in places]
    sources = [next(filter(None, _sources(index, package, place)), ()) for place in places]
    if paths := unique(path for found in (*sources, *present) for path in found):
        seen = [at for at, *found in zip(places, present, sources, strict=True) if any(found)]
        # One set of declarations speaks for every build.
        is_whole = len(seen) == len(places) or any(at.endswith("ts") for at in seen)
        return Outcome(paths, is_built=any(sources), is_partial=not is_whole)
    is_built = "build" in package.table("scripts") and not exported_subpaths(package)
    if is_built or any(_OUTPUT.match(join("", target)) for target in targets):
        return UNKNOWN
    return absent_unless_unseen(index, specifier, places)


def _sources(index: Index, package: Package, output: str) -> Iterator[tuple[str, ...]]:
    """What a file may be built from, by the compiler's settings or by custom."""
    stem = CODE_SUFFIX.sub("", output)
    for config in configs_in(index, package.folder):
        for folder in (*config.places("outDir"), *config.places("declarationDir")):
            if stem.startswith(f"{folder}/"):
                for root in config.places("rootDir"):
                    yield probe(index, join(root, stem.removeprefix(f"{folder}/")))
    inside = stem.removeprefix(package.folder).lstrip("/")
    if built := _OUTPUT.match(inside):
        yield probe(index, join(package.folder, "src", inside[built.end() :]))
