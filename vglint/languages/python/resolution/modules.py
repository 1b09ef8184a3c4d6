"""A module, wherever it lives, and how a folder yields one."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from vglint.index.files import Files
from vglint.languages.python.names.namespace import Namespace, namespace
from vglint.languages.python.resolution.typeshed import stub_namespace
from vglint.model.memo import once

SOURCE_SUFFIXES = ("pyi", "py", "pyw")
# Extensions, what they are built from, and templates of modules.
BUILT_SUFFIXES = ("so", "pyd", "pyc", "pyx", "c", "cc", "cpp", "cu", "f90", "i", "in", "tp")


class Home(Enum):
    PROJECT = auto()
    STANDARD = auto()
    INSTALLED = auto()


@dataclass(eq=False)
class Module:
    """Several files may stand for it: a stub and its source, or the rivals on a search path."""

    name: str
    home: Home
    files: Files
    sources: list[str] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)
    """Where its submodules are."""
    is_open: bool = False
    """Part of it is out of sight: compiled, or in another distribution."""
    parent: Module | None = None
    memo: dict[Hashable, Any] = field(default_factory=dict)

    @property
    def is_namespace(self) -> bool:
        return bool(self.folders) and not self.sources

    @property
    def has_stub(self) -> bool:
        return any(source.endswith(".pyi") for source in self.sources)

    @property
    def target(self) -> str | None:
        """The project's file that runs when it is imported, or else its stub."""
        if self.home is not Home.PROJECT or not self.sources:
            return None
        return next((one for one in self.sources if not one.endswith(".pyi")), self.sources[0])

    def lineage(self) -> Iterator[Module]:
        module: Module | None = self
        while module:
            yield module
            module = module.parent

    def namespaces(self, suffix: str = "") -> Iterator[tuple[str, Namespace | None]]:
        """None stands for a file that could not be read."""
        for path in self.sources:
            if not path.endswith(suffix):
                continue
            if self.home is Home.STANDARD and path.endswith(".pyi"):
                yield path, stub_namespace(path)
            else:
                file = self.files.file(path)
                yield path, file.known(namespace) if file else None


def module_in(files: Files, home: Home, folders: Iterable[str], name: str) -> Module | None:
    """`name` is dotted, and its last part is sought in each folder."""
    module, stem = Module(name, home, files), name.rpartition(".")[2]
    for folder in folders:
        for entry in entries(files, folder).get(stem, ()):
            path = f"{folder}/{entry}" if folder else entry
            if entry != stem:
                _add_file(module, path)
            elif files.is_folder(path):
                add_package(module, path)
    return module if module.sources or module.folders or module.is_open else None


def add_package(module: Module, folder: str) -> None:
    module.folders.append(folder)
    for entry in entries(module.files, folder).get("__init__", ()):
        _add_file(module, f"{folder}/{entry}" if folder else entry)


def _add_file(module: Module, path: str) -> None:
    suffixes = path.rpartition("/")[2].partition(".")[2]
    if suffixes in SOURCE_SUFFIXES:
        module.sources.append(path)
    elif suffixes.rpartition(".")[2] in BUILT_SUFFIXES or suffixes.startswith("py."):
        module.is_open = True


@once
def submodule(module: Module, name: str) -> Module | None:
    found = module_in(module.files, module.home, module.folders, f"{module.name}.{name}")
    if found:
        found.parent = module
        found.is_open |= found.is_namespace and (module.is_open or module.home is Home.INSTALLED)
    return found


def submodule_names(module: Module) -> set[str]:
    stems = {stem for folder in module.folders for stem in entries(module.files, folder)}
    return {one for one in stems if not one.startswith("__") and submodule(module, one)}


@once
def entries(files: Files, folder: str) -> dict[str, list[str]]:
    """A folder's children, by what comes before their first dot."""
    by_stem: dict[str, list[str]] = {}
    for name in sorted(files.children(folder)):
        by_stem.setdefault(name.partition(".")[0], []).append(name)
    return by_stem
