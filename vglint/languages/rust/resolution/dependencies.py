"""The crates that a package's manifest lets it name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from vglint.index.index import Index
from vglint.languages.rust.cargo import MANIFEST, Package, Target, TargetKind, package_in
from vglint.languages.toml_files import Table, string, table, toml_file
from vglint.model.memo import once
from vglint.model.paths import join
from vglint.model.resolution import Dependency, Manifest

_LOCKED = re.compile(r'^name = "([\w-]+)"', re.MULTILINE)
_SERIES = re.compile(r"(?:0\.)?\d+")
_KEY = re.compile(r"""\s*(?:\[([^\]]*)\]|["']?([\w-]+)["']?\s*[.=])""")
_QUOTES = re.compile(r"""["'\s]""")
_CREDENTIALS = re.compile(r"(?<=://)[^/]*@")


class Section(StrEnum):
    NORMAL = "dependencies"
    DEV = "dev-dependencies"
    BUILD = "build-dependencies"


class NameSource(Enum):
    """What says how code names a dependency. A package may call its library something else."""

    MANIFEST = auto()
    REGISTRY = auto()
    GIT = auto()
    UNREAD = auto()


class Crate(NamedTuple):
    """A dependency."""

    section: Section
    package: Package | None = None
    """Where its code is in the project."""
    name_source: NameSource = NameSource.MANIFEST


def library_of(package: Package) -> Target | None:
    return next((target for target in package.targets if target.kind is TargetKind.LIB), None)


@once
def crates_of(index: Index, package: Package) -> dict[str, list[Crate]]:
    """By the name that code calls each."""
    crates: dict[str, list[Crate]] = {}
    for _, section, entries in _sections(package.manifest):
        for key, entry in entries.items():
            name, crate = _read_entry(index, package, section, key, entry)
            crates.setdefault(name, []).append(crate)
    return crates


@once
def dev_only_crates(index: Index, package: Package) -> set[str]:
    return {
        name
        for name, crates in crates_of(index, package).items()
        if {crate.section for crate in crates} - {Section.BUILD} == {Section.DEV}
        # A package lists itself there to switch on features for its tests.
        and crates[0].package is not package
    }


@once
def locked_crates(index: Index, package: Package) -> set[str]:
    lock = index.read(next(index.above(package.folder, "Cargo.lock"), ""))
    return {name.replace("-", "_") for name in _LOCKED.findall(lock or "")}


@once
def crates_at_hand(index: Index, package: Package) -> set[str]:
    """Those that are locked, or that the workspace offers: real, though perhaps undeclared."""
    names = [*locked_crates(index, package), *table(package.workspace, "dependencies")]
    members = (package_in(index, path.rpartition("/")[0]) for path in index.named(MANIFEST))
    names += (member.name for member in members if member)
    return {name.replace("-", "_") for name in names}


def manifest(index: Index, path: str) -> Manifest:
    document, problem, problem_row = toml_file(index, path)
    rows = _rows(index.read(path) or "")
    tables = [(header, entries) for header, _, entries in _sections(document)]
    tables.append(("workspace.dependencies", table(document, "workspace", "dependencies")))
    tables += [(f"patch.{one}", table(document, "patch", one)) for one in table(document, "patch")]
    dependencies = (
        _dependency(key, entry, rows.get(_QUOTES.sub("", f"{header}.{key}"), 1))
        for header, entries in tables
        for key, entry in entries.items()
    )
    return Manifest(tuple(dependencies), problem, problem_row)


def _sections(document: Table) -> Iterator[tuple[str, Section, Table]]:
    """Each table of dependencies, with its dotted name."""
    targets = {f"target.{name}.": one for name, one in table(document, "target").items()}
    for prefix, holder in {"": document, **targets}.items():
        for section in Section:
            for key in dict.fromkeys((section.value, section.replace("-", "_"))):
                yield prefix + key, section, table(holder, key)


def _details(entry: object) -> Table:
    return {"version": entry} if isinstance(entry, str) else table(entry)


def _read_entry(
    index: Index, package: Package, section: Section, key: str, entry: object
) -> tuple[str, Crate]:
    details, base = _details(entry), package.folder
    if details.get("workspace"):
        details = _details(table(package.workspace, "dependencies").get(key))
        base = package.workspace_folder
    if path := string(details, "path"):
        local = package_in(index, join(base, path))
    else:
        local = _patched(index, package, string(details, "package") or key, details)
    library = library_of(local) if local and local.name else None
    is_renamed = "package" in details
    name = library.name if library and not is_renamed else key.replace("-", "_")
    if is_renamed or library:
        return name, Crate(section, local)
    if path or not details:
        return name, Crate(section, local, NameSource.UNREAD)
    return name, Crate(section, None, NameSource.GIT if "git" in details else NameSource.REGISTRY)


def _patched(index: Index, package: Package, name: str, details: Table) -> Package | None:
    """The project's own copy of a registry's package, if `[patch]` puts it in."""
    root = toml_file(index, join(package.workspace_folder, MANIFEST)).document
    path = string(table(root, "patch", "crates-io", name), "path")
    local = package_in(index, join(package.workspace_folder, path)) if path else None
    if local is None or "git" in details:
        return None
    offered = string(table(local.manifest, "package"), "version")
    is_compatible = _SERIES.findall(offered)[:1] == _SERIES.findall(string(details, "version"))[:1]
    return local if is_compatible else None


def _dependency(key: str, entry: object, row: int) -> Dependency:
    details = _details(entry)
    pins = (string(details, one) for one in ("version", "rev", "tag", "branch"))
    version = "workspace" if details.get("workspace") else " ".join(filter(None, pins))
    source = _CREDENTIALS.sub("", string(details, "git"))
    registry = (
        None if "path" in details or details.get("workspace") else string(details, "registry")
    )
    return Dependency(string(details, "package") or key, version, row, source, registry)


def _rows(text: str) -> dict[str, int]:
    """The row of each table, and of each key directly in one, by dotted name."""
    rows: dict[str, int] = {}
    header = ""
    for row, line in enumerate(text.split("\n"), 1):
        if match := _KEY.match(line):
            header = header if match[2] else _QUOTES.sub("", match[1])
            rows.setdefault(f"{header}.{match[2]}" if match[2] else header, row)
    return rows
