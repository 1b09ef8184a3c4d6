"""One run of the engine over one project."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain

from vglint.config.loading import ConfigFile, find_config
from vglint.config.request import Request
from vglint.config.settings import Settings
from vglint.engine.lint import Outcome, lint
from vglint.engine.registry import rules_under
from vglint.engine.store import SummaryStore
from vglint.index.change import Change
from vglint.index.environment import Environment
from vglint.index.index import Index, SourceFile
from vglint.index.layout import Layout, Layouts
from vglint.index.tables import differing, versions_of
from vglint.languages.registry import language_named
from vglint.model.errors import UsageError
from vglint.model.paths import folders_up
from vglint.snapshot.base import Snapshot
from vglint.snapshot.project import Project
from vglint.syntax.dialects import TEXT


@dataclass(frozen=True)
class Indexer:
    """Makes indexes that share a store and layouts, and see the same environment variables."""

    store: SummaryStore
    variables: Mapping[str, str]
    layouts: Layouts = field(default_factory=Layouts)

    def index(self, snapshot: Snapshot, request: Request) -> Index:
        settings = settings_of(request.config or find_config(snapshot), request)
        environment, layout = self._environment(snapshot), self.layouts.of(snapshot, settings)
        return Index(snapshot, settings, environment, self.store, language_named, layout)

    def change(
        self,
        before: Snapshot,
        after: Snapshot,
        settings: Settings,
        written: Iterable[str] | None = None,
        *,
        is_partial: bool = False,
    ) -> Change:
        shared = settings, self._environment(after), self.store, language_named
        layout_of = Layout if is_partial else self.layouts.of
        old, new = (
            Index(side, *shared, layout_of(side, settings), in_change=True, is_partial=is_partial)
            for side in (before, after)
        )
        return Change(old, new, written)

    def _environment(self, snapshot: Snapshot) -> Environment:
        return Environment(Project(snapshot.root, snapshot.repository), self.store, self.variables)


def settings_of(config: ConfigFile, request: Request) -> Settings:
    return Settings(config, request.flags, rules_under(config))


def scan(index: Index, request: Request, store: SummaryStore) -> Outcome:
    asked_for = [*(request.flags.select or ()), *request.flags.extend_select]
    rules = rules_under(index.settings.file)
    for rule in rules:
        if rule.kind == "change" and rule.name in index.settings.selectors.named(asked_for):
            raise UsageError(f"`{rule.name}` judges a change: add --staged or --base REV")
    files = targeted_files(index, request.targets)
    store.preload(files)
    summarise_all(index, {file.language for file in files} - {TEXT}, store)
    return lint(files, rules)


def summarise_all(
    index: Index, languages: Collection[str], store: SummaryStore, seconds: float = math.inf
) -> bool:
    """Passes over the files that an earlier index had as they are. False if time ran out."""
    done, versions = index.layout.tables, {one: versions_of(index, one) for one in languages}
    fresh = (differing(done.get((summarise_all, one), {}), versions[one]) for one in languages)
    if not store.preload(filter(None, map(index.file, sorted(chain(*fresh)))), seconds):
        return False
    done.update({(summarise_all, one): versions[one] for one in languages})
    return True


def targeted_files(index: Index, targets: Collection[str]) -> list[SourceFile]:
    """A file that is named outright is checked even if it is excluded, as in ruff."""
    wanted = set(targets)
    named = filter(None, map(index.file, wanted))
    paths = {file.path for file in named if file.is_own or not index.settings.force_exclude}
    if folders := {path for path in wanted if path not in index.files}:
        paths.update(path for path in index.own_paths() if is_targeted(path, folders))
    return [index.files[path] for path in sorted(paths)]


def is_targeted(path: str, targets: Collection[str]) -> bool:
    return any(folder in targets for folder in folders_up(path))
