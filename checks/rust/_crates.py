"""Which files are built together, and whether anybody else may call them."""

from vglint.api import RUST, Index, SourceFile, once
from vglint.languages.rust.cargo import Package, TargetKind, packages_around


@once
def rust_files(index: Index) -> list[SourceFile]:
    return [file for file in index.own_files if file.language == RUST]


def package_of(file: SourceFile) -> Package | None:
    return next(iter(packages_around(file.index, file.folder)), None)


def share_workspace(one: Package | None, other: Package | None) -> bool:
    if one is None or other is None:
        return one is other
    return one is other or (bool(one.workspace) and one.workspace is other.workspace)


@once
def members(index: Index, package: Package) -> list[Package]:
    """The packages of its workspace, itself among them."""
    folders = (path.rpartition("/")[0] for path in index.named("Cargo.toml"))
    found = (one for folder in folders for one in packages_around(index, folder)[:1])
    return list(dict.fromkeys([package, *(one for one in found if share_workspace(one, package))]))


def programs(package: Package) -> list[str]:
    """The paths at which its binaries begin."""
    return [target.root for target in package.targets if target.kind is TargetKind.BIN]


def is_application(file: SourceFile) -> bool:
    """It belongs to a program, or to a crate that only the workspace's programs can use."""
    if (package := package_of(file)) is None:
        return False
    about = package.manifest.get("package")
    about = about if isinstance(about, dict) else {}
    if programs(package):
        # Settings for docs.rs mark a library that has a command on the side.
        return "'docs'" not in str(about.get("metadata"))
    # The registry refuses a crate with no description or licence.
    is_described = "description" in about and ("license" in about or "license-file" in about)
    is_public = is_described and about.get("publish", True)
    return not is_public and any(map(programs, members(file.index, package)))
