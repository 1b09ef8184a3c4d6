"""The modules of each crate, and the file that each is written in."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from vglint.index.index import Index, SourceFile
from vglint.languages.rust.cargo import Package, Target, packages_around
from vglint.languages.rust.declarations import ModuleDeclaration, module_declarations
from vglint.model.memo import once
from vglint.model.paths import join
from vglint.syntax.dialects import RUST

# `#[path]` can mount a file many times, or inside itself.
_MAX_MOUNTS = 8


@dataclass(eq=False)
class Module:
    package: Package
    target: Target
    file: SourceFile
    folder: str
    """Where the files of its children are."""
    parent: Module | None = None
    declaration: ModuleDeclaration | None = None
    """In the parent's file. The crate's root has none."""
    children: list[Module] = field(default_factory=list, repr=False)
    """Several may share a name, under different conditions. One with no file is left out."""
    is_cut_off: bool = False
    """Its file is mounted so often that its children were not looked for."""

    @property
    def name(self) -> str:
        return self.declaration.name if self.declaration else "crate"

    @property
    def is_inline(self) -> bool:
        return self.declaration is not None and self.declaration.is_inline

    def declared_at(self) -> Iterator[tuple[SourceFile, ModuleDeclaration]]:
        """Its own declaration, then that of each module around it."""
        module = self
        while module.parent and module.declaration:
            yield module.parent.file, module.declaration
            module = module.parent


def modules_of(file: SourceFile) -> list[Module]:
    """The modules that a file is the body of; none if no crate is known to compile it."""
    for package in packages_around(file.index, file.folder):
        if modules := _modules_by_path(file.index, package).get(file.path):
            return modules
    return []


@once
def module_tree(index: Index, package: Package, target: Target) -> list[Module]:
    """The modules of a crate that have a file of their own, the root first."""
    root = index.files[target.root]
    modules = [Module(package, target, root, root.folder)]
    mounts: Counter[str] = Counter()
    for module in modules:
        for child in _attach_children(module):
            mounts[child.file.path] += 1
            child.is_cut_off = mounts[child.file.path] > _MAX_MOUNTS
            if not child.is_cut_off:
                modules.append(child)
    return modules


@once
def _modules_by_path(index: Index, package: Package) -> dict[str, list[Module]]:
    by_path = defaultdict(list)
    for target in package.targets:
        for module in module_tree(index, package, target):
            by_path[module.file.path].append(module)
    return by_path


def _attach_children(top: Module) -> Iterator[Module]:
    """Adds all that a file declares to the tree, and yields the modules in other files."""
    if top.file.language != RUST:
        return
    inline = {-1: top}
    for position, declaration in enumerate(top.file.fact(module_declarations)):
        parent = inline[declaration.parent]
        for file, folder in _places(parent, declaration):
            child = Module(top.package, top.target, file, folder, parent, declaration)
            parent.children.append(child)
            if declaration.is_inline:
                inline[position] = child
            else:
                yield child


def possible_files(parent: Module, declaration: ModuleDeclaration) -> Iterator[str]:
    """Where the file of a declared module may be."""
    usual = join(parent.folder, declaration.name)
    for path in declaration.paths or ("",):
        if path.startswith("/") and not declaration.name:
            yield join(parent.package.folder, path.lstrip("/"))
        elif path:
            yield join(_base(parent, declaration), path)
        else:
            yield from (f"{usual}.rs", join(usual, "mod.rs"))


def _base(parent: Module, declaration: ModuleDeclaration) -> str:
    """The folder that a `#[path]` starts from."""
    return parent.folder if parent.is_inline and declaration.name else parent.file.folder


def _places(parent: Module, declaration: ModuleDeclaration) -> Iterator[tuple[SourceFile, str]]:
    """The file of a declared module, with the folder of its children."""
    usual = join(parent.folder, declaration.name)
    if declaration.is_inline:
        path = next(iter(declaration.paths), "")
        yield parent.file, join(_base(parent, declaration), path) if path else usual
        return
    is_placed = all(declaration.paths or [""])
    for path in possible_files(parent, declaration):
        if file := parent.file.index.files.get(path):
            yield file, usual if path == f"{usual}.rs" and not is_placed else file.folder
