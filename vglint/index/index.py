"""The files of one snapshot, and the languages that read them.

The three refer to each other, so they share a module. All of it is worked out on first use.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import Any, Protocol, TypeVar

from vglint.config.settings import FileSettings, Settings
from vglint.index.environment import Environment
from vglint.index.layout import Layout
from vglint.index.roles import roles_by_attributes
from vglint.index.summary import Summary
from vglint.model.folders import roles_by_folder
from vglint.model.memo import once
from vglint.model.outline import Definition
from vglint.model.paths import folders_up, join
from vglint.model.resolution import Gap, Import, Loading, Manifest, MissingName
from vglint.model.roles import Role
from vglint.model.span import Place, Span, mask
from vglint.model.text import decode
from vglint.secrets.redaction import starred
from vglint.snapshot.base import Snapshot, is_environment
from vglint.syntax.dialects import (
    DIALECTS,
    EMBEDDING,
    NOTEBOOK,
    TEXT,
    UNKNOWN,
    Dialect,
    manifest_language,
)
from vglint.syntax.facts import Fact, UnreadError
from vglint.syntax.notebooks import notebook_of
from vglint.syntax.outline import definitions, regions
from vglint.syntax.source import Source, Syntax

T = TypeVar("T")

MOST_SEARCHED = 32 * 2**20
_NOTEBOOK_ALLOWANCE = 16
_TEST_NAME = re.compile(r"^test_.*\.py$|_test\.(?:go|py)$|^tests\.|\.(?:test|spec)\.[cm]?[jt]s")


@dataclass(frozen=True, kw_only=True)
class Language:
    """What an adapter provides. Its syntax and facts see one file; the rest see the project."""

    syntax: Syntax = field(default_factory=Syntax)
    facts: tuple[Fact[Any], ...] = ()
    """Gathered from every file while its tree is at hand."""
    roles: Callable[[SourceFile, Role], Role] = lambda file, by_folder: by_folder
    """Corrects the roles that a file's folders suggest, by the language's own conventions."""
    inherited_markers: Callable[[SourceFile], Collection[str]] = lambda file: ()
    """Markers, as `tool:code`, that other files switch on for the whole of this one."""
    imports: Callable[[SourceFile], Iterable[Import]] = lambda file: ()
    """Every module that the file names, resolved. One that it may do without has no absence."""
    missing_names: Callable[[SourceFile], Iterable[MissingName]] = lambda file: ()
    missing_mocks: Callable[[SourceFile], Iterable[MissingName]] = lambda file: ()
    gaps: Callable[[SourceFile], Iterable[Gap]] = lambda file: ()
    unit: Callable[[SourceFile], str | None] = attrgetter("path")
    """The path that stands for the file in cycles; None if it takes no part in them."""
    runs_on_load: Callable[[SourceFile, Import], bool] = lambda file, statement: True
    """A closer and costlier look at an eager import, asked only where it may close a cycle."""
    manifest: Callable[[Index, str], Manifest] = lambda index, path: Manifest()
    """Reads a file that `manifest_language` gives to this language."""


class Summaries(Protocol):
    """Where an index gets what its files' bytes decide."""

    def summary(self, file: SourceFile, as_test: bool) -> Summary:
        """`as_test` leaves out the rules and facts that have no use for tests."""

    def fact(self, file: SourceFile, fact: Fact[T]) -> T:
        """Raises UnreadError."""


