"""One file of an index, as project rules see it."""

from __future__ import annotations

import re
from collections.abc import Hashable
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from vglint.index.roles import roles_by_attributes
from vglint.index.summary import Summary
from vglint.languages.dialects import DIALECTS, TEXT, UNKNOWN, Dialect, manifest_language
from vglint.languages.facts import Fact, UnreadError
from vglint.languages.language import language_named
from vglint.languages.outline import definitions, regions
from vglint.languages.source import Source
from vglint.model.folders import roles_by_folder
from vglint.model.outline import Definition
from vglint.model.resolution import Gap, Import, Loading, Manifest, MissingName
from vglint.model.roles import Role
from vglint.model.span import Span, mask
from vglint.secrets.redaction import starred

if TYPE_CHECKING:
    from vglint.config.settings import FileSettings
    from vglint.index.change import FileChange
    from vglint.index.index import Index

T = TypeVar("T")

_TEST_NAME = re.compile(r"^test_.*\.py$|_test\.(?:go|py)$|^tests\.|\.(?:test|spec)\.[cm]?[jt]s")


class SourceFile:
    """Everything here is worked out on first use."""

    def __init__(self, index: Index, path: str, dialect: Dialect) -> None:
        self.index = index
        self.path = path
        self.folder, _, self.name = path.rpartition("/")
        self.dialect = dialect.name
        self.language = dialect.language
        self.memo: dict[Hashable, Any] = {}
        self.edit: FileChange | None = None
        """How it differs from before, if it is on the later side of a change."""
        self.trusts_header = True
        """False where a generator's header is known to have been written by hand."""
        self._unread_facts: set[Fact[Any]] = set()

    def __repr__(self) -> str:
        return f"SourceFile({self.path!r})"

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
        is_named_so = self.settings.roles is None and _TEST_NAME.search(self.name) is not None
        return is_named_so or Role.TEST in self._roles_by_path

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
        return bool(self.unread) and (not is_data or self.edit is not None)

    @property
    def partly_unread(self) -> Span | None:
        """Where the code is nested too deeply to follow."""
        return self.summary.partly_unread

    def fact(self, fact: Fact[T]) -> T:
        if fact not in self.memo:
            try:
                self.memo[fact] = self.index.summaries.fact(self, fact)
            except UnreadError:
                self.memo[fact] = fact(Source("", DIALECTS[self.dialect]))
                self._unread_facts.add(fact)
        value: T = self.memo[fact]
        return value

    def known(self, fact: Fact[T]) -> T | None:
        """A fact, or None if the file could not be read: an empty file would lack every name."""
        value = self.fact(fact)
        return None if fact in self._unread_facts or self.partly_unread else value

    @cached_property
    def imports(self) -> list[Import]:
        return list(language_named(self.language).imports(self))

    def loading(self, statement: Import) -> Loading:
        """When an import takes effect, after a closer and costlier look than `statement` had."""
        runs_on_load = language_named(self.language).runs_on_load
        if statement.loading is Loading.EAGER and not runs_on_load(self, statement):
            return Loading.ERASED
        return statement.loading

    @property
    def missing_names(self) -> list[MissingName]:
        """The names that it takes from modules that lack them."""
        return list(language_named(self.language).missing_names(self))

    @property
    def missing_mocks(self) -> list[MissingName]:
        """The names that it mocks in modules that lack them."""
        return list(language_named(self.language).missing_mocks(self))

    @cached_property
    def gaps(self) -> list[Gap]:
        """The kinds of check that its imports need, and that cannot be made."""
        return list(language_named(self.language).gaps(self))

    @cached_property
    def manifest(self) -> Manifest | None:
        """What the file declares, if it is a manifest."""
        language = manifest_language(self.path)
        return language_named(language).manifest(self.index, self.path) if language else None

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
        if marked and self.edit and self.edit.before:
            marked &= self.edit.before._roles_by_path
        return roles_by_folder(self.folder) | marked

    @cached_property
    def roles(self) -> Role:
        """A change cannot hide a file that it edits by making it look generated."""
        if self.settings.roles is not None or self.is_vendored:
            return self._roles_by_path
        roles = language_named(self.language).roles(self, self._roles_by_path)
        if self.summary.generated and self.trusts_header:
            roles |= Role.GENERATED
        before = self.edit.before if self.edit and Role.GENERATED in roles else None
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
        if not self.edit or self.edit.before or Role.GENERATED not in self.roles:
            return False
        standing = roles_by_folder(self.folder)
        standing |= roles_by_attributes(self.edit.change.before, self.path)
        standing = language_named(self.language).roles(self, standing)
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
        return mask(text.split("\n"), self.summary.secrets) if text else []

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
