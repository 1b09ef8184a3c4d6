"""A whole request: note how it began, and at stop raise what it left wrong.

This sees every change, however it was made. The tree at the start is never copied, since it may
hold secrets. It is HEAD, the findings that already stood beyond HEAD, and the dirty files' facts.
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import msgspec

from vglint.config.loading import ConfigFile, find_config
from vglint.config.settings import Settings
from vglint.engine.compare import affordable_rules, change_between, compare, judge
from vglint.engine.registry import load_registry
from vglint.engine.rule import INTEGRITY
from vglint.engine.scan import Request
from vglint.guard.context import Context
from vglint.guard.edits.findings import PATIENCE_SECONDS, crash_notices, identity, remarks_on
from vglint.guard.edits.ledger import APPROVED, ASKED, BASELINE, HAS_SEARCHED, Baseline
from vglint.guard.verdict import SIGNATURE, Effect, Remark
from vglint.guard.workspace import Workspace
from vglint.index.change import Change
from vglint.model.findings import Finding
from vglint.model.text import digest
from vglint.secrets.redaction import redact_all
from vglint.snapshot.base import Snapshot
from vglint.snapshot.recalled import Recalled
from vglint.snapshot.revisions import commit_named, tips_brought_in
from vglint.snapshot.stored import StoredTree

_HEADING = "your work on this request left these. Mend them, or tell the user why they stay:"


def begin_request(context: Context) -> Iterator[Remark]:
    # A host may feed the guard's own reminder back as if the user had typed it.
    if context.event.text.lstrip().startswith(SIGNATURE):
        return
    context.session.clear(BASELINE, ASKED, APPROVED, HAS_SEARCHED)
    workspace, rules = context.workspace, load_registry().rules
    if not workspace.project.is_marked:
        return
    repository, tree = workspace.project.repository, workspace.tree()
    head = commit_named(repository, "HEAD") if repository else None
    config = find_config(tree)
    settings = Settings(config, Request().flags, rules)
    change = change_between(_tree_at(workspace, head), tree, settings, workspace.store)
    affordable = affordable_rules(change, rules, workspace.store, PATIENCE_SECONDS)
    outcome = judge(change, affordable)
    yield from crash_notices(outcome)
    baseline = Baseline(
        root=str(workspace.project.root),
        head=head,
        standing=[identity(finding) for finding in outcome.findings],
        dirty=_remember_dirty_files(change),
        config=_digest_of(config),
        is_partial=len(affordable) < len(rules),
    )
    context.session.update(BASELINE, lambda _: baseline)


def check_request(context: Context) -> Iterator[Remark]:
    baseline = context.session.get(BASELINE)
    if baseline is None or context.event.is_repeat:
        return
    context.session.clear(BASELINE)  # So that it is raised once, whatever the host does next.
    workspace = context.workspaces.around(Path(baseline.root))
    repository, tree = workspace.project.repository, workspace.tree()
    config = find_config(tree)
    # If the request changed the config, the committed one judges it.
    request = Request(config=config if _digest_of(config) == baseline.config else None)
    commits = [baseline.head, *(tips_brought_in(repository, baseline.head) if repository else ())]
    befores = [_tree_at(workspace, commit) for commit in commits]
    index, outcome = compare(befores, tree, request, workspace.store)
    yield from crash_notices(outcome)
    findings = {
        (finding.rule, finding.path, finding.span): finding
        for finding in (
            *_not_standing(outcome.findings, baseline),
            *_undone(baseline, befores[0], tree, index.settings, workspace),
        )
    }
    approved, lowest = context.session.get(APPROVED), index.settings.fail_on.rank
    left = [
        f for f in findings.values() if f.severity.rank >= lowest and identity(f) not in approved
    ]
    yield from remarks_on(left, Effect.ADVISE, _HEADING)


def _tree_at(workspace: Workspace, commit: str | None) -> Snapshot:
    repository = workspace.project.repository
    return StoredTree.of_commit(repository, commit) if repository else workspace.only(())


def _digest_of(config: ConfigFile) -> str:
    return digest(msgspec.json.encode(config.config).decode())


def _remember_dirty_files(change: Change) -> dict[str, str]:
    """Puts into the cache the facts that change rules will ask of these files."""
    files = [edit.after for edit in change.files if edit.after and not edit.after.unread]
    for rule in load_registry().rules:
        for file in files if rule.kind == "change" and rule.group == INTEGRITY else ():
            for fact in rule.facts if not file.roles & rule.skip else ():
                if file.language in fact.languages:
                    file.fact(fact)
    # A path with a secret in it cannot be stored.
    paths = [file.path for file in files]
    storable = (
        path for path, masked in zip(paths, redact_all(paths), strict=True) if path == masked
    )
    return {path: change.after.snapshot.content_id(path) for path in storable}


def _not_standing(findings: list[Finding], baseline: Baseline) -> Iterator[Finding]:
    standing = Counter(baseline.standing)
    unknown = {r.name for r in load_registry().rules if baseline.is_partial and r.check_file}
    for finding in findings:
        standing[identity(finding)] -= 1
        may_be_old = finding.rule in unknown and finding.path in baseline.dirty
        if standing[identity(finding)] < 0 and not may_be_old:
            yield finding


def _undone(
    baseline: Baseline, head: Snapshot, tree: Snapshot, settings: Settings, workspace: Workspace
) -> list[Finding]:
    """The weakening of tests that were never committed, which HEAD cannot show."""
    if not baseline.dirty:
        return []
    rules = [rule for rule in load_registry().rules if rule.name == "test-weakening"]
    change = change_between(Recalled(head, baseline.dirty), tree, settings, workspace.store)
    return judge(change, rules, baseline.dirty).findings
