"""What is wrong in one snapshot that was not wrong in another."""

import math
from collections.abc import Collection, Iterable, Sequence

from vglint.config.loading import NO_CONFIG, ConfigFile, find_config
from vglint.config.settings import Settings
from vglint.engine.affected import affected_files
from vglint.engine.lint import Outcome, lint, lint_changes, with_fingerprints
from vglint.engine.matching import new_findings
from vglint.engine.registry import load_registry
from vglint.engine.rule import INTEGRITY, Rule
from vglint.engine.scan import Request, environment_of, is_targeted
from vglint.engine.store import SummaryStore
from vglint.index.change import Change
from vglint.index.index import Index
from vglint.languages.dialects import TEXT
from vglint.model.errors import UsageError
from vglint.snapshot.base import Snapshot


def compare(
    befores: Sequence[Snapshot], after: Snapshot, request: Request, store: SummaryStore
) -> tuple[Index, Outcome]:
    """A merge has several snapshots before it, and introduces only what none of them had."""
    (index, outcome), *others = (_compare(before, after, request, store) for before in befores)
    for _, other in others:
        places = {(finding.rule, finding.path, finding.span) for finding in other.findings}
        outcome.findings = [f for f in outcome.findings if (f.rule, f.path, f.span) in places]
        outcome.crashes += other.crashes
    outcome.findings = list(with_fingerprints(outcome.findings))
    return index, outcome


def _compare(
    before: Snapshot, after: Snapshot, request: Request, store: SummaryStore
) -> tuple[Index, Outcome]:
    rules = load_registry().rules

    def judge_by(config: ConfigFile, rules: Sequence[Rule]) -> tuple[Index, Outcome]:
        settings = Settings(config, request.flags, load_registry().rules)
        change = change_between(before, after, settings, store)
        return change.after, judge(change, affordable_rules(change, rules, store), request.targets)

    if request.config:
        return judge_by(request.config, rules)
    config, is_new = ruling_config(before, after, request)
    if not is_new:
        return judge_by(config, rules)
    index, outcome = judge_by(config, [rule for rule in rules if rule.group != INTEGRITY])
    _, guarded = judge_by(NO_CONFIG, [rule for rule in rules if rule.group == INTEGRITY])
    outcome.findings += guarded.findings
    outcome.crashes += guarded.crashes
    return index, outcome


def ruling_config(before: Snapshot, after: Snapshot, request: Request) -> tuple[ConfigFile, bool]:
    """The config from before, so that a change cannot switch off its own judge. Failing that, it
    is the change's own, and the second value is true."""
    rules = load_registry().rules
    proposed = find_config(after)
    Settings(proposed, request.flags, rules)  # A change that breaks the config fails at once.
    try:
        standing = find_config(before)
        Settings(standing, request.flags, rules)
    except UsageError:
        return proposed, True
    return (proposed, True) if proposed.name and not standing.name else (standing, False)


def change_between(
    before: Snapshot,
    after: Snapshot,
    settings: Settings,
    store: SummaryStore,
    paths: Iterable[str] | None = None,
) -> Change:
    environment = environment_of(after, store)
    old, new = (Index(side, settings, environment, in_change=True) for side in (before, after))
    return Change(old, new, paths)


def affordable_rules(
    change: Change, rules: Sequence[Rule], store: SummaryStore, seconds: float = math.inf
) -> Sequence[Rule]:
    """Summarises the project. If that takes too long, the rules that need it are left out."""
    languages = {edit.file.language for edit in change.files} - {TEXT}
    files = (file for file in change.after.own_files if file.language in languages)
    if not languages or store.preload(files, seconds):
        return rules
    return [rule for rule in rules if rule.check_source or rule.group == INTEGRITY]


def judge(change: Change, rules: Sequence[Rule], targets: Collection[str] = ("",)) -> Outcome:
    """The findings that a change introduces."""
    edits = [edit for edit in change.files if edit.file.is_own]
    of_one_side = [rule for rule in rules if not rule.check_change]
    outcome = lint([edit.after for edit in edits if edit.after], of_one_side)
    of_others = [rule for rule in of_one_side if rule.check_file and not rule.clustered]
    elsewhere = lint(affected_files(change) if of_others else (), of_others)
    raised = {finding.rule for finding in outcome.findings + elsewhere.findings}
    broken = sorted({finding.path for finding in elsewhere.findings})
    old = [
        *lint(
            [edit.before for edit in edits if edit.before],
            [rule for rule in of_one_side if rule.name in raised],
        ).findings,
        *lint(
            [change.before.files[path] for path in broken if path in change.before.files],
            [rule for rule in of_others if rule.name in raised],
        ).findings,
    ]
    of_code = {rule.name for rule in rules if rule.check_source}
    found = new_findings(change, old, outcome.findings + elsewhere.findings, of_code)
    of_change = lint_changes(edits, [rule for rule in rules if rule.check_change])
    return Outcome(
        [file for file in outcome.files if is_targeted(file.path, targets)],
        [finding for finding in found + of_change.findings if is_targeted(finding.path, targets)],
        outcome.crashes + elsewhere.crashes + of_change.crashes,
        is_change=True,
    )
