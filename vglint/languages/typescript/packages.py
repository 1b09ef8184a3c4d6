"""What `package.json` files say. A malformed file, or a field of the wrong type, says nothing."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from vglint.index.files import Files
from vglint.index.index import Index
from vglint.languages.typescript.json_files import json_at, table
from vglint.model.memo import once
from vglint.model.paths import folders_up, join

MANIFESTS = ("package.json", "package.yaml")
DEPENDENCY_FIELDS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")


@dataclass(frozen=True, eq=False)
class Package:
    folder: str
    fields: Mapping[str, object]
    is_malformed: bool = False
    """Its fields are unknown, which is not the same as absent."""

    def text(self, field: str) -> str:
        value = self.fields.get(field)
        return value if isinstance(value, str) else ""

    def table(self, field: str) -> dict[str, str]:
        entries = table(self.fields.get(field)).items()
        return {key: text for key, text in entries if isinstance(text, str)}

    @cached_property
    def dependencies(self) -> dict[str, str]:
        """The version wanted of each package, whatever it is needed for."""
        return {
            name: version
            for field in DEPENDENCY_FIELDS
            for name, version in self.table(field).items()
        }

    @cached_property
    def has_commands(self) -> bool:
        return bool(self.text("bin") or self.table("bin") or self.table("directories").get("bin"))

    @property
    def only_sets_module_type(self) -> bool:
        """Such a file tells Node how to load a folder, and starts no package of its own."""
        return not self.is_malformed and self.fields.keys() == {"type"}

    def path(self, relative: str) -> str:
        return join(self.folder, relative)


@once
def package_at(files: Files, path: str) -> Package:
    document = json_at(files, path)
    return Package(path.rpartition("/")[0], table(document.value), bool(document.problem))


@once
def packages_above(index: Index, folder: str) -> list[Package]:
    """The package that a folder is in, then the workspaces around that."""
    paths = (
        next(filter(index.is_file, (join(up, name) for name in MANIFESTS)), "")
        for up in folders_up(folder)
    )
    packages = (package_at(index, path) for path in paths if path)
    return [package for package in packages if not package.only_sets_module_type]


def nearest_package(index: Index, folder: str) -> Package | None:
    return next(iter(packages_above(index, folder)), None)
