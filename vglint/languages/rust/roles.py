"""What a file takes from its place in a crate: roles, and allowed lints."""

from __future__ import annotations

import re
from functools import reduce
from operator import and_, or_

from vglint.index.index import Index, SourceFile
from vglint.languages.rust.cargo import (
    MANIFEST,
    Package,
    TargetKind,
    allowed_lints,
    packages_around,
)
from vglint.languages.rust.module_tree import Module, modules_of
from vglint.languages.toml_files import table
from vglint.model.memo import once
from vglint.model.paths import join
from vglint.model.roles import NOT_PRODUCTION, Role
from vglint.syntax.outline import regions

_BY_TARGET = {
    TargetKind.LIB: Role.NONE,
    TargetKind.BIN: Role.CLI,
    TargetKind.TEST: Role.TEST,
    TargetKind.BENCH: Role.BENCHMARK,
    TargetKind.EXAMPLE: Role.EXAMPLE,
    TargetKind.BUILD: Role.TOOLING,
}
_SUPPORT = r"tests|testing|testsuite|test[-_]?(?:utils?|support|helpers?|kit|harness)"
_TEST_MODULE = re.compile(_SUPPORT)
_TEST_PACKAGE = re.compile(rf"(?:.*[-_])?(?:{_SUPPORT})|.+[-_](?:test|mocks?)")
_OPENS_AS_A_HARNESS = re.compile(
    r"(?i)//!? (?:this is )?(?:an? |the )?test (?:shim|harness|driver)"
)
_BENCHMARK_PACKAGE = re.compile(r"(?:.+[-_])?bench(?:es|marks?)?")


def roles(file: SourceFile, by_folder: Role) -> Role:
    found = [_module_roles(module, by_folder) for module in modules_of(file)]
    if not found:
        return by_folder | _guessed_roles(file)
    # A file that both a library and its tests compile is still the library's.
    shipped = [one for one in found if not one & NOT_PRODUCTION]
    own = reduce(and_, shipped) if shipped else reduce(or_, found)
    # A module called `dist` is not a bundler's output.
    return own if "dist" in file.folder.split("/") else own | by_folder & Role.GENERATED


def inherited_markers(file: SourceFile) -> set[str]:
    allowed = [_allowed_in(module) for module in modules_of(file)]
    return {f"allow:{code}" for code in reduce(and_, allowed)} if allowed else set()


def _module_roles(module: Module, by_folder: Role) -> Role:
    """Inside a package the compiler's view counts, so `src/scripts/` is a module like any other."""
    found = _BY_TARGET[module.target.kind] | _package_roles(module.package)
    is_private = table(module.package.manifest, "package").get("publish") is False
    if is_private and _is_a_test_harness(module.file.index, module.target.root):
        found |= Role.TEST
    manifest = module.file.index.files.get(join(module.package.folder, MANIFEST))
    # A program kept outside `src/`, such as `scripts/release.rs`, is what its folder says.
    home = module.target.root.rpartition("/")[0]
    is_placed_by_folder = module.file.folder == home and "src" not in home.split("/")
    found |= by_folder if manifest is None or is_placed_by_folder else by_folder & manifest.roles
    for file, declaration in module.declared_at():
        if _TEST_MODULE.fullmatch(declaration.name):
            found |= Role.TEST
        elif declaration.name == "cli":
            found |= Role.CLI
        for region in file.fact(regions):
            if region.first_row <= declaration.row <= region.last_row:
                found |= region.role
    return found


@once
def _is_a_test_harness(index: Index, crate_root: str) -> bool:
    return bool(_OPENS_AS_A_HARNESS.match(index.read(crate_root) or ""))


def _package_roles(package: Package) -> Role:
    is_fuzzer = "cargo-fuzz" in table(package.manifest, "package", "metadata")
    if is_fuzzer or _TEST_PACKAGE.fullmatch(package.name):
        return Role.TEST
    # On its own, such a package is a product for measuring other things.
    if package.workspace_folder != package.folder and _BENCHMARK_PACKAGE.fullmatch(package.name):
        return Role.BENCHMARK
    return Role.TOOLING if package.name == "xtask" else Role.NONE


def _guessed_roles(file: SourceFile) -> Role:
    """For a file that is not declared yet, or is declared by a macro that builds the name."""
    stem = file.name.removesuffix(".rs")
    found = Role.TEST if _TEST_PACKAGE.fullmatch(stem) else Role.NONE
    if not (packages := packages_around(file.index, file.folder)):
        return found | {"main": Role.CLI, "build": Role.TOOLING}.get(stem, Role.NONE)
    kinds = {target.kind for target in packages[0].targets}
    is_program = TargetKind.BIN in kinds and TargetKind.LIB not in kinds
    return found | _package_roles(packages[0]) | (Role.CLI if is_program else Role.NONE)


def _allowed_in(module: Module) -> set[str]:
    codes = set(allowed_lints(module.package))
    for file, declaration in module.declared_at():
        for one in file.summary.suppressions:
            if one.tool == "allow" and one.first_row <= declaration.row <= one.last_row:
                codes.update(one.codes)
    return codes
