"""What every format is given."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module

from vglint.engine.lint import Outcome
from vglint.index.index import Index
from vglint.model.findings import Finding

FORMATS = ("full", "concise", "json")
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


def renderer(output_format: str) -> Callable[[Report], Iterator[Segment]]:
    module = import_module(f"vglint.report.{output_format}")
    render: Callable[[Report], Iterator[Segment]] = module.render
    return render
