"""What every format is given."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from vglint.model.span import mask
from vglint.model.text import decode

if TYPE_CHECKING:
    from vglint.config.loading import ConfigFile
    from vglint.model.findings import Finding
    from vglint.model.result import Crash, Result
    from vglint.snapshot.base import Snapshot

FORMATS = ("full", "concise", "json", "sarif", "github", "gitlab")
FORMATS_FOR_PEOPLE = ("full", "concise")

Segment = tuple[str, str]
"""Text, and the style that a terminal shows it in."""


def shown_path(snapshot: Snapshot, path: str) -> str:
    """A project's path, from the current directory."""
    return os.path.relpath(os.path.join(snapshot.root, path)).replace(os.sep, "/")


class CheckedProject:
    def __init__(self, snapshot: Snapshot, config: ConfigFile, result: Result) -> None:
        self.snapshot = snapshot
        self.config = config
        self.result = result
        self._lines: dict[str, list[str]] = {}
        self._filenames: dict[str, str] = {}

    def filename(self, path: str) -> str:
        if path not in self._filenames:
            self._filenames[path] = shown_path(self.snapshot, path)
        return self._filenames[path]

    def lines(self, path: str) -> list[str]:
        """The text of a file that has a finding, with secrets masked."""
        if path not in self._lines and path in self.result.secrets:
            with suppress(OSError):
                lines = decode(self.snapshot.read(path)).split("\n")
                self._lines[path] = mask(lines, self.result.secrets[path])
        return self._lines.get(path, [])


class Entry(NamedTuple):
    finding: Finding
    project: CheckedProject

    def filename(self, path: str | None = None) -> str:
        """The finding's file, or another in its project, from the current directory."""
        return self.project.filename(path or self.finding.path)


class Report:
    """The result for each project that the command's paths lie in."""

    def __init__(self, projects: list[CheckedProject], *, with_unsafe_fixes: bool = False) -> None:
        self.projects = projects
        self.with_unsafe_fixes = with_unsafe_fixes

    def is_fixable(self, finding: Finding) -> bool:
        return finding.fix is not None and (finding.fix.is_safe or self.with_unsafe_fixes)

    @cached_property
    def entries(self) -> list[Entry]:
        return [Entry(finding, one) for one in self.projects for finding in one.result.findings]

    @cached_property
    def crashes(self) -> list[Crash]:
        return [crash for project in self.projects for crash in project.result.crashes]

    def gravest(self, most: int) -> list[Entry]:
        """For a format with a limit: errors first, and otherwise in order."""
        return sorted(self.entries, key=lambda entry: -entry.finding.severity.rank)[:most]

    def repository_path(self, entry: Entry, path: str | None = None) -> str:
        """A file as a code host names it: from the repository's root. With no one repository,
        the current directory stands in for that, if the file is below it."""
        snapshot = entry.project.snapshot
        has_no_one_root = len(self.projects) > 1 or snapshot.repository is None
        if has_no_one_root and snapshot.root.is_relative_to(os.getcwd()):
            return entry.filename(path)
        return path or entry.finding.path


def renderer(output_format: str) -> Callable[[Report], Iterator[Segment]]:
    module = import_module(f"vglint.report.{output_format}")
    render: Callable[[Report], Iterator[Segment]] = module.render
    return render
