"""What a Go package may hold beyond its declarations. Asked once a name seems absent."""

import re
from collections.abc import Iterator

from vglint.index.files import Module
from vglint.index.index import SourceFile
from vglint.languages.go.declarations import declarations
from vglint.languages.go.header import Header, header
from vglint.languages.go.references import references
from vglint.languages.go.resolution import stdlib
from vglint.languages.go.resolution.generated import awaits_generation, hidden_files
from vglint.languages.go.resolution.packages import (
    FileScope,
    InstalledPackage,
    LoneFile,
    Package,
    SourcePackage,
    find_package,
    go_files,
    is_left_out,
    is_test,
    may_declare,
    mentions,
    scope_of,
)
from vglint.model.memo import once
from vglint.model.outline import Definition
from vglint.model.span import Span
from vglint.semantic.values import Value

_PLATFORM = re.compile(
    r"(?:_(?:aix|android|darwin|dragonfly|freebsd|illumos|ios|js|linux|netbsd|openbsd|plan9"
    r"|solaris|wasip1|windows|zos|386|amd64|arm|arm64|loong64|mips\w*|ppc64\w*|riscv64|s390x"
    r"|wasm))+(?=(?:_test)?\.go$)"
)


@once
def _free_names(file: SourceFile) -> set[str]:
    """Kept, since the references are decoded each time that they are asked for."""
    return set(file.fact(references).names)


def may_be_bound(file: SourceFile, name: str) -> bool:
    scope, index = scope_of(file), file.index
    if name == "C" or _is_outside_the_build(file):
        return True
    used = _free_names(file)
    for one in file.fact(header).imports:
        package = find_package(scope.package.build, one.path)
        if one.alias == name or (one.alias == "." and (package is None or package.may_have(name))):
            return True
        # A package that is not at hand may have any name, unless its likely one is in use.
        is_named = one.alias or (package and not isinstance(package, InstalledPackage))
        guesses = {stdlib.package_name(one.path), *re.split(r"[-./]", one.path)[-3:]}
        if not is_named and not name[0].isupper() and (name in guesses or guesses.isdisjoint(used)):
            return True
    own = file.fact(header).package
    # An external test that imports its package with a dot sees what the other tests declare.
    has_dot = any(one.alias == "." for one in file.fact(header).imports)
    beside = (f for f in go_files(index, file.folder) if has_dot or _package_of(f) in (own, ""))
    is_lone = isinstance(scope.package, LoneFile)
    if any(
        may_declare(index, one, name)
        for one in beside
        if is_lone or is_test(file) or not is_test(one)
    ):
        return True
    return _may_be_generated(file, file.folder, name)


def _is_outside_the_build(file: SourceFile) -> bool:
    is_passed_over = any(part[0] in "_." for part in file.path.split("/"))
    return (
        is_passed_over
        or is_left_out(file.fact(header))
        or scope_of(file).package.build.ignores(file.folder)
    )


def _package_of(file: Module) -> str:
    return (file.known(header) or Header()).package


def _may_be_generated(file: SourceFile, folder: str, name: str) -> bool:
    index = file.index
    if hidden := hidden_files(index, folder):
        return any(mentions(index.environment, one, name) for one in hidden)
    return awaits_generation(index, folder)


def may_have_member(file: SourceFile, owner: Value, name: str) -> bool:
    if not isinstance(owner.namespace, FileScope):
        return False
    package = owner.namespace.package
    if not isinstance(package, SourcePackage):
        return is_undescribed(file, package) or not name[0].isupper()
    key = f"{owner.declaration.name}.{name}"
    for one in go_files(package.files, package.folder):
        if isinstance(package, InstalledPackage) and not mentions(package.files, one, name):
            continue
        declared = one.known(declarations)
        if declared and key in declared.by_key:
            return True
        if not (declared and declared.is_whole) and mentions(package.files, one, name):
            return True
    return package.files is file.index and _may_be_generated(file, package.folder, name)


def is_undescribed(file: SourceFile, package: Package) -> bool:
    """The table is of one release, and has one platform's signatures for `syscall`."""
    is_newer = scope_of(file).package.build.release > stdlib.table().release
    return not isinstance(package, SourcePackage) and (
        is_newer or package.path.startswith("syscall")
    )


def clashes(file: SourceFile) -> Iterator[tuple[Definition, SourceFile, Span]]:
    """Only files that are always built together clash. Programs side by side are run alone."""
    package = scope_of(file).package
    if not isinstance(package, SourcePackage) or not package.repeated or "main" in package.repeated:
        return
    for own in () if _is_outside_the_build(file) else file.definitions:
        for holder in package.repeated.get(own.qualified_name, ()):
            other = file.index.files[holder.path]
            builds = {_build_of(file), _build_of(other)} - {("", "")}
            is_first = (other.is_edited, other.path) < (file.is_edited, file.path)
            if len(builds) < 2 and (is_first or (is_test(file) and not is_test(other))):
                same = (
                    one for one in other.definitions if one.qualified_name == own.qualified_name
                )
                yield from [(own, other, one.span) for one in same][:1]


def _build_of(file: SourceFile) -> tuple[str, str]:
    return file.fact(header).constraint, "".join(_PLATFORM.findall(file.name))
