"""One project, its settings and its index: the service behind every way in.

All that it keeps can be worked out again. The engine is imported on first use, since that takes
longer than judging a shell command or recalling the last result.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from vglint.config.loading import CONFIG_NAMES, ConfigFile, find_config
from vglint.config.request import Request
from vglint.index.cache import Cache, cache_path
from vglint.index.last_result import LastResult
from vglint.model.errors import UsageError
from vglint.model.findings import Finding
from vglint.model.paths import folders_up, join
from vglint.model.result import Result
from vglint.snapshot.base import Snapshot
from vglint.snapshot.listing import Listing, list_repository
from vglint.snapshot.overlay import Overlay
from vglint.snapshot.project import Project
from vglint.snapshot.stored import StoredTree
from vglint.snapshot.watch import WatchedTree
from vglint.snapshot.worktree import ContentIds, WorkingTree
from vglint.syntax.dialects import CODE, GO, PYTHON, RUST, TYPESCRIPT, dialect_of
from vglint.workspace.scope import Scope

if TYPE_CHECKING:
    from vglint.engine.lint import Outcome
    from vglint.engine.scan import Indexer
    from vglint.engine.store import SummaryStore
    from vglint.index.change import Change
    from vglint.index.index import Index, SourceFile
    from vglint.index.search import Hit
    from vglint.semantic.members import Listing as Members
    from vglint.workspace.fixing import Rewrite
    from vglint.workspace.preflight.briefing import Briefing

_MANIFESTS = {
    GO: "go.mod",
    PYTHON: "pyproject.toml",
    RUST: "Cargo.toml",
    TYPESCRIPT: "package.json",
}
_SETTINGS = (*_MANIFESTS.values(), *CONFIG_NAMES, "go.work", "__init__.py", ".gitattributes")


class Checked(NamedTuple):
    snapshot: Snapshot
    config: ConfigFile
    result: Result


class Workspace:
    def __init__(
        self,
        project: Project,
        variables: Mapping[str, str],
        *,
        is_cached: bool = True,
        is_lasting: bool = False,
        jobs: int | None = 1,
        progress: Callable[[int, int], None] | None = None,
    ) -> None:
        """`variables` say where packages are installed. With `jobs` None, it uses every core.

        One that `is_lasting` takes longer over its first listing, and far less over the others.
        """
        self.project = project
        self.follows_links = True
        """Whether a link to a file outside the project is read as that file."""
        self._variables = variables
        self._is_cached = is_cached
        self._jobs = jobs
        self._progress = progress
        self._content_ids: ContentIds = {}
        self._watched = WatchedTree(project, self._tree_of) if is_lasting else None

    @cached_property
    def store(self) -> SummaryStore:
        from vglint.engine.registry import load_registry
        from vglint.engine.store import SummaryStore
        from vglint.engine.workers import available_cores

        root = self.project.root
        path = cache_path(root, load_registry().code_version()) if self._is_cached else None
        return SummaryStore(Cache(path), self._jobs or available_cores(), self._progress)

    @cached_property
    def indexer(self) -> Indexer:
        from vglint.engine.scan import Indexer

        return Indexer(self.store, self._variables)

    def check(self, request: Request, scope: Scope) -> Checked:
        befores, after = self._sides(request, scope)
        last = None
        if isinstance(after, WorkingTree) and self._is_cached and not (befores or self._watched):
            last = LastResult(after, request, self._variables)
            if result := last.recall():
                return Checked(after, request.config or find_config(after), result)

        from vglint.engine.fixes import Trial
        from vglint.engine.registry import load_registry
        from vglint.engine.result import result_of

        index, outcome = self._lint(request, befores, after)
        has_fixes = any(finding.fix for finding in outcome.findings)
        if request.tries_fixes and has_fixes:
            outcome.findings = Trial(index, self.indexer).without_unsound_fixes(outcome.findings)
        result = result_of(index, outcome)
        if last:
            last.keep(
                result, index.environment.observations, load_registry().code, has_fixes=has_fixes
            )
        return Checked(after, index.settings.file, result)

    def fix(self, request: Request, scope: Scope, *, is_unsafe_allowed: bool) -> list[Rewrite]:
        """What the files would be with all their fixes applied. Nothing is written."""
        from vglint.workspace.fixing import rewrites

        befores, after = self._sides(request, scope)
        check = partial(self._lint, request._replace(registry=False, toolchain_seconds=0), befores)
        return rewrites(after, check, self.indexer, is_unsafe_allowed)

    def remedies(self, request: Request, scope: Scope, rows: range) -> list[Finding]:
        """The findings on some rows, once with each sound fix and once with a suppression."""
        from vglint.engine.fixes import Trial, with_suppressions

        index, outcome = self._lint(request, *self._sides(request, scope))
        trial, found = Trial(index, self.indexer), []
        for finding in outcome.findings:
            if finding.span.row < rows.stop and finding.span.end_row >= rows.start:
                found += trial.passing([finding] if finding.fix else [])
                sound = (trial.passing([one]) for one in with_suppressions(finding, index))
                found += next(filter(None, sound), [])
        return found

    def _sides(self, request: Request, scope: Scope) -> tuple[list[Snapshot], Snapshot]:
        project = self.project
        named = [path for path in request.targets if not os.path.isdir(project.root / path)]
        on_disk = self.only if self._watched and project.is_shared else self._whole_tree
        return scope.before(project), scope.after(project, lambda: on_disk(named))

    def _lint(
        self, request: Request, befores: list[Snapshot], after: Snapshot
    ) -> tuple[Index, Outcome]:
        from vglint.engine.compare import compare
        from vglint.engine.fixes import add_fixes
        from vglint.engine.scan import scan

        if befores:
            index, outcome = compare(befores, after, request, self.indexer)
        else:
            index = self.indexer.index(after, request)
            outcome = scan(index, request, self.store)
        add_fixes(index, outcome)
        return index, outcome

    def judge(
        self, change: Change, seconds: float, without: Collection[str] = ()
    ) -> tuple[Outcome, bool]:
        """What a change introduces, and whether the project could be parsed in that time.

        If it could not, the rules that need all of it are left out.
        """
        from vglint.engine.compare import affordable_rules, judge
        from vglint.engine.registry import rules_under

        rules = [one for one in rules_under(change.after.settings.file) if one.name not in without]
        affordable = affordable_rules(change, rules, self.store, seconds)
        return judge(change, affordable), len(affordable) == len(rules)

    def loaded(self, request: Request) -> tuple[Index, list[SourceFile]]:
        """The whole index, and the files below the targets. One that is yet to be made is empty."""
        from vglint.engine.scan import targeted_files

        tree = self._whole_tree()
        missing = (path for path in request.targets if not os.path.lexists(tree.root / path))
        unmade = dict.fromkeys(filter(dialect_of, missing), b"")
        index = self.indexer.index(Overlay(tree, unmade) if unmade else tree, request)
        self.store.preload(index.own_files)
        return index, targeted_files(index, request.targets)

    def find(self, query: str, request: Request) -> list[Hit]:
        from vglint.index.search import search

        if not any(letter.isalnum() for letter in query):
            raise UsageError("give at least one word to search for")
        return search(self.loaded(request)[0].own_files, query)

    def members(self, name: str, request: Request) -> list[Members]:
        from vglint.semantic.members import listings

        return [*listings(self.loaded(request)[0], name.strip())]

    def preflight(self, request: Request, limit: int) -> tuple[Index, Briefing]:
        from vglint.workspace.preflight.briefing import brief

        index, files = self.loaded(request)
        return index, brief(index, [*request.targets], files, limit)

    def tree(self, named: Iterable[str] = ()) -> WorkingTree:
        """The project as it is now. Of a folder that is no project, only the named files."""
        return self._whole_tree(named) if self.project.is_marked else self.only(named)

    def _whole_tree(self, named: Iterable[str] = ()) -> WorkingTree:
        named, tree = [*named], self._watched.current() if self._watched else None
        if tree and all(path in tree.paths for path in named):
            return tree
        return self._tree_of(Listing([*tree.paths], [*tree.opaque]) if tree else None, named)

    def _tree_of(self, listing: Listing | None, named: Iterable[str] = ()) -> WorkingTree:
        root, repository = self.project.root, self.project.repository
        return WorkingTree(
            root,
            repository,
            named,
            self._content_ids,
            listing=listing,
            follows_links=self.follows_links,
        )

    def only(self, paths: Iterable[str]) -> WorkingTree:
        """Some of the project's files, at a cost that does not grow with the project."""
        return self._tree_of(Listing(), paths)

    def package_around(self, path: str) -> WorkingTree:
        """The package that holds a file, and the settings above it: enough to know its roles."""
        root = self.project.root
        above = list(folders_up(path.rpartition("/")[0]))
        manifest = _MANIFESTS.get(dialect.language) if (dialect := dialect_of(path)) else None
        folder = next((up for up in above if manifest and (root / up / manifest).is_file()), "")
        if not folder or not self.project.repository:
            return self.tree([path])
        named = [path, *(join(up, name) for up in above for name in _SETTINGS)]
        return self._tree_of(list_repository(self.project.repository, folder), named)

    def tree_at(self, commit: str | None) -> Snapshot:
        """Empty before the first commit, and outside git."""
        repository = self.project.repository
        return StoredTree.of_commit(repository, commit) if repository else self.only(())

    def warm_up(self) -> Iterator[None]:
        """Does, a little at a time, what the first edit would otherwise wait for."""
        from vglint.engine.affected import prepare_search
        from vglint.engine.compare import gather_integrity_facts
        from vglint.engine.lint import lint
        from vglint.engine.registry import rules_under
        from vglint.engine.scan import summarise_all
        from vglint.index.mentions import word_filter

        index = self.indexer.index(self.tree(), Request())
        files = index.own_files
        for file in files:
            self.store.preload([file])
            yield
        self.save()
        for file in files:
            lint([file], rules_under(file.index.settings.file))
            gather_integrity_facts(file)
            if file.language in CODE:
                file.fact(word_filter)
            yield
        for language in {file.language for file in files} & {*CODE}:
            summarise_all(index, [language], self.store)
            prepare_search(index, language)
            yield
        self.save()

    def save(self) -> None:
        if "store" in vars(self):
            self.store.cache.save()
            self.store.trim(content_id for _, content_id in self._content_ids.values())

    def close(self) -> None:
        if "store" in vars(self):
            self.store.cache.close()