class Index:
    """Paths are relative to the project root, with forward slashes; the root itself is ''."""

    def __init__(
        self,
        snapshot: Snapshot,
        settings: Settings,
        environment: Environment,
        summaries: Summaries,
        languages: Callable[[str], Language],
        layout: Layout,
        *,
        in_change: bool = False,
        is_partial: bool = False,
    ) -> None:
        self.snapshot = snapshot
        self.settings = settings
        self.environment = environment
        self.summaries = summaries
        self.languages = languages
        self.layout = layout
        self.earlier: Index | None = None
        """The other side, if this is the later side of a change."""
        self.in_change = in_change
        """Whether this is one side of a comparison. A rule that reports a group once must then
        report every member, with one `cluster`; the engine keeps the member that changed."""
        self.is_partial = is_partial
        """Whether it holds only the files of an edit. The guard judges the whole project if it
        finds anything here, so a rule must then excuse nothing for being missing."""
        self.memo: dict[Hashable, Any] = {}
        self.paths = snapshot.paths
        """Every file, whatever its language."""
        self.files = SourceFiles(self)
        """The files that vglint reads, excluded and vendored ones too."""
        self.edited: list[SourceFile] = []
        """The files that differ from before, if this is the later side of a change."""
        self._content_ids: dict[str, str] = {}

    @cached_property
    def own_files(self) -> list[SourceFile]:
        """The files that are neither excluded nor vendored."""
        return [self.files[path] for path in self.own_paths()]

    @once
    def files_in(self, language: str) -> list[SourceFile]:
        """The own files of one language."""
        return [self.files[path] for path in self.own_paths(language)]

    def own_paths(self, language: str = "") -> Sequence[str]:
        """Of one language, or of all. Unlike the files, these cost nothing after an edit."""
        layout = self.layout
        if (paths := layout.memo.get(key := (Index.own_paths, language))) is None:
            paths = layout.memo[key] = [
                path
                for path, dialect in layout.dialects.items()
                if language in ("", dialect.language) and self._is_own(path)
            ]
        # A change cannot hide a file that it edits by marking it as vendored.
        hidden = [
            file.path
            for file in self.edited
            if language in ("", file.language) and file.is_own and not self._is_own(file.path)
        ]
        return sorted([*paths, *hidden]) if hidden else paths

    def foreign_files(self, language: str) -> list[SourceFile]:
        """The excluded and vendored files of a language."""
        layout = self.layout
        if (paths := layout.memo.get(key := (Index.foreign_files, language))) is None:
            paths = layout.memo[key] = [
                path
                for path, dialect in layout.dialects.items()
                if dialect.language == language and not self._is_own(path)
            ]
        return [self.files[path] for path in paths]

    def _is_own(self, path: str) -> bool:
        known = self.layout.is_own
        if path not in known:
            file = self.files[path]
            unedited = SourceFile(self, path, DIALECTS[file.dialect]) if file.is_edited else file
            known[path] = unedited.is_own
        return known[path]

    def content_id(self, path: str) -> str:
        """Git's id for a file's bytes; empty if it cannot be opened, or is too large to search."""
        if (known := self._content_ids.get(path)) is None:
            try:
                size = self.snapshot.size(path)
                is_huge = size > MOST_SEARCHED and size > self.settings.max_file_size
                known = "" if is_huge else self.snapshot.content_id(path)
            except OSError:
                known = ""
            self._content_ids[path] = known
        return known

    def read(self, path: str) -> str | None:
        """The text of a manifest or the like; None if it is missing, unreadable or too large."""
        if path not in self.paths or self.is_too_large(path):
            return None
        try:
            return decode(self.snapshot.read(path))
        except OSError:
            return None

    def is_too_large(self, path: str) -> bool:
        """Most of a notebook is the pictures that it drew, which are not parsed."""
        allowance = _NOTEBOOK_ALLOWANCE if path.endswith(f".{NOTEBOOK}") else 1
        return self.snapshot.size(path) > allowance * self.settings.max_file_size

    def children(self, folder: str) -> Collection[str]:
        """The names of the files and folders in a folder."""
        return self.layout.folders.get(folder, ())

    def file(self, path: str) -> SourceFile | None:
        return self.files[path] if path in self.layout.dialects else None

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
        return path in self.layout.folders

    def named(self, name: str) -> list[str]:
        """The paths of all files with this name."""
        return self.layout.by_name.get(name, [])

    def above(self, folder: str, name: str) -> Iterator[str]:
        """The files with this name in a folder and those around it, nearest first."""
        for candidate in folders_up(folder):
            if (path := join(candidate, name)) in self.paths:
                yield path


