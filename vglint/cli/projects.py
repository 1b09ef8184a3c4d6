"""What the commands that read a project share: its paths, its config and its cache."""

import argparse
import gc
import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from vglint.cli.terminal import progress_bar
from vglint.config.loading import NO_CONFIG, ConfigFile, read_config
from vglint.engine.registry import load_registry
from vglint.engine.scan import Request, build_index, targeted_files
from vglint.engine.store import SummaryStore
from vglint.engine.workers import available_cores
from vglint.index.cache import Cache, cache_path
from vglint.index.file import SourceFile
from vglint.index.index import Index
from vglint.languages.dialects import dialect_of
from vglint.model.errors import UsageError
from vglint.snapshot.overlay import Overlay
from vglint.snapshot.project import Project, ProjectFinder
from vglint.snapshot.worktree import WorkingTree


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


@contextmanager
def open_store(project: Project, arguments: argparse.Namespace) -> Iterator[SummaryStore]:
    # A scan makes millions of objects and next to no garbage in cycles.
    gc.disable()
    try:
        version = "" if arguments.no_cache else load_registry().code_version()
        path = None if arguments.no_cache else cache_path(project.root, version)
        with closing(Cache(path)) as cache, progress_bar() as progress:
            yield SummaryStore(cache, arguments.jobs or available_cores(), progress)
    finally:
        gc.freeze()
        gc.enable()


@contextmanager
def open_project(
    paths: Sequence[str], arguments: argparse.Namespace, *, must_exist: bool = True
) -> Iterator[tuple[Index, list[SourceFile]]]:
    """The index of the one project that the paths are in, and the files below them.

    A source file that need not exist, and does not, is there as an empty one.
    """
    (project, targets), *others = group_by_project(paths, must_exist=must_exist).items()
    if others:
        raise UsageError("the paths are in different projects")
    with open_store(project, arguments) as store:
        request = Request(targets, config=chosen_config(arguments))
        tree = WorkingTree(project.root, project.repository)
        missing = (path for path in targets if not os.path.lexists(tree.root / path))
        unmade = [path for path in missing if dialect_of(path)]
        snapshot = Overlay(tree, dict.fromkeys(unmade, b"")) if unmade else tree
        index = build_index(snapshot, request, store)
        store.preload(index.own_files)
        yield index, targeted_files(index, targets)
