"""What every format is given."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module

from vglint.engine.lint import Crash, Outcome
from vglint.index.index import Index
from vglint.model.findings import Finding

FORMATS = ("full", "concise", "json", "sarif", "github", "gitlab")
FORMATS_FOR_PEOPLE = ("full", "concise")

Segment = tuple[str, str]
"""Text, and the style that a terminal shows it in."""


def shown_path(index: Index, path: str) -> str:
    """A project's path, from the current directory."""
    return os.path.relpath(os.path.join(index.snapshot.root, path)).replace(os.sep, "/")


@dataclass(frozen=True)
class Entry:
    finding: Finding
    index: Index

    def filename(self, path: str | None = None) -> str:
        """The finding's file, or another in its project, from the current directory."""
        return shown_path(self.index, path or self.finding.path)

    @property
    def lines(self) -> list[str]:
        """The text of the finding's file, with secrets masked."""
        file = self.index.files.get(self.finding.path)
        return file.lines if file else []


@dataclass(frozen=True)
class Report:
    """The outcome for each project that the command's paths lie in."""

    projects: list[tuple[Index, Outcome]]

    @cached_property
    def entries(self) -> list[Entry]:
        return [
            Entry(finding, index)
            for index, outcome in self.projects
            for finding in outcome.findings
        ]

    @cached_property
    def crashes(self) -> list[Crash]:
        return [crash for _, outcome in self.projects for crash in outcome.crashes]

    def gravest(self, most: int) -> list[Entry]:
        """For a format with a limit: errors first, and otherwise in order."""
        return sorted(self.entries, key=lambda entry: -entry.finding.severity.rank)[:most]

    def repository_path(self, entry: Entry, path: str | None = None) -> str:
        """A file as a code host names it: from the repository's root. With no one repository,
        the current directory stands in for that, if the file is below it."""
        if len(self.projects) > 1 or entry.index.snapshot.repository is None:
            root = entry.index.snapshot.root
            if root.is_relative_to(os.getcwd()):
                return entry.filename(path)
        return path or entry.finding.path


def renderer(output_format: str) -> Callable[[Report], Iterator[Segment]]:
    module = import_module(f"vglint.report.{output_format}")
    render: Callable[[Report], Iterator[Segment]] = module.render
    return render
