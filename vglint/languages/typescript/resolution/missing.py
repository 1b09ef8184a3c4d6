"""The names that a file takes from, or mocks in, modules that lack them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from vglint.index.index import SourceFile
from vglint.languages.typescript.packages import packages_above
from vglint.languages.typescript.resolution.aliases import is_augmented, is_redirected
from vglint.languages.typescript.resolution.imported_names import ImportedName, imported_names
from vglint.languages.typescript.resolution.installed import installed_package
from vglint.languages.typescript.resolution.mocks import Mock, mocks
from vglint.languages.typescript.resolution.names import OF_OBJECTS, Names, names_of
from vglint.languages.typescript.resolution.outcome import likely_meant
from vglint.languages.typescript.resolution.platforms import NODE_MODULES
from vglint.languages.typescript.resolution.probing import probe
from vglint.languages.typescript.resolution.requests import requests
from vglint.languages.typescript.resolution.resolver import is_relative, resolve
from vglint.languages.typescript.resolution.subpaths import split_package, types_package
from vglint.languages.typescript.resolution.tsconfig import configs_for
from vglint.languages.typescript.resolution.workspaces import all_packages
from vglint.languages.typescript.types.platform import module_names
from vglint.model.paths import join
from vglint.model.resolution import MissingName, Reason

# Tests add such keys to a mock, to steer it.
_CONTROL_PREFIXES = ("_", "mock")
_BUNDLED_BY_NEXT = ("react", "react-dom")


def missing_names(file: SourceFile) -> Iterator[MissingName]:
    yield from _missing_from_node(file)
    suspects = {
        (request.specifier, name): names
        for request in file.fact(requests)
        if request.names and (names := _names(file, request.specifier))
        for name in request.names
        if names.lacks(name)
    }
    for imported in file.fact(imported_names) if suspects else ():
        names = suspects.get((imported.specifier, imported.name))
        if names and not _may_come_from_elsewhere(file, imported, names):
            yield _describe(file, imported, names)


def _missing_from_node(file: SourceFile) -> Iterator[MissingName]:
    suspects = {
        (request.specifier, name)
        for request in file.fact(requests)
        if request.specifier in NODE_MODULES and (known := module_names(request.specifier))
        for name in request.names
        if name not in known and name not in OF_OBJECTS and name != "default"
    }
    for one in file.fact(imported_names) if suspects else ():
        if (one.specifier, one.name) in suspects and not _may_be_in_node(file, one):
            meant = likely_meant(one.name, module_names(one.specifier))
            meant = meant and ".".join(filter(None, (one.namespace, meant)))
            yield MissingName(one.name, one.span, one.specifier, meant)


def _may_be_in_node(file: SourceFile, imported: ImportedName) -> bool:
    """A package, a mock or an alias may stand in for the module, or Node may be newer."""
    index, specifier = file.index, imported.specifier.removeprefix("node:")
    types = installed_package(index.environment, file.folder, "@types/node")
    declared = types and index.environment.read(types.path(f"{specifier}.d.ts"))
    return (
        bool(declared and re.search(rf"\n\s+(?:\w+ )+{re.escape(imported.name)}\b", declared))
        or any(imported.specifier in one.dependencies for one in packages_above(index, file.folder))
        or any(mock.specifier.removeprefix("node:") == specifier for mock in file.fact(mocks))
        or is_augmented(index, imported.specifier, imported.name)
        or is_redirected(index, file.folder, imported.specifier)
        or any(one.aliased(specifier)[0] == specifier for one in configs_for(index, file.folder))
        or any(
            probe(index, join(base, specifier))
            for one in configs_for(index, file.folder)
            for base in one.places("baseUrl")
        )
    )


def missing_mocks(file: SourceFile) -> Iterator[MissingName]:
    for mock in file.fact(mocks):
        if mock.is_virtual:
            continue
        absence = resolve(file.index, file.folder, mock.specifier).absence
        if absence and not mock.is_spy and absence.reason is not Reason.TRANSITIVE:
            yield MissingName(mock.specifier, mock.span, absence.manifest, absence.suggestion)
        elif mock.names and (names := _names(file, mock.specifier)):
            yield from _drifted(file, mock, names)


def _names(file: SourceFile, specifier: str) -> Names | None:
    outcome = resolve(file.index, file.folder, specifier)
    if not outcome.paths:
        return None
    return names_of(file.index, outcome, file.dialect != "js")


def _drifted(file: SourceFile, mock: Mock, names: Names) -> Iterator[MissingName]:
    if mock.may_be_default and any("default" in offer.values for _, offer in names.entries):
        return
    for name, span in mock.names:
        is_excused = _is_mocked(file, mock.specifier, name) if mock.is_spy else _is_control(name)
        if not is_excused and names.lacks(name) and not _may_gain(file, mock.specifier, name):
            yield MissingName(name, span, mock.specifier, likely_meant(name, names.known))


def _is_control(name: str) -> bool:
    return name.startswith(_CONTROL_PREFIXES)


def _is_mocked(file: SourceFile, specifier: str, name: str) -> bool:
    factories = (m for m in file.fact(mocks) if m.specifier == specifier and not m.is_spy)
    return any(name in dict(mock.names) for mock in factories)


def _may_gain(file: SourceFile, specifier: str, name: str) -> bool:
    """Whether a declaration adds the name, or a tool replaces the installed module."""
    index, folder = file.index, file.folder
    if is_augmented(index, specifier, name):
        return True
    types = types_package(split_package(specifier)[0])
    is_declared = any(types in package.dependencies for package in packages_above(index, folder))
    if is_declared and not installed_package(index.environment, folder, types):
        return True
    uses_next = any("next" in package.dependencies for package in packages_above(index, folder))
    if uses_next and file.dialect == "js" and specifier in _BUNDLED_BY_NEXT:
        return True
    return resolve(index, folder, specifier).is_installed and is_redirected(
        index, folder, specifier
    )


def _may_come_from_elsewhere(file: SourceFile, imported: ImportedName, names: Names) -> bool:
    if _may_gain(file, imported.specifier, imported.name) or _is_mocked(
        file, imported.specifier, imported.name
    ):
        return True
    if any(mock.specifier == imported.specifier for mock in file.fact(mocks)):
        by_hand = [join(module.folder, "__mocks__") for module, _ in names.entries]
        by_hand += [] if is_relative(imported.specifier) else ["__mocks__"]
        if _is_control(imported.name) or any(map(file.index.is_folder, by_hand)):
            return True
    # VitePress runs a data loader, and hands its importers the result.
    if imported.name == "data" and any(".data." in module.name for module, _ in names.entries):
        return any("vitepress" in one.dependencies for one in all_packages(file.index))
    if not imported.is_required:
        return False
    # `require` gets other declarations than the ones that were read.
    paths = resolve(file.index, file.folder, imported.specifier).paths
    if any(path.endswith(".d.cts") for path in paths):
        return True
    # Some builds make a lone default export the whole of `module.exports`. Node does so on request.
    return any(
        (offer.values == {"default"} and not offer.is_common_js) or "module.exports" in offer.values
        for _, offer in names.entries
    )


def _describe(file: SourceFile, imported: ImportedName, names: Names) -> MissingName:
    name = imported.local or imported.name
    is_named_export = not names.lacks(name) and name in names.known
    meant = name if is_named_export else likely_meant(name, names.known - {"default"})
    if imported.namespace:
        meant = meant and f"{imported.namespace}.{meant}"
    elif imported.local:
        meant = meant and f"import {{ {meant} }}"
    return MissingName(
        imported.name, imported.span, imported.specifier, meant, _advice(file, imported, names)
    )


def _advice(file: SourceFile, imported: ImportedName, names: Names) -> str:
    """For a name that the module has, but does not export as that."""
    name = imported.local or imported.name
    for module, offer in names.entries:
        public = offer.renamed.get(name)
        if public == "default":
            return f"`{name}` is the default export: take it without braces"
        if public:
            return f"it is exported as `{public}`"
        own = file.index.file(module.path)
        for one in own.definitions if own and name not in names.known else ():
            if one.qualified_name == name:
                return f"it is defined at {module.path}:{one.span.row}, but not exported"
    return ""
