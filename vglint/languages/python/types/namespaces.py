"""Python's modules and files as namespaces, wherever they live."""

from collections.abc import Collection, Hashable
from functools import cached_property
from typing import Any

from vglint.index.index import Index, SourceFile
from vglint.languages.python.names.namespace import namespace
from vglint.languages.python.names.versions import ANY_VERSION
from vglint.languages.python.resolution.members import meaning, public_names
from vglint.languages.python.resolution.modules import Home, Module
from vglint.languages.python.resolution.search import imported_by
from vglint.languages.python.resolution.stdlib import standard_module
from vglint.languages.python.types.declarations import Declarations, declarations
from vglint.model.memo import once
from vglint.semantic.terms import Form
from vglint.semantic.values import Missing, Namespace, Value, found


class ModuleNames(Namespace):
    """A module as an importer sees it."""

    def __init__(self, index: Index, module: Module) -> None:
        self.path = module.name
        self._index, self._module = index, module

    def resolve(self, name: str) -> Value | Missing:
        meant = meaning(self._index, self._module, name)
        if meant is None:
            return Missing.UNKNOWN
        if isinstance(meant, Module):
            return module_names(self._index, meant).value
        origin, own_name = meant
        stub = f"{origin.source}i"
        source = stub if stub in origin.module.sources else origin.source
        # The project's own code uses what its stubs leave out.
        if origin.module.home is Home.PROJECT and source[:-1] in origin.module.sources:
            source = source[:-1]
        return file_names(self._index, origin.module, source).own(own_name) or Missing.UNKNOWN

    def exports(self) -> Collection[str]:
        return public_names(self._index, self._module, ANY_VERSION)


class FileNames(Namespace):
    """One file, as its own code sees it."""

    def __init__(self, index: Index, module: Module, source: str) -> None:
        self.path = module.name
        self.source = source
        self.origin = module
        self.is_own = module.home is Home.PROJECT
        self.memo: dict[Hashable, Any] = {}
        self._index = index

    @cached_property
    def declared(self) -> Declarations:
        file = self.origin.files.file(self.source)
        return (file.known(declarations) if file else None) or Declarations({}, [], [])

    @cached_property
    def stars(self) -> list[str]:
        file = self.origin.files.file(self.source)
        names = file.known(namespace) if file else None
        return names.stars if names else []

    @once
    def own(self, name: str) -> Value | None:
        declaration = self.declared.by_name.get(name)
        return (
            Value(declaration, self, is_exact=declaration.form is Form.TYPE)
            if declaration
            else None
        )

    @once
    def resolve(self, name: str) -> Value | Missing:
        if own := self.own(name):
            return own
        for star in reversed(self.stars):
            if (module := self.module(star)) is None:
                return Missing.UNKNOWN
            if value := found(module.namespace.resolve(name)):
                return value
        builtins = standard_names(self._index, "builtins")
        return builtins.resolve(name) if builtins else Missing.UNKNOWN

    @once
    def module(self, specifier: str) -> Value | None:
        module = imported_by(self._index, self.origin, self.source, specifier).found
        return module_names(self._index, module).value if module else None


@once
def module_names(index: Index, module: Module) -> ModuleNames:
    return ModuleNames(index, module)


def standard_names(index: Index, name: str) -> ModuleNames | None:
    module = standard_module(index.environment, name)
    return module_names(index, module) if module else None


def file_names(index: Index, module: Module, source: str) -> FileNames:
    """One file may be reached as several modules, but its classes must be the same ones."""
    if module.home is Home.PROJECT and (file := index.file(source)):
        return names_of(file)
    key = (FileNames, source)
    names: FileNames = index.memo.get(key) or index.memo.setdefault(
        key, FileNames(index, module, source)
    )
    return names


@once
def names_of(file: SourceFile) -> FileNames:
    return FileNames(
        file.index, Module(file.name.partition(".")[0], Home.PROJECT, file.index), file.path
    )
