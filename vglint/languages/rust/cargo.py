"""Cargo.toml: packages and their targets. A malformed manifest reads as an empty one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from vglint.index.index import Index
from vglint.languages.toml_files import Table, string, table, toml_document
from vglint.model.memo import once
from vglint.model.paths import folders_up, join

MANIFEST = "Cargo.toml"


class TargetKind(StrEnum):
    LIB = "lib"
    BIN = "bin"
    TEST = "test"
    BENCH = "bench"
    EXAMPLE = "example"
    BUILD = "build"


_FOLDERS = {
    TargetKind.BIN: "src/bin",
    TargetKind.TEST: "tests",
    TargetKind.BENCH: "benches",
    TargetKind.EXAMPLE: "examples",
}


class Target(NamedTuple):
    """One crate of a package."""

    kind: TargetKind
    name: str
    root: str
    """The path of its first file."""


@dataclass(frozen=True, eq=False)
class Package:
    folder: str
    name: str
    manifest: Table
    workspace: Table
    """The `[workspace]` table that it inherits from."""
    workspace_folder: str
    """Its own folder if it is in no workspace."""
    targets: tuple[Target, ...]

    @property
    def dependency_names(self) -> set[str]:
        """Of the code that ships, on any platform."""
        holders = (self.manifest, *table(self.manifest, "target").values())
        return {name for holder in holders for name in table(holder, "dependencies")}

    @cached_property
    def edition(self) -> str:
        """Empty where there is no manifest to say."""
        package = table(self.manifest, "package")
        if table(package, "edition").get("workspace"):
            return string(table(self.workspace, "package"), "edition")
        return string(package, "edition") or ("2015" if package else "")


def manifest_in(index: Index, folder: str) -> Table:
    return toml_document(index, join(folder, MANIFEST))


@once
def packages_around(index: Index, folder: str) -> list[Package]:
    """Nearest first."""
    return [package for above in folders_up(folder) if (package := package_in(index, above))]


@once
def package_in(index: Index, folder: str) -> Package | None:
    """Cargo's usual layout counts even with no manifest, as under another build system."""
    if not any(join(folder, one) in index.paths for one in (MANIFEST, "src/lib.rs", "src/main.rs")):
        return None
    manifest = manifest_in(index, folder)
    if "workspace" in manifest and "package" not in manifest:
        return None
    name = string(table(manifest, "package"), "name")
    targets = {
        (kind, path): Target(kind, target_name, path)
        for kind, target_name, root in _possible_targets(index, folder, manifest, name)
        if (path := join(folder, root)) in index.files
    }
    root = _workspace_folder(index, folder, manifest)
    workspace = table(manifest_in(index, root), "workspace")
    return Package(folder, name, manifest, workspace, root, tuple(targets.values()))


def allowed_lints(package: Package) -> Iterator[str]:
    """What `[lints]` allows, named as in an attribute."""
    lints = table(package.manifest, "lints")
    if lints.get("workspace") is True:
        lints = table(package.workspace, "lints")
    for tool in lints:
        for name, level in table(lints, tool).items():
            if "allow" in (level, table(level).get("level")):
                yield ("" if tool == "rust" else f"{tool}::") + name.replace("-", "_")


def _workspace_folder(index: Index, folder: str, manifest: Table) -> str:
    named = string(table(manifest, "package"), "workspace")
    candidates = [join(folder, named)] if named else folders_up(folder)
    return next((one for one in candidates if "workspace" in manifest_in(index, one)), folder)


def _possible_targets(index: Index, folder: str, manifest: Table, name: str) -> Iterator[Target]:
    """With roots that are relative to the package, and may not exist."""
    lib, package = table(manifest, "lib"), table(manifest, "package")
    lib_name = string(lib, "name") or name.replace("-", "_")
    yield Target(TargetKind.LIB, lib_name, string(lib, "path") or "src/lib.rs")
    if package.get("build") is not False:
        yield Target(TargetKind.BUILD, "build", string(package, "build") or "build.rs")
    if string(lib, "path") != "src/main.rs":
        yield Target(TargetKind.BIN, name, "src/main.rs")
    for kind, home in _FOLDERS.items():
        is_automatic = package.get("autobins" if kind is TargetKind.BIN else f"auto{home}")
        entries = index.children(join(folder, home)) if is_automatic is not False else ()
        declared = manifest.get(kind)
        listed = [table(one) for one in declared] if isinstance(declared, list) else []
        places = [(entry.removesuffix(".rs"), "") for entry in entries]
        for stem, path in places + [(string(one, "name"), string(one, "path")) for one in listed]:
            for root in [path] if path else [f"{home}/{stem}.rs", f"{home}/{stem}/main.rs"]:
                yield Target(kind, stem, root)
