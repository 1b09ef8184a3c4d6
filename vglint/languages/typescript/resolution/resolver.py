"""From a specifier in one of the project's files to found, absent or unknown."""

from __future__ import annotations

import re

from vglint.index.index import Index
from vglint.languages.platforms import is_supplied
from vglint.languages.typescript.json_files import table
from vglint.languages.typescript.packages import Package, nearest_package, packages_above
from vglint.languages.typescript.resolution import aliases
from vglint.languages.typescript.resolution.bundlers import aliased_places
from vglint.languages.typescript.resolution.installed import resolve_installed
from vglint.languages.typescript.resolution.outcome import (
    UNKNOWN,
    Outcome,
    likely_meant,
    no_such_module,
)
from vglint.languages.typescript.resolution.platforms import NODE_MODULES
from vglint.languages.typescript.resolution.probing import probe, unique
from vglint.languages.typescript.resolution.sources import resolve_in_package, resolve_targets
from vglint.languages.typescript.resolution.subpaths import (
    exported_subpaths,
    mapped,
    split_package,
    types_package,
)
from vglint.languages.typescript.resolution.tsconfig import Config, configs_for, configs_in
from vglint.languages.typescript.resolution.undeclared import is_obtainable, undeclared
from vglint.languages.typescript.resolution.unseen import absent_unless_unseen
from vglint.languages.typescript.resolution.workspaces import (
    deno_member,
    hoisted_member,
    linked_package,
    packages_named,
)
from vglint.model.memo import once
from vglint.model.paths import folders_up, join
from vglint.syntax.dialects import TYPESCRIPT

_QUERY = re.compile(r"(?<=[^/])[?#].*")


def is_relative(specifier: str) -> bool:
    return specifier.startswith(("./", "../")) or specifier in (".", "..")


def place_of(folder: str, specifier: str) -> str:
    """The path of a relative specifier, as `probe` takes it."""
    is_folder = specifier.rpartition("/")[2] in ("", ".", "..")
    return join(folder, specifier) + ("/" if is_folder else "")


@once
def resolve(index: Index, folder: str, specifier: str) -> Outcome:
    if "!" in specifier or "*" in specifier or specifier.startswith("/"):
        return UNKNOWN  # A loader, a glob, or a path from a server's root.
    if (plain := _QUERY.sub("", specifier)) != specifier:
        # A query makes another module of a file, with other names.
        outcome = resolve(index, folder, plain)
        return outcome if outcome.absence else UNKNOWN
    if is_relative(specifier):
        return _relative(index, folder, specifier)
    if specifier.startswith("node:") and specifier not in NODE_MODULES:
        outcome = no_such_module(specifier, likely_meant(specifier, NODE_MODULES))
    elif ":" in specifier:
        return UNKNOWN
    else:
        outcome = _bare(index, folder, specifier)
    return UNKNOWN if outcome.absence and aliases.is_declared(index, specifier) else outcome


def _relative(index: Index, folder: str, specifier: str) -> Outcome:
    places = [place_of(folder, specifier)]
    if found := probe(index, places[0]):
        return Outcome(found)
    if _is_swapped_for_browsers(index, folder, places[0]):
        return UNKNOWN
    for config in configs_for(index, folder):
        roots = config.places("rootDirs")
        for root in set(roots).intersection(folders_up(folder)):
            below = folder.removeprefix(root).lstrip("/")
            places += sorted(join(other, below, specifier) for other in roots)
        suffixes = config.option("moduleSuffixes")
        places += (f"{places[0]}{one}" for one in suffixes) if isinstance(suffixes, list) else ()
    found = unique(path for place in places for path in probe(index, place))
    return Outcome(found) if found else absent_unless_unseen(index, specifier, unique(places))


def _is_swapped_for_browsers(index: Index, folder: str, place: str) -> bool:
    package = nearest_package(index, folder)
    swapped = map(package.path, table(package.fields.get("browser"))) if package else ()
    return any(place in (path, path.removesuffix(".js")) for path in swapped)


def _bare(index: Index, folder: str, specifier: str) -> Outcome:
    if specifier in NODE_MODULES:
        return UNKNOWN
    configs = configs_for(index, folder)
    for config in configs:
        if found := _by_config(index, config, specifier):
            rivals = (path for other in configs for path in _by_config(index, other, specifier))
            is_foreign = _is_overridden(index, folder, config, specifier)
            # Node ignores `baseUrl`, so a file called `esbuild.js` may not hide that package.
            is_foreign |= not config.aliased(specifier)[0] and any(
                specifier in package.dependencies for package in packages_above(index, folder)
            )
            return UNKNOWN if is_foreign else Outcome(unique((*found, *rivals)))
    outcome = _by_manifest(index, folder, specifier)
    if outcome is None:
        return _unlisted(index, folder, specifier)
    if outcome == UNKNOWN and (places := _aliased_sources(index, configs, specifier)):
        outcome = absent_unless_unseen(index, specifier, places)
    return UNKNOWN if outcome.absence and _may_be_supplied(index, folder, specifier) else outcome


def _aliased_sources(index: Index, configs: list[Config], specifier: str) -> tuple[str, ...]:
    """Where `paths` puts a module of a sibling whose `exports` only say "whatever is built"."""
    name, subpath = split_package(specifier)
    matched = [config.aliased(specifier) for config in configs]
    places = unique(place for key, found in matched if key == f"{name}/*" for place in found)
    siblings = packages_named(index, name) if places and "." not in subpath[1:] else ()
    is_open_ended = any(
        "./*" in (exported := exported_subpaths(one)) and subpath not in exported
        for one in siblings
    )
    return places if is_open_ended else ()


