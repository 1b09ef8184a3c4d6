"""One run of the engine over one project."""

import os
from collections.abc import Collection
from dataclasses import dataclass, field

from vglint.config.loading import ConfigFile, find_config
from vglint.config.schema import Config
from vglint.config.settings import Settings
from vglint.engine.lint import Outcome, lint
from vglint.engine.registry import load_registry
from vglint.engine.store import SummaryStore
from vglint.index.environment import Environment
from vglint.index.file import SourceFile
from vglint.index.index import Index
from vglint.model.paths import folders_up
from vglint.snapshot.base import Snapshot
from vglint.snapshot.project import Project


@dataclass(frozen=True)
class Request:
    targets: Collection[str] = ("",)
    """The files and folders to report on."""
    flags: Config = field(default_factory=Config)
    config: ConfigFile | None = None
    """Used instead of the project's own."""


def build_index(snapshot: Snapshot, request: Request, store: SummaryStore) -> Index:
    config = request.config or find_config(snapshot)
    environment = Environment(Project(snapshot.root, snapshot.repository), store, os.environ)
    return Index(snapshot, Settings(config, request.flags, load_registry().rules), environment)


def scan(index: Index, request: Request, store: SummaryStore) -> Outcome:
    files = targeted_files(index, request.targets)
    store.preload([*files, *index.own_files])
    return lint(files, load_registry().rules)


def targeted_files(index: Index, targets: Collection[str]) -> list[SourceFile]:
    """A file that is named outright is checked even if it is excluded, as in ruff."""
    wanted = set(targets)
    files = {file for file in index.own_files if not wanted.isdisjoint(folders_up(file.path))}
    if not index.settings.force_exclude:
        files.update(index.files[path] for path in wanted if path in index.files)
    return sorted(files, key=lambda file: file.path)
