"""Whether a module has a name, and which module that name stands for."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from vglint.index.index import Index, SourceFile
from vglint.index.tables import Table
from vglint.languages.python.names.namespace import Namespace
from vglint.languages.python.names.tweaks import ANY_NAME, tweaks
from vglint.languages.python.names.versions import Versions
from vglint.languages.python.resolution.modules import Home, Module, submodule, submodule_names
from vglint.languages.python.resolution.search import imported_by
from vglint.languages.python.resolution.stdlib import OLDEST_DESCRIBED, lifetime, standard_module
from vglint.languages.python.resolution.unseen import may_have_submodule
from vglint.model.memo import once
from vglint.syntax.dialects import PYTHON

_MOST_HOPS = 20
_OF_EVERY_MODULE = frozenset(
    {"__all__", "__annotations__", "__builtins__", "__cached__", "__file__", "__path__"}
    | {"__dict__", "__loader__", "__name__", "__package__", "__spec__", *dir(object)}
)
# Made in C, or by other interpreters and the tools that freeze programs, and in no stub.
_OMITTED = frozenset({"mmap.error", "sys.frozen", "sys.real_prefix", "sys.pypy_version_info"})


class Origin(NamedTuple):
    """Where a name is bound, which may be behind star imports."""

    module: Module
    source: str
    names: Namespace


@once
def lacks(index: Index, module: Module, name: str, versions: Versions) -> bool:
    if name in _OF_EVERY_MODULE:
        return False
    if module.home is Home.STANDARD and _is_undescribed(module, name, versions):
        return False
    if (inner := submodule(module, name)) and lifetime(inner).meets(versions):
        return False
    trusts_stub = _has_full_stub(module) and not name.startswith("_")
    for binding in _providers(index, module, name):
        if binding and name in binding.names.defined:
            return not binding.names.has(name, versions)
        is_open = binding is None or (binding.names.is_open and _may_make(index, binding, name))
        if is_open and not trusts_stub:
            return False
        if binding and binding.module is not module and submodule(binding.module, name):
            return False
    if module.home is Home.INSTALLED and _quotes(module, name):
        return False
    return trusts_stub or not _is_supplied_otherwise(index, module, name)


def _quotes(module: Module, name: str) -> bool:
    """A library serves its deprecated names from a table, by a `__getattr__` or a helper."""
    texts = (module.files.read(one) for one in module.sources if one.endswith(".py"))
    return any(text is None or re.search(f"[\"']{name}[\"']", text) for text in texts)


def _may_make(index: Index, origin: Origin, name: str) -> bool:
    """A typed package that loads lazily still spells out its names, for the sake of checkers."""
    module, source, names = origin
    folders = (folder for one in module.lineage() for folder in one.folders)
    is_typed = any(module.files.is_file(f"{folder}/py.typed") for folder in folders)
    text = module.files.read(source) if module.home is Home.INSTALLED and is_typed else None
    if text is None or name.startswith("_"):
        return True
    if "__getattr__" in names.defined and not ("__all__" in text or "TYPE_CHECKING" in text):
        return True
    # A helper that it imports may hold the table of names.
    homes = {one.rpartition(".")[0] or "." for one in names.origins.values() if "." in one}
    helpers = (imported_by(index, module, source, one).found for one in sorted(homes))
    paths = [path for one in helpers if one and one.home is Home.INSTALLED for path in one.sources]
    quoted = re.compile(rf"""["':.]{name}["']""")
    return bool(re.search(rf"\b{name}\b", text)) or any(
        quoted.search(module.files.read(path) or "") for path in paths
    )


def _is_undescribed(module: Module, name: str, versions: Versions) -> bool:
    return (
        "._" in f".{module.name}.{name}"
        or versions.newest < OLDEST_DESCRIBED
        or f"{module.name}.{name}" in _OMITTED
        or module.name.startswith("distutils")  # setuptools puts its own in this one's place.
        or not module.has_stub
    )


@once
def _has_full_stub(module: Module) -> bool:
    """Whether an installed package lists all its names in a stub, however it makes them."""
    if module.home is not Home.INSTALLED or module.is_open or "._" in module.name:
        return False
    stubs = (names for _, names in module.namespaces("/__init__.pyi"))
    return any(one and one.listed and not one.is_open and not one.stars for one in stubs)


def _is_supplied_otherwise(index: Index, module: Module, name: str) -> bool:
    if module.home is Home.STANDARD:
        if _is_undocumented(index, module, name):
            return True
    elif module.folders and may_have_submodule(index, module, name):
        return True
    return is_planted(index, module.name.rpartition(".")[2], name)


def _is_undocumented(index: Index, module: Module, name: str) -> bool:
    """Stubs omit a standard module's helpers, and what it imports."""
    if module.name == "os.path":  # It has no source: it is one of these.
        flavours = (standard_module(module.files, one) for one in ("posixpath", "ntpath"))
        return any(one and _is_undocumented(index, one, name) for one in flavours)
    for source, names in module.namespaces(".py"):
        if names is None or name in names.defined:
            return True
        for star in filter(
            None, (imported_by(index, module, source, one).found for one in names.stars)
        ):
            if any(
                one and name in one.defined and _passes_on(one, name)
                for _, one in star.namespaces()
            ):
                return True
    return False


def is_planted(index: Index, owner: str, name: str) -> bool:
    """Whether some file sets the name on a module or class so called."""
    planted = _planted.rows(index, PYTHON)
    return f"{owner}.{name}" in planted or f"{owner}.{ANY_NAME}" in planted


@Table
def _planted(file: SourceFile) -> Iterator[tuple[str, None]]:
    return ((name, None) for name in file.fact(tweaks).planted)


def _providers(index: Index, start: Module, name: str | None) -> Iterator[Origin | None]:
    """A module's sources, then those whose stars would pass on a name. None is one unseen."""
    modules, seen = [start], {start}
    for module in modules:
        if module.is_open or (module.home is Home.STANDARD and not module.has_stub):
            yield None
        for source, names in module.namespaces(".pyi" if module.home is Home.STANDARD else ""):
            if names is None:
                yield None
            elif module is start or name is None or _passes_on(names, name):
                yield Origin(module, source, names)
                for star in names.stars:
                    if (inner := imported_by(index, module, source, star).found) is None:
                        yield None
                    elif inner not in seen:
                        seen.add(inner)
                        modules.append(inner)


def _passes_on(names: Namespace, name: str) -> bool:
    return names.listed is None or name in names.listed


@once
def meaning(index: Index, module: Module, name: str) -> Module | tuple[Origin, str] | None:
    """The module that a name stands for, or where it is defined and as what; None if unsure."""
    if (module.name, name) == ("os", "path") and module.home is Home.STANDARD:
        return submodule(module, name)
    for _ in range(_MOST_HOPS):
        binding = _sole_binding(index, module, name)
        if binding is None:
            return None
        if isinstance(binding, Module):
            return binding
        if (origin := binding.names.origins.get(name)) is None:
            return binding, name
        owner, dot, name = origin.rpartition(".")
        if not dot:
            return imported_by(index, binding.module, binding.source, name).found
        specifier = owner if owner.strip(".") else owner + dot
        if (outer := imported_by(index, binding.module, binding.source, specifier).found) is None:
            return None
        if outer.sources == binding.module.sources:
            return submodule(outer, name)
        module = outer
    return None


def _sole_binding(index: Index, module: Module, name: str) -> Module | Origin | None:
    for binding in _providers(index, module, name):
        if binding is None:
            return submodule(module, name) if module.is_namespace else None
        if name in binding.names.defined:
            return binding
        if binding.names.is_open and binding.module.home is not Home.PROJECT:
            return None
    return submodule(module, name)


def public_names(index: Index, module: Module, versions: Versions) -> set[str]:
    """What could be suggested in place of a missing name."""
    found = submodule_names(module)
    for binding in filter(None, _providers(index, module, None)):
        for name in binding.names.defined:
            is_offered = binding.module is module or _passes_on(binding.names, name)
            if is_offered and binding.names.has(name, versions):
                found.add(name)
    return {name for name in found if not name.startswith("__")}
