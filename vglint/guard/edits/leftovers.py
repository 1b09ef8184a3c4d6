"""What the agent's work has left wrong, in every worktree and on every branch that it used.

A finding is the agent's if one of its own commits, or its uncommitted work, introduced it. What a
pull, merge or checkout brought in is not.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from posixpath import basename

from msgspec.structs import replace

from vglint.config.loading import find_config
from vglint.config.request import Request
from vglint.engine.compare import CHECKER, compare, judge
from vglint.engine.lint import Outcome
from vglint.engine.registry import load_registry
from vglint.guard.edits.baselines import config_digest
from vglint.guard.edits.findings import WEAKENING, identity
from vglint.guard.edits.hiding import hidden_findings
from vglint.guard.edits.ledger import Baseline
from vglint.guard.permissions import permitted
from vglint.index.change import edit_of
from vglint.index.index import Index
from vglint.model.findings import Finding
from vglint.snapshot.base import Snapshot
from vglint.snapshot.history import branch_tips, is_ancestor, same_patch
from vglint.snapshot.recalled import Recalled
from vglint.snapshot.reflog import Stretch, work_since
from vglint.snapshot.revisions import commit_named, commits_being_applied
from vglint.workspace.workspace import Workspace
from vglint.workspace.workspaces import Workspaces

# The host ends a hook that takes much longer.
_TOOLCHAIN_SECONDS = 15


@dataclass(frozen=True)
class Leftovers:
    root: str
    branch: str
    """Empty for the files on disk."""
    index: Index
    outcome: Outcome


def left_wrong(baselines: Iterable[Baseline], workspaces: Workspaces) -> Iterator[Leftovers]:
    places, orphans = [], []
    for baseline in baselines:
        workspace = workspaces.around(Path(baseline.root))
        if str(workspace.project.root) == baseline.root and Path(baseline.root).is_dir():
            places.append(_Place(baseline, workspace))
        else:
            orphans += baseline.committed
    # What was merged into the first worktree may have been mended there.
    for place in places[1:]:
        orphans += [one for one in place.stretches if places[0].contains(one.end)]
    for place in places:
        own = [one for one in place.stretches if place is places[0] or one not in orphans]
        adopted = [one for one in orphans if place is places[0] and place.has(one.end)]
        yield from place.leftovers([*own, *adopted])


@dataclass
class _Place:
    baseline: Baseline
    workspace: Workspace

    def __post_init__(self) -> None:
        self.repository = repository = self.workspace.project.repository
        self.head = commit_named(repository, "HEAD") if repository else None
        self.stretches, self.visited = (
            work_since(repository, self.baseline.mark, self.baseline.head, self.head)
            if repository
            else ([], set())
        )

    @cached_property
    def tree(self) -> Snapshot:
        return self.workspace.tree()

    @cached_property
    def request(self) -> Request:
        """If the agent changed the config, the committed one judges its work."""
        config = find_config(self.tree)
        own = config if config_digest(config) == self.baseline.config else None
        request = permitted(Request(config=own), self.repository)
        return request._replace(
            toolchain_seconds=min(request.toolchain_seconds, _TOOLCHAIN_SECONDS)
        )

    def has(self, commit: str) -> bool:
        return bool(self.repository and commit_named(self.repository, commit))

    def contains(self, commit: str) -> bool:
        return bool(self.repository and is_ancestor(self.repository, commit, self.head))

    def leftovers(self, stretches: list[Stretch]) -> Iterator[Leftovers]:
        latest = next((one for one in stretches if one.end == self.head), None)
        applying = commits_being_applied(self.repository) if self.repository else []
        index, outcome = self._introduced([*(latest.starts if latest else [self.head]), *applying])
        for stretch in (one for one in stretches if one is not latest):
            written = self._introduced(stretch.starts, stretch.end)[1].findings
            standing = self._still_there(written, stretch)[1].findings if written else []
            outcome.findings += standing
            if written and not standing:
                yield from self._on_other_branches(written, stretch)
        found = [*self._not_standing(outcome.findings), *self._undone(index)]
        outcome.findings = _distinct(found)
        yield Leftovers(self.baseline.root, "", index, outcome)

    def _introduced(
        self, starts: Sequence[str | None], end: str | None = None
    ) -> tuple[Index, Outcome]:
        """Up to a commit, or else up to the files on disk."""
        began = self.baseline.head
        # After a reset, the commits that it undid come back as new ones.
        is_rewound = self.repository and any(
            start and start != began and is_ancestor(self.repository, start, began)
            for start in starts
        )
        befores = [*map(self.workspace.tree_at, [*starts, *([began] if is_rewound else [])])]
        after = self.workspace.tree_at(end) if end else self.tree
        index, outcome = compare(befores, after, self.request, self.workspace.indexer)
        if len(befores) == 1:
            outcome.findings += hidden_findings(filter(None, map(edit_of, index.files.values())))
        return index, outcome

    def _still_there(
        self, written: list[Finding], stretch: Stretch, commit: str | None = None
    ) -> tuple[Index, Outcome]:
        index, outcome = self._introduced(stretch.starts, commit)
        identities = set(map(identity, written))
        moved = {(one.rule, one.key) for one in written if one.path not in index.paths}
        outcome.findings = [
            one
            for one in outcome.findings
            if identity(one) in identities or (one.rule, one.key) in moved
        ]
        return index, outcome

    def _on_other_branches(self, written: list[Finding], stretch: Stretch) -> Iterator[Leftovers]:
        if not (repository := self.repository):
            return
        for branch, tip in branch_tips(repository).items():
            is_ours = tip in self.visited or tip == stretch.end
            if not is_ours or self.contains(tip):
                continue
            if not (self.head and same_patch(repository, tip, self.head)):
                index, outcome = self._still_there(written, stretch, tip)
                outcome.findings = [*self._not_standing(outcome.findings)]
                yield Leftovers(self.baseline.root, branch, index, outcome)

    def _not_standing(self, findings: list[Finding]) -> Iterator[Finding]:
        baseline, findings = self.baseline, _distinct(findings)
        standing = Counter(baseline.standing)
        unknown = {r.name for r in load_registry().rules if baseline.is_partial and r.check_file}
        unknown.add(CHECKER)  # No checker is run for a baseline.
        for finding, unmoved in zip(findings, self._before_any_move(findings), strict=True):
            old = finding if standing[identity(finding)] > 0 else unmoved
            standing[identity(old)] -= 1
            may_be_old = old.rule in unknown and old.path in baseline.dirty
            if standing[identity(old)] < 0 and not may_be_old:
                yield finding

    def _before_any_move(self, findings: list[Finding]) -> Iterator[Finding]:
        """A dirty file that has gone is known at its new path by its contents, or by its name."""
        dirty, tree = self.baseline.dirty, self.tree
        gone = [path for path in dirty if path not in tree.paths]
        by_content = {dirty[path]: path for path in gone}
        by_name = {basename(path): path for path in gone}
        for finding in findings:
            path = finding.path
            if gone and path in tree.paths and path not in dirty:
                path = by_content.get(tree.content_id(path)) or by_name.get(basename(path), path)
            yield replace(finding, path=path)

    def _undone(self, index: Index) -> list[Finding]:
        """The weakening of tests that were never committed, which no commit can show."""
        if not (dirty := self.baseline.dirty):
            return []
        rules = [rule for rule in load_registry().rules if rule.name == WEAKENING]
        start = Recalled(self.workspace.tree_at(self.baseline.head), dirty)
        change = self.workspace.indexer.change(start, self.tree, index.settings)
        return judge(change, rules, dirty).findings


def _distinct(findings: Iterable[Finding]) -> list[Finding]:
    return [*{(one.rule, one.path, one.span): one for one in findings}.values()]
