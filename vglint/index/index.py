"""The files of one snapshot."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator
from functools import cached_property
from typing import Any, Protocol, TypeVar

from vglint.config.settings import Settings
from vglint.index.environment import Environment, InstalledFile
from vglint.index.file import SourceFile
from vglint.index.summary import Summary
from vglint.languages.dialects import OTHER, UNKNOWN, Dialect, dialect_of, is_media
from vglint.languages.facts import Fact
from vglint.model.paths import folders_up, join
from vglint.model.text import decode
from vglint.snapshot.base import Snapshot, is_environment

T = TypeVar("T")


class Summaries(Protocol):
    """Where an index gets what its files' bytes decide."""

    def summary(self, file: SourceFile, as_test: bool) -> Summary:
        """`as_test` leaves out the rules and facts that have no use for tests."""

    def fact(self, file: SourceFile, fact: Fact[T]) -> T:
        """Raises UnreadError."""

    def installed_fact(self, file: InstalledFile, fact: Fact[T]) -> T:
        """Raises UnreadError."""


class Index:
    """Paths are relative to the project root, with forward slashes; the root itself is ''."""

    def __init__(
        self,
        snapshot: Snapshot,
        settings: Settings,
        environment: Environment,
        *,
        in_change: bool = False,
        is_partial: bool = False,
    ) -> None:
        self.snapshot = snapshot
        self.settings = settings
        self.environment = environment
        self.summaries = environment.summaries
        self.in_change = in_change
        """Whether this is one side of a comparison. A rule that reports a group once must then
        report every member, with one `cluster`; the engine keeps the member that changed."""
        self.is_partial = is_partial
        """Whether it holds only the files of an edit. The guard judges the whole project if it
        finds anything here, so a rule must then excuse nothing for being missing."""
        self.memo: dict[Hashable, Any] = {}
        self.paths = snapshot.paths
        """Every file, whatever its language."""
        self.files = {
            path: SourceFile(self, path, dialect)
            for path in snapshot.paths
            if (dialect := dialect_of(path) or self._other_dialect(path))
        }
        """The files that vglint reads, excluded and vendored ones too."""

    def _other_dialect(self, path: str) -> Dialect | None:
        if any(rule.reads(path) for rule in self.settings.file.rules):
            return OTHER
        return None if is_media(path) else UNKNOWN

    @cached_property
    def own_files(self) -> list[SourceFile]:
        """The files that are neither excluded nor vendored."""
        return [file for file in self.files.values() if file.is_own]

    def read(self, path: str) -> str | None:
        """The text of a manifest or the like; None if it is missing, unreadable or too large."""
        if path not in self.paths or self.snapshot.size(path) > self.settings.max_file_size:
            return None
        try:
            return decode(self.snapshot.read(path))
        except OSError:
            return None

    def children(self, folder: str) -> Collection[str]:
        """The names of the files and folders in a folder."""
        return self._folders.get(folder, ())

    def file(self, path: str) -> SourceFile | None:
        return self.files.get(path)

    def is_file(self, path: str) -> bool:
        return path in self.paths

    def may_hide(self, path: str) -> bool:
        """Whether something unseen may be at a path: git ignores it, or it is behind a link, in
        a submodule or outside the project. Slow: ask only before calling a module absent."""
        if path.startswith(("/", "../")) or path == ".." or is_environment(path):
            return True
        return not self.snapshot.opaque.isdisjoint(folders_up(path)) or (
            self.environment.ignores(path)
        )

    def is_folder(self, path: str) -> bool:
        return path in self._folders

    def named(self, name: str) -> list[str]:
        """The paths of all files with this name."""
        return self._by_name.get(name, [])

    def above(self, folder: str, name: str) -> Iterator[str]:
        """The files with this name in a folder and those around it, nearest first."""
        for candidate in folders_up(folder):
            if (path := join(candidate, name)) in self.paths:
                yield path

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in self.paths:
            by_name[path.rpartition("/")[2]].append(path)
        return dict(by_name)

    @cached_property
    def _folders(self) -> dict[str, dict[str, None]]:
        folders: dict[str, dict[str, None]] = {"": {}}
        for path in self.paths:
            is_known = False
            while not is_known:
                path, _, name = path.rpartition("/")
                is_known = path in folders
                folders.setdefault(path, {})[name] = None
        return folders
