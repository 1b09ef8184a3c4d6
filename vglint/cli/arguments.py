"""The arguments that name a project and its config. Nothing here loads the engine."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path

from vglint.config.loading import NO_CONFIG, ConfigFile, read_config
from vglint.model.errors import UsageError
from vglint.snapshot.project import Project, ProjectFinder


def add_project_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("config and speed")
    source = group.add_mutually_exclusive_group()
    source.add_argument("--config", type=Path, metavar="FILE", help="use this config file")
    source.add_argument("--isolated", action="store_true", help="use no config file")
    group.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")
    group.add_argument(
        "-j", "--jobs", type=positive, metavar="N", help="use at most N cores (default: all)"
    )


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"`{text}` is not a positive whole number")
    return int(text)


def chosen_config(arguments: argparse.Namespace) -> ConfigFile | None:
    if arguments.isolated:
        return NO_CONFIG
    return read_config(arguments.config) if arguments.config else None


def group_by_project(paths: Sequence[str], *, must_exist: bool = True) -> dict[Project, list[str]]:
    """Each path as its project's snapshot names it."""
    find_project = ProjectFinder()
    groups: dict[Project, list[str]] = {}
    for path in paths:
        if must_exist and not os.path.lexists(path):
            raise UsageError(f"{path}: no such file or directory")
        # A broken link keeps its own name, so that it can be reported.
        folder, name = os.path.split(path)
        location = (
            Path(os.path.realpath(path))
            if os.path.exists(path)
            else Path(os.path.realpath(folder), name)
        )
        project = find_project(location)
        groups.setdefault(project, []).append(project.relative(location))
    return groups
