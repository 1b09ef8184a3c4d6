"""One run of the engine over one project."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from vglint.config.loading import ConfigFile, find_config
from vglint.config.request import Request
from vglint.config.settings import Settings
from vglint.engine.lint import Outcome, lint
from vglint.engine.registry import rules_under
from vglint.engine.store import SummaryStore
from vglint.index.change import Change
from vglint.index.environment import Environment
from vglint.index.index import Index, SourceFile
from vglint.languages.registry import language_named
from vglint.model.errors import UsageError
from vglint.model.paths import folders_up
from vglint.snapshot.base import Snapshot
from vglint.snapshot.project import Project


@dataclass(frozen=True)
class Indexer:
    """Makes indexes that share one store, and see the same environment variables."""

    store: SummaryStore
    variables: Mapping[str, str]

    def index(self, snapshot: Snapshot, request: Request) -> Index:
        settings = settings_of(request.config or find_config(snapshot), request)
        return Index(snapshot, settings, self._environment(snapshot), self.store, language_named)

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
        old, new = (
            Index(side, *shared, in_change=True, is_partial=is_partial) for side in (before, after)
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
    store.preload([*files, *index.own_files])
    return lint(files, rules)


def targeted_files(index: Index, targets: Collection[str]) -> list[SourceFile]:
    """A file that is named outright is checked even if it is excluded, as in ruff."""
    wanted = set(targets)
    files = {file for file in index.own_files if is_targeted(file.path, wanted)}
    if not index.settings.force_exclude:
        files.update(index.files[path] for path in wanted if path in index.files)
    return sorted(files, key=lambda file: file.path)


def is_targeted(path: str, targets: Collection[str]) -> bool:
    return any(folder in targets for folder in folders_up(path))
