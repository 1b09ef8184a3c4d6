"""Packages, wherever they are: the project, the standard library, vendor/ or the module cache."""

from __future__ import annotations

import re
from abc import abstractmethod
from collections import Counter
from collections.abc import Collection, Hashable, Iterable
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from vglint.index.files import Files, Module
from vglint.index.index import Index, SourceFile
from vglint.languages.go.declarations import declarations
from vglint.languages.go.header import Header, header
from vglint.languages.go.resolution import stdlib
from vglint.languages.go.resolution.build import Build, build_for
from vglint.languages.go.resolution.skim import skim
from vglint.languages.go.universe import UNIVERSE
from vglint.model.memo import once
from vglint.model.paths import join
from vglint.semantic.terms import Declaration, Form
from vglint.semantic.values import Missing, Namespace, Value


class FileScope(Namespace):
    """What the names in one file's terms mean."""

    def __init__(self, package: Package, imports: Iterable[tuple[str, str]]) -> None:
        self.package = package
        self.path = package.path
        self.is_own = not isinstance(package, StandardPackage | InstalledPackage)
        self._imports = list(imports)
        self.memo: dict[Hashable, Any] = {}

    @once
    def resolve(self, name: str) -> Value | Missing:
        if package := self.imported(name):
            return package.value
        declared = (package.declaration(name) for package in self.packages)
        return next(filter(None, declared), None) or UNIVERSE.resolve(name)

    def imported(self, name: str) -> Package | None:
        """The package that the file calls by a name."""
        for alias, package in self._by_name.get(name, ()):
            if alias or package.name == name:
                return package
        return None

    @cached_property
    def _by_name(self) -> dict[str, list[tuple[str, Package]]]:
        by_name: dict[str, list[tuple[str, Package]]] = {}
        for alias, path in self._imports:
            if alias != "_" and (package := find_package(self.package.build, path)):
                for name in (alias,) if alias else package.likely_names:
                    by_name.setdefault(name, []).append((alias, package))
        return by_name

    @cached_property
    def packages(self) -> list[Package]:
        """Those whose names need no prefix: its own, and any imported with a dot."""
        dotted = (find_package(self.package.build, p) for alias, p in self._imports if alias == ".")
        return [self.package, *filter(None, dotted)]


class Package(Namespace):
    def __init__(self, build: Build, path: str) -> None:
        self.build = build
        self.path = path
        self.memo: dict[Hashable, Any] = {}

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    @abstractmethod
    def keys(self) -> Collection[str]:
        """Its names, and its methods as `Type.Method`."""

    @abstractmethod
    def declaration(self, key: str) -> Value | None: ...

    @abstractmethod
    def may_have(self, name: str) -> bool: ...

    def exports(self) -> Collection[str]:
        return [key for key in self.keys if key[0].isupper() and "." not in key]

    def resolve(self, name: str) -> Value | Missing:
        return self.declaration(name) or Missing.UNKNOWN

    @property
    def likely_names(self) -> Collection[str]:
        """Cheaper to learn than `name`."""
        return (self.name,)


class StandardPackage(Package):
    @cached_property
    def name(self) -> str:
        return stdlib.package_name(self.path)

    @cached_property
    def keys(self) -> Collection[str]:
        entry = stdlib.entry(self.path)
        return {*entry.names.split(), *entry.declarations}

    @cached_property
    def _scope(self) -> FileScope:
        return FileScope(self, stdlib.entry(self.path).imports.items())

    @once
    def declaration(self, key: str) -> Value | None:
        declared = stdlib.entry(self.path).declarations.get(key)
        return Value(declared, self._scope) if declared else None

    def may_have(self, name: str) -> bool:
        return name in self.keys


class SourcePackage(Package):
    """The files of all platforms together: a name that any build has is found."""

    def __init__(self, build: Build, path: str, files: Files, folder: str) -> None:
        super().__init__(build, path)
        self.files = files
        self.folder = folder

    @cached_property
    def members(self) -> list[Module]:
        return [one for one in go_files(self.files, self.folder) if not is_test(one)]

    @cached_property
    def _built(self) -> list[Module]:
        return [one for one in self.members if not is_left_out(one.known(header) or Header())]

    @cached_property
    def name(self) -> str:
        names = Counter(top.package for one in self._built if (top := one.known(header)))
        # A generator beside a library may have any tag to keep it out.
        return max(names, key=lambda name: (name not in ("", "main"), names[name]), default="")

    @cached_property
    def _owners(self) -> dict[str, list[Module]]:
        owners: dict[str, list[Module]] = {}
        for one in self._built:
            top, declared = one.known(header), one.known(declarations)
            if top and declared and top.package in (self.name, ""):
                for key in declared.by_key:
                    owners.setdefault(key, []).append(one)
        return owners

    @cached_property
    def repeated(self) -> dict[str, list[Module]]:
        """The keys that several files declare, as each platform's may."""
        pairs = self._owners.items()
        return {
            k: files
            for k, files in pairs
            if files[1:] and k.rpartition(".")[2] != "_" and k != "init"
        }

    @property
    def keys(self) -> Collection[str]:
        return self._owners

    @once
    def declaration(self, key: str) -> Value | None:
        return self._merged(self._owners.get(key, ()), key)

    def _merged(self, owners: Iterable[Module], key: str) -> Value | None:
        """What differs between platforms is unknown, but for the results that they share."""
        values = [value for one in owners if (value := self._declared_in(one, key))]
        first, variants = next(iter(values), None), [one.declaration for one in values[1:]]
        if first is None or all(one == first.declaration for one in variants):
            return first
        own = first.declaration
        if own.form is Form.FUNCTION and all(one.term == own.term for one in variants):
            return Value(replace(own, parameters=None), first.namespace)
        return Value(Declaration(own.name), first.namespace)

    def _declared_in(self, file: Module, key: str) -> Value | None:
        declared = file.known(declarations)
        one = declared.by_key.get(key) if declared else None
        return Value(one, self.scope_of(file)) if one else None

    @once
    def scope_of(self, file: Module) -> FileScope:
        top = file.known(header) or Header()
        return FileScope(self, ((one.alias, one.path) for one in top.imports))

    def may_have(self, name: str) -> bool:
        return name in self._owners or any(may_declare(self.files, f, name) for f in self._built)


