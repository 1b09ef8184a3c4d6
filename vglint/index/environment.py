"""What lies outside every snapshot: installed packages, and the files that git ignores."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Collection, Hashable, Mapping
from pathlib import Path
from typing import Any, Protocol, TypeVar

from vglint.index.observations import Observations
from vglint.model.text import decode, digest
from vglint.snapshot.project import Project, ignore_test
from vglint.snapshot.stamps import Stamp, stamp_of
from vglint.syntax.dialects import Dialect, dialect_of
from vglint.syntax.facts import Fact, UnreadError

T = TypeVar("T")

# Past this, learning a package's names would take longer than a hook may.
_MAX_BYTES = 2**20
_MAX_SEARCHED_BYTES = 2**24


class InstalledFacts(Protocol):
    def installed_fact(self, file: InstalledFile, fact: Fact[T]) -> T:
        """Raises UnreadError."""


class Environment:
    """Paths are absolute, or relative to the project root. Links are followed.

    It notes all that it was asked, so that results can be reused for as long as the answers hold.
    """

    def __init__(self, project: Project, facts: InstalledFacts, variables: Mapping[str, str]):
        self.memo: dict[Hashable, Any] = {}
        self.facts = facts
        self.observations = Observations()
        self._project = project
        self._ignores = ignore_test(project)
        self.variables = variables
        """For a program that is started. What a result rests on is read with `variable`."""
        self._files: dict[str, InstalledFile] = {}

    def location(self, path: str) -> str:
        return os.path.join(self._project.root, path)

    def stamp(self, path: str) -> Stamp | None:
        stamps = self.observations.stamps
        if path not in stamps:
            stamps[path] = stamp_of(self.location(path))
        return stamps[path]

    def is_file(self, path: str) -> bool:
        return (stamp := self.stamp(path)) is not None and stat.S_ISREG(stamp.mode)

    def is_folder(self, path: str) -> bool:
        return (stamp := self.stamp(path)) is not None and stat.S_ISDIR(stamp.mode)

    def children(self, folder: str) -> Collection[str]:
        try:
            return sorted(os.listdir(self.location(folder))) if self.is_folder(folder) else ()
        except OSError:
            return ()

    def read(self, path: str) -> str | None:
        """None if the file is missing, unreadable or too large."""
        stamp = self.stamp(path)
        if stamp is None or not stat.S_ISREG(stamp.mode) or stamp.size > _MAX_BYTES:
            return None
        try:
            with open(self.location(path), "rb", buffering=0) as file:
                return decode(file.readall())
        except OSError:
            return None

    def mentions(self, path: str, pattern: bytes) -> bool:
        """Whether a file may match. It serves for one that is too large or too odd to parse."""
        stamp = self.stamp(path)
        if stamp is None or not stat.S_ISREG(stamp.mode) or stamp.size > _MAX_SEARCHED_BYTES:
            return True
        try:
            return re.search(pattern, Path(self.location(path)).read_bytes()) is not None
        except OSError:
            return True

    def file(self, path: str) -> InstalledFile | None:
        if path not in self._files and (dialect := dialect_of(path)) and self.is_file(path):
            self._files[path] = InstalledFile(self, path, dialect)
        return self._files.get(path)

    def real_path(self, path: str) -> str:
        """Where the links in a path lead; relative to the root if that is inside the project."""
        self.stamp(path)
        real = Path(os.path.realpath(self.location(path)))
        is_inside = real.is_relative_to(self._project.root)
        return self._project.relative(real) if is_inside else real.as_posix()

    def variable(self, name: str) -> str:
        value = self.variables.get(name, "")
        self.observations.variables[name] = digest(value)
        return value

    def ignores(self, path: str) -> bool:
        """Whether git's ignore rules cover a path, which need not exist. May start a process."""
        ignored = self.observations.ignored
        if path not in ignored:
            ignored[path] = self._ignores(path)
        return ignored[path]


class InstalledFile:
    """No rule runs on it: it is parsed only for the facts that are asked of it."""

    def __init__(self, environment: Environment, path: str, dialect: Dialect) -> None:
        self.environment = environment
        self.path = path
        self.folder, _, self.name = path.rpartition("/")
        self.dialect = dialect.name
        self.language = dialect.language
        self.memo: dict[Hashable, Any] = {}

    def known(self, fact: Fact[T]) -> T | None:
        """A fact, or None if the file could not be read."""
        if fact not in self.memo:
            try:
                self.memo[fact] = self.environment.facts.installed_fact(self, fact)
            except UnreadError:
                self.memo[fact] = None
        value: T | None = self.memo[fact]
        return value