@once
def _by_config(index: Index, config: Config, specifier: str) -> tuple[str, ...]:
    places = config.aliased(specifier)[1]
    places += (join(base, specifier) for base in config.places("baseUrl"))
    return next(filter(None, (probe(index, place) for place in places)), ())


def _is_overridden(index: Index, folder: str, config: Config, specifier: str) -> bool:
    """A package below the config may have a bundler that gives the alias another meaning."""
    package = nearest_package(index, folder)
    if package is None or len(package.folder) <= len(config.folder):
        return False
    first = specifier.partition("/")[0]
    return not split_package(specifier)[0] and aliases.is_redirected(index, folder, first)


def _by_manifest(index: Index, folder: str, specifier: str) -> Outcome | None:
    """None if no `package.json` accounts for the specifier."""
    packages = packages_above(index, folder)
    if specifier.startswith("#"):
        return _subpath_import(index, packages[0], specifier) if packages else None
    if specifier.partition("/")[0] == "$lib" and packages:
        return _svelte_library(index, packages[0], specifier)
    name, subpath = split_package(specifier)
    if not name:
        return None
    for package in packages:
        if name in package.dependencies:
            if linked := linked_package(index, package, name):
                return resolve_in_package(index, linked, specifier, subpath)
            return resolve_installed(index.environment, folder, specifier)
        if name == package.text("name"):
            outcome = resolve_in_package(index, package, specifier, subpath)
            # Without `exports`, only some tool of the project's can give the name a meaning.
            return outcome if "exports" in package.fields else outcome._replace(absence=None)
    if member := hoisted_member(index, folder, name):
        return resolve_in_package(index, member, specifier, subpath)
    if any(types_package(name) in one.dependencies or one.is_malformed for one in packages):
        return UNKNOWN
    return None


def _svelte_library(index: Index, package: Package, specifier: str) -> Outcome | None:
    """SvelteKit's own alias, which it writes to a config that is not committed."""
    library = package.path("src/lib")
    if "@sveltejs/kit" not in package.dependencies or not index.is_folder(library):
        return None
    place = library + specifier.removeprefix("$lib")
    found = probe(index, place)
    return Outcome(found) if found else absent_unless_unseen(index, specifier, [place])


def _subpath_import(index: Index, package: Package, specifier: str) -> Outcome | None:
    imports = table(package.fields.get("imports"))
    if not imports:
        return None
    if (targets := mapped(imports, specifier)) is None:
        return no_such_module(specifier, likely_meant(specifier, imports))
    own = [target for target in targets if is_relative(target)]
    outcome = resolve_targets(index, package, specifier, own) if own else UNKNOWN
    return outcome if own == targets else outcome._replace(absence=None, is_partial=True)


def _unlisted(index: Index, folder: str, specifier: str) -> Outcome:
    """For a specifier that leads to no file and to no declared package."""
    name = split_package(specifier)[0]
    configs = configs_for(index, folder)
    if member := deno_member(index, name):
        return resolve_in_package(index, member, specifier, split_package(specifier)[1])
    is_aliased = any(config.aliased(specifier)[0] not in ("", "*") for config in configs)
    if not is_aliased and (places := aliased_places(index, folder, specifier)):
        found = unique(path for place in places for path in probe(index, place))
        return Outcome(found) if found else absent_unless_unseen(index, specifier, places)
    if _may_be_supplied(index, folder, specifier):
        return UNKNOWN
    matched = [(config, *config.aliased(specifier)) for config in configs]
    places = [place for _, key, found in matched if key != "*" for place in found]
    if places and not (name and is_obtainable(index, folder, name)):
        if any(_is_overridden(index, folder, config, specifier) for config in configs):
            return UNKNOWN
        return absent_unless_unseen(index, specifier, unique(places))
    if not name or aliases.may_be_alias(index, folder, specifier):
        return UNKNOWN
    if not is_obtainable(index, folder, name):
        bases = [base for config in configs for base in config.places("baseUrl")]
        outcome = absent_unless_unseen(index, specifier, [join(base, specifier) for base in bases])
        if not outcome.absence or any(index.is_folder(join(base, name)) for base in bases):
            return outcome
        if name in NODE_MODULES:
            return no_such_module(specifier, likely_meant(specifier, NODE_MODULES))
    is_managed = packages_above(index, folder)
    return Outcome(absence=undeclared(index, folder, name)) if is_managed else UNKNOWN


def _may_be_supplied(index: Index, folder: str, specifier: str) -> bool:
    """By a framework, by a tool's settings, or by a config that is unread or further up."""
    nearest = configs_for(index, folder)
    declared = {name for one in packages_above(index, folder) for name in one.dependencies}
    outer = (one for up in folders_up(folder) for one in configs_in(index, up))
    return (
        any(config.is_unknown for config in nearest)
        or is_supplied(index, folder, TYPESCRIPT, declared, specifier)
        or aliases.is_redirected(index, folder, specifier)
        or any(
            config.covers(folder) and _by_config(index, config, specifier)
            for config in outer
            if not any(one.aliased(specifier)[0] for one in nearest)
        )
    )
