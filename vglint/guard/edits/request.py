"""A whole request: note how it began, and at stop raise what it left wrong.

This sees every change, however it was made. The tree at the start is never copied, since it may
hold secrets. It is HEAD, the findings that already stood beyond HEAD, and the dirty files' facts.
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from posixpath import basename

import msgspec

from vglint.config.loading import ConfigFile, find_config
from vglint.config.request import Request
from vglint.config.settings import Settings
from vglint.engine.compare import (
    affordable_rules,
    change_between,
    compare,
    gather_integrity_facts,
    judge,
)
from vglint.engine.lint import Outcome
from vglint.engine.registry import load_registry, rules_under
from vglint.engine.scan import settings_of
from vglint.guard.context import Context
from vglint.guard.edits.findings import (
    PATIENCE_SECONDS,
    WEAKENING,
    crash_notices,
    identity,
    remarks_on,
)
from vglint.guard.edits.ledger import (
    APPROVED,
    ASKED,
    BASELINE,
    HAS_SEARCHED,
    HAS_STOPPED,
    RAISED,
    Baseline,
)
from vglint.guard.edits.outcomes import note_raised, settle
from vglint.guard.verdict import Effect, Remark
from vglint.guard.workspace import Workspace
from vglint.index.change import Change
from vglint.index.index import Index
from vglint.model.findings import Finding
from vglint.model.text import digest
from vglint.secrets.redaction import redact_all
from vglint.snapshot.base import Snapshot
from vglint.snapshot.recalled import Recalled
from vglint.snapshot.revisions import commit_named, tips_brought_in

_HEADING = "your work on this request left these. Mend them, or tell the user why they stay:"
_LOST = (
    "this request was not checked as a whole, since the journal has lost how it began;"
    " `vglint check --base HEAD` checks all that is uncommitted"
)


def begin_request(context: Context) -> Iterator[Remark]:
    try:
        yield from _close_request(context)  # The last one may have been interrupted.
    finally:
        context.session.clear(BASELINE, ASKED, APPROVED, HAS_SEARCHED, HAS_STOPPED, RAISED)
    workspace = context.workspace
    if not workspace.project.is_marked:
        return
    repository, tree = workspace.project.repository, workspace.tree()
    head = commit_named(repository, "HEAD") if repository else None
    config = find_config(tree)
    settings, rules = settings_of(config, Request()), rules_under(config)
    change = change_between(workspace.tree_at(head), tree, settings, workspace.store)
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
    session = context.session
    if session.has_lost(BASELINE):
        yield Remark("failure", Effect.NOTIFY, _LOST)
        return
    if (baseline := session.get(BASELINE)) is None:
        return
    if context.event.is_repeat or session.get(HAS_STOPPED):
        yield from _close_request(context)
        return
    try:
        yield from _raise_what_is_left(context, baseline)
    finally:
        # So it is raised once, whatever the host does. Last, so that a killed check is run again.
        session.update(HAS_STOPPED, lambda _: True)


def _raise_what_is_left(context: Context, baseline: Baseline) -> Iterator[Remark]:
    workspace = context.workspaces.around(Path(baseline.root))
    index, outcome = _left_wrong(baseline, workspace)
    yield from crash_notices(outcome)
    approved, lowest = context.session.get(APPROVED), index.settings.fail_on.rank
    left = [
        f for f in outcome.findings if f.severity.rank >= lowest and identity(f) not in approved
    ]
    yield from remarks_on(left, Effect.ADVISE, _HEADING)
    note_raised(context, workspace, left)
    yield from settle(context, index, {*map(identity, outcome.findings)}, {*map(identity, left)})


def _close_request(context: Context) -> Iterator[Remark]:
    baseline = context.session.get(BASELINE)
    if baseline and context.session.get(RAISED) and Path(baseline.root).is_dir():
        index, outcome = _left_wrong(baseline, context.workspaces.around(Path(baseline.root)))
        yield from settle(context, index, {*map(identity, outcome.findings)})


def _left_wrong(baseline: Baseline, workspace: Workspace) -> tuple[Index, Outcome]:
    repository, tree = workspace.project.repository, workspace.tree()
    config = find_config(tree)
    # If the request changed the config, the committed one judges it.
    request = Request(config=config if _digest_of(config) == baseline.config else None)
    commits = [baseline.head, *(tips_brought_in(repository, baseline.head) if repository else ())]
    befores = [workspace.tree_at(commit) for commit in commits]
    index, outcome = compare(befores, tree, request, workspace.store)
    findings = {
        (finding.rule, finding.path, finding.span): finding
        for finding in (
            *_not_standing(outcome.findings, baseline, tree),
            *_undone(baseline, befores[0], tree, index.settings, workspace),
        )
    }
    outcome.findings = [*findings.values()]
    return index, outcome


def _digest_of(config: ConfigFile) -> str:
    return digest(msgspec.json.encode((config.config, config.rules)).decode())


def _remember_dirty_files(change: Change) -> dict[str, str]:
    """Puts into the cache the facts that change rules will ask of these files."""
    files = [edit.after for edit in change.files if edit.after and not edit.after.unread]
    for file in files:
        gather_integrity_facts(file)
    # A path with a secret in it cannot be stored.
    paths = [file.path for file in files]
    storable = (
        path for path, masked in zip(paths, redact_all(paths), strict=True) if path == masked
    )
    return {path: change.after.snapshot.content_id(path) for path in storable}


def _not_standing(findings: list[Finding], baseline: Baseline, tree: Snapshot) -> Iterator[Finding]:
    standing = Counter(baseline.standing)
    unknown = {r.name for r in load_registry().rules if baseline.is_partial and r.check_file}
    for finding, unmoved in zip(findings, _before_any_move(findings, baseline, tree), strict=True):
        old = finding if standing[identity(finding)] > 0 else unmoved
        standing[identity(old)] -= 1
        may_be_old = old.rule in unknown and old.path in baseline.dirty
        if standing[identity(old)] < 0 and not may_be_old:
            yield finding


def _before_any_move(
    findings: list[Finding], baseline: Baseline, tree: Snapshot
) -> Iterator[Finding]:
    """A dirty file that has gone is known at its new path by its contents, or else by its name."""
    gone = [path for path in baseline.dirty if path not in tree.paths]
    by_content = {baseline.dirty[path]: path for path in gone}
    by_name = {basename(path): path for path in gone}
    for finding in findings:
        path = finding.path
        if gone and path in tree.paths and path not in baseline.dirty:
            path = by_content.get(tree.content_id(path)) or by_name.get(basename(path), path)
        yield msgspec.structs.replace(finding, path=path)


def _undone(
    baseline: Baseline, head: Snapshot, tree: Snapshot, settings: Settings, workspace: Workspace
) -> list[Finding]:
    """The weakening of tests that were never committed, which HEAD cannot show."""
    if not baseline.dirty:
        return []
    rules = [rule for rule in load_registry().rules if rule.name == WEAKENING]
    change = change_between(Recalled(head, baseline.dirty), tree, settings, workspace.store)
    return judge(change, rules, baseline.dirty).findings
