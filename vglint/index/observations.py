"""What a result took from outside its snapshot, so that it can be reused while that holds."""

import os
from collections.abc import Callable, Mapping
from typing import NamedTuple

from msgspec import Struct

from vglint.model.text import digest
from vglint.snapshot.git import IgnoreRules
from vglint.snapshot.project import Project


class Stamp(NamedTuple):
    mode: int
    size: int
    modified: int
    changed: int
    """Unlike the time of modification, no tool can set this back."""


def stamp_of(location: str) -> Stamp | None:
    try:
        status = os.stat(location)
    except (OSError, ValueError):
        return None
    return Stamp(status.st_mode, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def ignore_test(project: Project) -> Callable[[str], bool]:
    return IgnoreRules(project.repository).cover if project.repository else project.ignores


class Observations(Struct):
    stamps: dict[str, Stamp | None] = {}
    """By path: absolute, or relative to the project root."""
    variables: dict[str, str] = {}
    """Digests of the values, which may be secret."""
    ignored: dict[str, bool] = {}
    is_fleeting: bool = False
    """Whether the result also rests on something that cannot be checked, such as the clock."""

    def hold(self, project: Project, variables: Mapping[str, str]) -> bool:
        root, ignores = str(project.root), ignore_test(project)
        return (
            not self.is_fleeting
            and all(digest(variables.get(name, "")) == was for name, was in self.variables.items())
            and all(stamp_of(os.path.join(root, path)) == was for path, was in self.stamps.items())
            and all(ignores(path) == was for path, was in self.ignored.items())
        )
