"""Packages in `node_modules`."""

from __future__ import annotations

from vglint.index.environment import Environment
from vglint.languages.typescript.packages import Package, package_at
from vglint.languages.typescript.resolution.outcome import (
    UNKNOWN,
    Outcome,
    likely_meant,
    no_such_module,
)
from vglint.languages.typescript.resolution.probing import DECLARATIONS, probe, unique
from vglint.languages.typescript.resolution.subpaths import (
    exported_subpaths,
    split_package,
    targets_of,
    types_package,
)
from vglint.model.memo import once
from vglint.model.paths import folders_up, join

_INSTALL_SCRIPTS = ("preinstall", "install", "postinstall")


def installed_package(environment: Environment, folder: str, name: str) -> Package | None:
    for store in _stores(environment, folder) if name else ():
        if package := _package_in(environment, store, name):
            return package
    return None


@once
def resolve_installed(environment: Environment, folder: str, specifier: str) -> Outcome:
    """The package's declarations, or those in `@types`, and then its code."""
    name, subpath = split_package(specifier)
    if (package := installed_package(environment, folder, name)) is None:
        return UNKNOWN
    paths = _entry_files(environment, package, subpath)
    types = installed_package(environment, folder, types_package(name))
    if types and not any(path.endswith(DECLARATIONS) for path in paths):
        paths += _entry_files(environment, types, subpath)
    # Which declarations apply depends on the compiler's version.
    is_versioned = "typesVersions" in package.fields and not exported_subpaths(package)
    if paths:
        ordered = sorted(paths, key=lambda path: not path.endswith(DECLARATIONS))
        return Outcome(tuple(ordered), is_installed=True, is_partial=is_versioned)
    if subpath == "." or is_versioned or _may_have(environment, package, subpath):
        return UNKNOWN
    meant = likely_meant(subpath, exported_subpaths(package))
    return no_such_module(specifier, meant and name + meant[1:])


@once
def _stores(environment: Environment, folder: str) -> list[str]:
    stores = (join(up, "node_modules") for up in folders_up(folder))
    return list(filter(environment.is_folder, stores))


@once
def _package_in(environment: Environment, store: str, name: str) -> Package | None:
    path = f"{store}/{name}/package.json"
    if not environment.is_file(path):
        return None
    real = environment.real_path(path)
    # A link to the project's own code would show the working tree, whatever the snapshot.
    return package_at(environment, real) if "node_modules/" in real else Package("", {}, True)


def _entry_files(environment: Environment, package: Package, subpath: str) -> tuple[str, ...]:
    targets = [] if package.is_malformed else targets_of(package, subpath) or []
    if subpath == "." and targets and not exported_subpaths(package):
        targets = [*targets, "index.d.ts"]
    return unique(path for target in targets for path in probe(environment, package.path(target)))


def _may_have(environment: Environment, package: Package, subpath: str) -> bool:
    """Older tools pay no heed to `exports`, and an install script can make any file."""
    folder, _, name = package.path(subpath).rpartition("/")
    return (
        package.is_malformed
        or bool(package.table("browser"))
        or any(script in package.table("scripts") for script in _INSTALL_SCRIPTS)
        or any(key.endswith("/") and subpath.startswith(key) for key in exported_subpaths(package))
        or any(f"{child}.".startswith(f"{name}.") for child in environment.children(folder))
    )
