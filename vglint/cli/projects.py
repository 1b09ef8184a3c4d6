"""Opening a project's workspace for one command."""

import argparse
import gc
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager

from vglint.cli.arguments import chosen_config, group_by_project
from vglint.cli.terminal import progress_bar
from vglint.config.request import Request
from vglint.model.errors import UsageError
from vglint.snapshot.project import Project
from vglint.workspace.workspace import Workspace


@contextmanager
def open_workspace(
    project: Project, arguments: argparse.Namespace, variables: Mapping[str, str] = os.environ
) -> Iterator[Workspace]:
    # A scan makes millions of objects and next to no garbage in cycles.
    gc.disable()
    try:
        with progress_bar() as bar:
            is_cached, jobs = not arguments.no_cache, arguments.jobs
            workspace = Workspace(project, variables, is_cached=is_cached, jobs=jobs, progress=bar)
            with closing(workspace):
                yield workspace
    finally:
        gc.freeze()
        gc.enable()


@contextmanager
def open_project(
    paths: Sequence[str], arguments: argparse.Namespace, *, must_exist: bool = True
) -> Iterator[tuple[Workspace, Request]]:
    """The one project that the paths are in, and a request for them."""
    (project, targets), *others = group_by_project(paths, must_exist=must_exist).items()
    if others:
        raise UsageError("the paths are in different projects")
    with open_workspace(project, arguments) as workspace:
        yield workspace, Request(targets, config=chosen_config(arguments))
