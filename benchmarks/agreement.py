"""Comparing a rule's lines with those of another linter, on production code."""

import os
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from vglint.api import NOT_PRODUCTION
from vglint.cli.arguments import group_by_project
from vglint.config.loading import NO_CONFIG
from vglint.config.request import Request
from vglint.config.schema import Config
from vglint.engine.scan import scan
from vglint.workspace.workspace import Workspace

TARGET = 0.98

Lines = set[tuple[str, int]]


class Reading(NamedTuple):
    reported: Lines
    unseen: Lines
    """Those of vglint's lines that the linter never read, which are left out of the score."""


Rival = Callable[[Path, list[str], Lines], Reading]
"""Takes a project's root, its production files and vglint's lines."""


class Score(NamedTuple):
    both: int
    either: int
    ours: int

    @property
    def precision(self) -> float:
        return self.both / self.ours if self.ours else 1

    @property
    def recall(self) -> float:
        theirs = self.either - self.ours + self.both
        return self.both / theirs if theirs else 1

    @property
    def share(self) -> float:
        return self.both / self.either if self.either else 1

    def __str__(self) -> str:
        return f"{self.both} of {self.either} lines ({self.share:.1%})"


def agreement(path: str, rule: str, language: str, rival: Rival) -> Score:
    """Prints the score of one project, and each line that only one side reports."""
    [(project, targets)] = group_by_project([path]).items()
    request = Request(targets, Config(select=[rule]), NO_CONFIG)
    with closing(Workspace(project, os.environ, is_cached=False, jobs=None)) as workspace:
        index, _ = workspace.loaded(request)
        outcome = scan(index, request, workspace.store)
        production = {
            file.path: file
            for file in outcome.files
            if file.language == language and not file.roles & NOT_PRODUCTION
        }
        ours = {(one.path, one.span.row) for one in outcome.findings if one.rule == rule}
        reported, unseen = rival(project.root, list(production), ours)
        theirs = {
            (name, row)
            for name, row in reported
            if name in production and not production[name].roles_at(row) & NOT_PRODUCTION
        }
    ours -= unseen
    score = Score(len(ours & theirs), len(ours | theirs), len(ours))
    left_out = f", less {len(unseen)} that the other did not read" if unseen else ""
    print(f"{path}: {score} in {len(production)} files{left_out}")
    for name, row in sorted(ours ^ theirs):
        print(f"  only {'vglint' if (name, row) in ours else 'the other'}: {name}:{row}")
    return score
