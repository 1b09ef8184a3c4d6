"""Opening a project's cache and index, for the commands that read one."""

import argparse
import gc
import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

from vglint.cli.arguments import chosen_config, group_by_project
from vglint.cli.terminal import progress_bar
from vglint.config.request import Request
from vglint.engine.registry import load_registry
from vglint.engine.scan import build_index, targeted_files
from vglint.engine.store import SummaryStore
from vglint.engine.workers import available_cores
from vglint.index.cache import Cache, cache_path
from vglint.index.file import SourceFile
from vglint.index.index import Index
from vglint.languages.dialects import dialect_of
from vglint.model.errors import UsageError
from vglint.snapshot.overlay import Overlay
from vglint.snapshot.project import Project
from vglint.snapshot.worktree import WorkingTree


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
