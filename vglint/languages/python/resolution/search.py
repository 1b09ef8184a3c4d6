"""Finding the module that a dotted name stands for."""

from __future__ import annotations

from typing import NamedTuple

from vglint.index.index import Index
from vglint.languages.python.names.statements import imported
from vglint.languages.python.resolution.declared import Declared, declared_for
from vglint.languages.python.resolution.distributions import (
    possible_modules,
    squashed,
    well_known_modules,
)
from vglint.languages.python.resolution.installed import installed_module, site_packages
from vglint.languages.python.resolution.layout import (
    distribution_at,
    is_project,
    places,
    projects_with,
    search_path,
)
from vglint.languages.python.resolution.modules import (
    Home,
    Module,
    add_package,
    module_in,
    submodule,
)
from vglint.languages.python.resolution.stdlib import lifetime, standard_module
from vglint.model.folders import roles_by_folder
from vglint.model.memo import once
from vglint.model.paths import folders_up, join
from vglint.model.roles import Role


class Reach(NamedTuple):
    """How far a dotted name leads."""

    module: Module | None
    rest: tuple[str, ...]
    """The parts after the last that is a module."""

    @property
    def found(self) -> Module | None:
        return None if self.rest else self.module


@once
def reach(index: Index, folder: str, specifier: str) -> Reach:
    """Follows an import that a file in a folder of the project makes."""
    name = specifier.lstrip(".")
    parts = name.split(".") if name else []
    if dots := len(specifier) - len(name):
        above = list(folders_up(folder))[dots - 1 : dots]
        return descend(_package_at(index, above[0]) if above else None, parts)
    return descend(top_module(index, folder, parts[0]), parts[1:])


def descend(module: Module | None, parts: list[str]) -> Reach:
    for at, part in enumerate(parts):
        if not (inner := module and submodule(module, part)):
            return Reach(module, tuple(parts[at:]))
        module = inner
    return Reach(module, ())


def imported_by(index: Index, module: Module, source: str, specifier: str) -> Reach:
    """Follows an import in one of a module's sources, wherever that lives."""
    if module.home is Home.PROJECT:
        return reach(index, source.rpartition("/")[0], specifier)
    lineage, name = list(module.lineage()), specifier.lstrip(".")
    parts = name.split(".") if name else []
    if dots := len(specifier) - len(name):
        up = dots - source.rpartition("/")[2].startswith("__init__.")
        return descend(lineage[up] if up < len(lineage) else None, parts)
    top = standard_module(index.environment, parts[0])
    if top is None and module.home is Home.INSTALLED:
        site = (lineage[-1].folders or lineage[-1].sources)[0].rpartition("/")[0]
        top = installed_module(index.environment, site, parts[0])
    return descend(top, parts[1:])


@once
def top_module(index: Index, folder: str, name: str) -> Module | None:
    """None also where the project and a library both have the name, so that either may be meant."""
    declared = declared_for(index, folder)
    holders = places(index).get(name, ())
    near = tuple(one for one in search_path(index, folder) if one in holders) if holders else ()
    own = _project_module(index, near, name)
    is_regular = own is not None and not own.is_namespace
    standard = standard_module(index.environment, name)
    if standard and lifetime(standard).meets(declared.versions):
        return None if is_regular else standard
    members = _members_with(index, folder, name) if holders and not is_regular else ()
    is_foreign = name.lower() in declared.likely and not members
    if own and is_regular:
        if is_foreign or _may_be_a_library(index, declared, own, near[0]):
            return None
        # A file that is run as a script finds its neighbour first.
        return (
            _project_module(index, (*near, folder), name)
            if folder in holders and folder not in near
            else own
        )
    if (own or members) and not is_foreign:
        return _shared_module(index, folder, tuple(dict.fromkeys(near + members)), name)
    site = site_packages(index.environment, declared)
    if site and (installed := installed_module(index.environment, site, name)):
        return None if own else installed
    if holders and squashed(name) not in declared.possible:
        # A file in a package, if it is run as a script, imports its neighbours by their bare names.
        beside = tuple(one for one in folders_up(folder) if one in holders)
        # But a wrapper, such as `models/litellm/chat.py`, does not import itself that way.
        is_inside = bool(beside) and join(beside[0], name) in folders_up(folder)
        if not is_inside and (own := _project_module(index, beside[:1], name)):
            return None if _may_be_a_library(index, declared, own, beside[0]) else own
    return None


@once
def _project_module(index: Index, roots: tuple[str, ...], name: str) -> Module | None:
    return module_in(index, Home.PROJECT, roots, name)


def _shared_module(index: Index, folder: str, roots: tuple[str, ...], name: str) -> Module | None:
    """A namespace package may have more parts in other distributions."""
    module = _project_module(index, roots, name)
    if module is None or not module.is_namespace:
        return module
    declared = declared_for(index, folder)
    in_sight = {distribution_at(index, one) for one in projects_with(index, name).values()}
    others = declared.distributions - in_sight
    if name.lower() in well_known_modules() or any(
        squashed(name) in possible_modules(one) for one in others
    ):
        return _opened(module)
    is_namesake = any(_is_named_after(index, one, folder) for one in module.folders)
    return _opened(module) if is_namesake else module


def _is_named_after(index: Index, folder: str, importing: str) -> bool:
    """Whether a folder may only have a module's name: it builds that module, or tests it."""
    is_among_tests = Role.TEST in roles_by_folder(folder.rpartition("/")[0])
    return "Cargo.toml" in index.children(folder) or (is_among_tests and folder == importing)


@once
def _opened(module: Module) -> Module:
    return Module(module.name, module.home, module.files, [], module.folders, is_open=True)


def _members_with(index: Index, folder: str, name: str) -> tuple[str, ...]:
    """The source folders of the repository's other projects that are meant by a name."""
    declared = declared_for(index, folder)
    roots = []
    for root, project in projects_with(index, name).items():
        # What a project puts on the path for its tests is not installed with it.
        if Role.FIXTURE in roles_by_folder(project) or roles_by_folder(root[len(project) :]):
            continue
        distribution = distribution_at(index, project)
        is_named_for_it = squashed(name) in possible_modules(distribution)
        is_wanted = distribution in declared.distributions and name not in ("tests", "test")
        if is_wanted or (is_named_for_it and name.lower() not in declared.likely):
            roots.append(root)
    return tuple(roots)


@once
def _may_be_a_library(index: Index, declared: Declared, module: Module, root: str) -> bool:
    """A wrapper such as `clients/redis.py`, in a folder that may not be on the path at all."""
    if not module.folders and (file := index.file(module.sources[0]) if module.sources else None):
        tops = (one.module.partition(".")[0] for one in file.fact(imported).statements)
        if module.name in tops:
            return True
    is_root = not root or is_project(index, root) or root in projects_with(index, module.name)
    is_taken = (
        module.name.lower() in well_known_modules() or squashed(module.name) in declared.possible
    )
    return is_taken and not is_root


@once
def _package_at(index: Index, folder: str) -> Module:
    """Only its last part is sure to be its name."""
    module = Module(folder.rpartition("/")[2], Home.PROJECT, index)
    add_package(module, folder)
    return module