class SourceFiles(Mapping[str, "SourceFile"]):
    """By path. Each is made when it is first asked for, since an edit concerns only a few."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._dialects = index.layout.dialects
        self._made: dict[str, SourceFile] = {}

    def __getitem__(self, path: str) -> SourceFile:
        if (file := self._made.get(path)) is None:
            file = self._made[path] = SourceFile(self._index, path, self._dialects[path])
        return file

    def __contains__(self, path: object) -> bool:
        return path in self._dialects

    def __iter__(self) -> Iterator[str]:
        return iter(self._dialects)

    def __len__(self) -> int:
        return len(self._dialects)


class SourceFile:
    """One file of an index, as project rules see it."""

    def __init__(self, index: Index, path: str, dialect: Dialect) -> None:
        self.index = index
        self.path = path
        self.folder, _, self.name = path.rpartition("/")
        self.dialect = dialect.name
        self.language = dialect.language
        self.memo: dict[Hashable, Any] = {}
        self.is_edited = False
        """Whether it is on the later side of a change, and differs from before."""
        self.before: SourceFile | None = None
        """What it was, if it is edited and not new."""
        self.trusts_header = True
        """False where a generator's header is known to have been written by hand."""
        self._unread_facts: set[Fact[Any]] = set()

    def __repr__(self) -> str:
        return f"SourceFile({self.path!r})"

    @property
    def adapter(self) -> Language:
        return self.index.languages(self.language)

    def source_of(self, text: str) -> Source:
        """Any text, read as this file would be."""
        seconds = self.index.settings.parse_timeout
        return Source(text, DIALECTS[self.dialect], self.adapter.syntax, seconds)

    @cached_property
    def summary(self) -> Summary:
        return self.index.summaries.summary(self, self.looks_like_a_test)

    @cached_property
    def full_summary(self) -> Summary:
        """With every file rule that applies, though the path misled the first parse."""
        if self.looks_like_a_test and not self.is_plainly_a_test:
            return self.index.summaries.summary(self, False)
        return self.summary

    @property
    def is_plainly_a_test(self) -> bool:
        """Whether it is a test that looks like one, and so lacks the `in_tests=False` facts."""
        return self.looks_like_a_test and Role.TEST in self.roles

    @cached_property
    def looks_like_a_test(self) -> bool:
        """A guess from the path alone. It spares work, and never changes what is reported."""
        if self.language == TEXT:
            return False
        return self.is_named_as_a_test or Role.TEST in self._roles_by_path

    @property
    def is_named_as_a_test(self) -> bool:
        return self.settings.roles is None and _TEST_NAME.search(self.name) is not None

    @property
    def line_count(self) -> int:
        return self.summary.line_count

    @property
    def lines_outside_tests(self) -> int:
        """Inline test modules are left out, so that testing a file never makes it too long."""
        test_rows = {
            row
            for region in self.fact(regions)
            if Role.TEST in region.role
            for row in range(region.first_row, min(region.last_row, self.line_count) + 1)
        }
        return self.line_count - len(test_rows)

    @property
    def unread(self) -> str:
        """Why the file was skipped, if it was. Its facts are then those of an empty file."""
        return self.summary.unread

    @property
    def is_left_out(self) -> bool:
        """Whether it is unread, and a user should hear that. A scan passes over data files."""
        is_data = self.dialect in ("config", UNKNOWN.name)
        return bool(self.unread) and (not is_data or self.is_edited)

    @property
    def partly_unread(self) -> Span | None:
        """Where the code is nested too deeply to follow."""
        return self.summary.partly_unread

    def fact(self, fact: Fact[T]) -> T:
        if fact not in self.memo:
            try:
                self.memo[fact] = self.index.summaries.fact(self, fact)
            except UnreadError:
                self.memo[fact] = fact(Source("", DIALECTS[self.dialect], self.adapter.syntax))
                self._unread_facts.add(fact)
        value: T = self.memo.pop(fact) if fact.is_bulky else self.memo[fact]
        return value

    def known(self, fact: Fact[T]) -> T | None:
        """A fact, or None if the file could not be read: an empty file would lack every name."""
        value = self.fact(fact)
        return None if fact in self._unread_facts or self.partly_unread else value

    @cached_property
    def imports(self) -> list[Import]:
        return list(self.adapter.imports(self))

    def loading(self, statement: Import) -> Loading:
        """When an import takes effect, after a closer and costlier look than `statement` had."""
        runs_on_load = self.adapter.runs_on_load
        if statement.loading is Loading.EAGER and not runs_on_load(self, statement):
            return Loading.ERASED
        return statement.loading

    @property
    def missing_names(self) -> list[MissingName]:
        """The names that it takes from modules that lack them."""
        return list(self.adapter.missing_names(self))

    @property
    def missing_mocks(self) -> list[MissingName]:
        """The names that it mocks in modules that lack them."""
        return list(self.adapter.missing_mocks(self))

    @cached_property
    def gaps(self) -> list[Gap]:
        """The kinds of check that its imports need, and that cannot be made."""
        return list(self.adapter.gaps(self))

    @cached_property
    def manifest(self) -> Manifest | None:
        """What the file declares, if it is a manifest."""
        language = manifest_language(self.path)
        return self.index.languages(language).manifest(self.index, self.path) if language else None

    @property
    def definitions(self) -> list[Definition]:
        return self.fact(definitions)

    def definition_at(self, row: int) -> Definition | None:
        """The innermost definition that covers a row."""
        around = [one for one in self.definitions if one.first_row <= row <= one.last_row]
        return min(around, key=lambda one: one.last_row - one.first_row, default=None)

    @cached_property
    def settings(self) -> FileSettings:
        return self.index.settings.for_path(self.path)

    def options(self, schema: type[T]) -> T:
        """The options that apply to this file, of the rule that declared `schema`."""
        options: T = self.settings.options[schema]
        return options

    @cached_property
    def is_vendored(self) -> bool:
        """Known from the path alone, so that vendored code is parsed only when it is imported."""
        return Role.VENDORED in self._roles_by_path

    @property
    def is_own(self) -> bool:
        """Whether it is neither vendored nor excluded."""
        return not self.is_vendored and not self.index.settings.excludes(self.path)

    @cached_property
    def _roles_by_path(self) -> Role:
        if self.settings.roles is not None:
            return self.settings.roles
        marked = roles_by_attributes(self.index, self.path)
        if marked and self.before:
            marked &= self.before._roles_by_path
        return roles_by_folder(self.folder) | marked

    @cached_property
    def roles(self) -> Role:
        """A change cannot hide a file that it edits by making it look generated."""
        if self.settings.roles is not None or self.is_vendored:
            return self._roles_by_path
        roles = self.adapter.roles(self, self._roles_by_path)
        if self.summary.generated and self.trusts_header:
            roles |= Role.GENERATED
        before = self.before if Role.GENERATED in roles else None
        if before and not before.unread and Role.GENERATED not in before.roles:
            return roles & ~Role.GENERATED
        return roles

    @property
    def roles_by_attributes(self) -> Role:
        """What `.gitattributes` calls it, even where the change at hand is not judged by that."""
        return roles_by_attributes(self.index, self.path)

    @property
    def is_newly_marked(self) -> bool:
        """Whether it is new, and is taken for generated only on the word of the same change."""
        earlier = self.index.earlier if self.is_edited else None
        if not earlier or self.before or Role.GENERATED not in self.roles:
            return False
        standing = roles_by_folder(self.folder)
        standing |= roles_by_attributes(earlier, self.path)
        standing = self.adapter.roles(self, standing)
        return self.settings.roles is None and Role.GENERATED not in standing

    def roles_at(self, row: int) -> Role:
        """The file's roles, and those of any region around the row."""
        roles = self.roles
        for region in self.fact(regions):
            if region.first_row <= row <= region.last_row:
                roles |= region.role
        return roles

    @cached_property
    def lines(self) -> list[str]:
        """The text with secrets masked, read from the snapshot. Row `n` is `lines[n - 1]`."""
        text = None if self.unread else self.index.read(self.path)
        if text and self.dialect in EMBEDDING:
            text = self.source_of(text).content
        return mask(text.split("\n"), self.summary.secrets) if text else []

    def place(self, span: Span) -> Place:
        """Where a span stands in the file as it is stored. Only in a notebook do the two differ."""
        if self.dialect != NOTEBOOK or self.unread:
            return Place(span)
        return Place(*notebook_of(self.index.read(self.path) or "").place(span))

    def excerpt(self, span: Span) -> str:
        """The text of a span on one line, with secrets masked; empty if the text is not at hand."""
        lines = self.lines[span.row - 1 : span.end_row]
        if lines:
            lines[-1] = lines[-1][: span.end_column - 1]
            lines[0] = lines[0][span.column - 1 :]
        return starred(" ".join(" ".join(lines).split()))

    @cached_property
    def line_times(self) -> dict[int, int]:
        """When each row was committed, in epoch seconds. Slow; empty outside git."""
        self.index.environment.observations.is_fleeting = True
        snapshot = self.index.snapshot
        if snapshot.repository is None:
            return {}
        return snapshot.repository.line_times(self.path, snapshot.read(self.path))