class InstalledPackage(SourcePackage):
    """A dependency may be far larger than the project, so a file is parsed only if it matters."""

    @cached_property
    def likely_names(self) -> Collection[str]:
        segments = self.path.lower().split("/")[-2:]
        words = (word for segment in segments for word in re.split(r"[-.]", segment))
        return {*words, *(re.sub(r"^go-|\W", "", segment) for segment in segments)}

    @cached_property
    def name(self) -> str:
        names = (outline.package for one in self.members if (outline := one.known(skim)))
        return next((name for name in names if name not in ("", "main")), "")

    def _likely_owners(self, key: str) -> Iterable[Module]:
        for one in self.members:
            outline = one.known(skim)
            if outline and key in outline.keys and outline.package == self.name:
                yield one

    @once
    def declaration(self, key: str) -> Value | None:
        return self._merged(self._likely_owners(key), key)

    @once
    def may_have(self, name: str) -> bool:
        return any(self._likely_owners(name)) or any(
            mentions(self.files, one, name) and may_declare(self.files, one, name)
            for one in self.members
        )

    @cached_property
    def keys(self) -> Collection[str]:
        return {key for one in self.members if (outline := one.known(skim)) for key in outline.keys}


class LoneFile(SourcePackage):
    """A program that no package includes, to be run as `go run gen.go`."""

    def __init__(self, build: Build, file: SourceFile) -> None:
        super().__init__(build, file.path, file.index, file.folder)
        self._built = [file]


class TestPackage(SourcePackage):
    """A package as its tests see it: with them in it, or as the separate `NAME_test`."""

    def __init__(self, package: SourcePackage, name: str) -> None:
        super().__init__(package.build, package.path, package.files, package.folder)
        self.members = go_files(package.files, package.folder)
        self.name = name


def is_test(file: Module) -> bool:
    return file.name.endswith("_test.go")


def is_left_out(top: Header) -> bool:
    return "ignore" in top.constraint and "ignore" in top.required_tags


@once
def go_files(files: Files, folder: str) -> list[Module]:
    """Those that the go tool sees."""
    names = sorted(n for n in files.children(folder) if n.endswith(".go") and n[0] not in "_.")
    prefix = f"{folder}/" if folder else ""
    return [file for name in names if (file := files.file(prefix + name))]


def may_declare(files: Files, file: Module, name: str) -> bool:
    """It does, or it has a part that could not be read and that may."""
    declared = file.known(declarations)
    if declared and (declared.is_whole or name in declared.by_key):
        return name in declared.by_key
    return mentions(files, file, name)


def mentions(files: Files, file: Module, name: str) -> bool:
    text = files.read(file.path)
    return text is None or (name in text and bool(re.search(rf"\b{re.escape(name)}\b", text)))


@once
def project_package(index: Index, folder: str) -> SourcePackage:
    return SourcePackage(build_for(index, folder), folder, index, folder)


@once
def scope_of(file: SourceFile) -> FileScope:
    package, top = project_package(file.index, file.folder), file.fact(header)
    if not is_test(file) and (is_left_out(top) or top.package != package.name):
        package = LoneFile(package.build, file)
    return (_test_package(package, top.package) if is_test(file) else package).scope_of(file)


@once
def _test_package(package: SourcePackage, name: str) -> TestPackage:
    return TestPackage(package, name)


@once
def project_folder(build: Build, path: str) -> str | None:
    """The folder of the project's package that an import path names."""
    for provider, inside in build.candidates(path):
        if provider.folder is not None:
            folder = join(provider.folder, inside)
            if (
                go_files(build.index, folder)
                and build_for(build.index, folder).root == provider.folder
            ):
                return folder
    return None


@once
def find_package(build: Build, path: str) -> Package | None:
    if path in stdlib.table().packages:
        return StandardPackage(build, path)
    if (folder := project_folder(build, path)) is not None:
        return project_package(build.index, folder)
    environment = build.index.environment
    for folder in _installed_folders(build, path):
        if any(name.endswith(".go") for name in environment.children(folder)):
            return InstalledPackage(build, path, environment, folder)
    return None


def _installed_folders(build: Build, path: str) -> Iterable[str]:
    for provider, inside in build.candidates(path):
        if provider.folder is None:
            if build.vendor:
                yield join(build.vendor, path)
            if release := build.downloaded(provider):
                yield join(release, inside)
        elif provider.folder.startswith(("/", "..")):
            yield join(provider.folder, inside)
