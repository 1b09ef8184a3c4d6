"""What `package.json` files say. A malformed file, or a field of the wrong type, says nothing."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import msgspec

from vglint.model.memo import once
from vglint.model.paths import join

if TYPE_CHECKING:
    from vglint.index.index import Index

_DEPENDENCY_FIELDS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")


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
        value = self.fields.get(field)
        entries = value.items() if isinstance(value, dict) else ()
        return {key: text for key, text in entries if isinstance(text, str)}

    @cached_property
    def dependencies(self) -> dict[str, str]:
        """The version wanted of each package, whatever it is needed for."""
        return {
            name: version
            for field in _DEPENDENCY_FIELDS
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
def package_at(index: Index, path: str) -> Package:
    folder = path.rpartition("/")[0]
    try:
        return Package(folder, msgspec.json.decode(index.read(path) or "", type=dict[str, object]))
    except (msgspec.DecodeError, RecursionError):
        return Package(folder, {}, is_malformed=True)


@once
def packages_above(index: Index, folder: str) -> list[Package]:
    """The package that a folder is in, then the workspaces around that."""
    packages = (package_at(index, path) for path in index.above(folder, "package.json"))
    return [package for package in packages if not package.only_sets_module_type]


def nearest_package(index: Index, folder: str) -> Package | None:
    return next(iter(packages_above(index, folder)), None)
