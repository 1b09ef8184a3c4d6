"""What is wrong in one snapshot that was not wrong in another."""

import math
from collections.abc import Callable, Collection, Sequence

from vglint.config.loading import NO_CONFIG, ConfigFile, find_config
from vglint.config.request import Request
from vglint.engine.affected import affected_files
from vglint.engine.lint import Outcome, lint, lint_changes, with_fingerprints
from vglint.engine.matching import new_findings
from vglint.engine.registry import load_registry, rules_under
from vglint.engine.rule import INTEGRITY, Rule
from vglint.engine.scan import Indexer, is_targeted, settings_of, summarise_all
from vglint.engine.store import SummaryStore
from vglint.index.change import Change
from vglint.index.index import Index, SourceFile
from vglint.model.errors import UsageError
from vglint.model.findings import Severity
from vglint.snapshot.base import Snapshot
from vglint.syntax.dialects import TEXT

CHECKER = "checker-error"
_OF_NAMES = ("phantom-", "undefined-name")


def compare(
    befores: Sequence[Snapshot], after: Snapshot, request: Request, indexer: Indexer
) -> tuple[Index, Outcome]:
    """A merge has several snapshots before it, and introduces only what none of them had."""
    (index, outcome), *others = (_compare(before, after, request, indexer) for before in befores)
    for _, other in others:
        places = {(finding.rule, finding.path, finding.span) for finding in other.findings}
        outcome.findings = [f for f in outcome.findings if (f.rule, f.path, f.span) in places]
        outcome.crashes += other.crashes
    outcome.findings = list(with_fingerprints(outcome.findings))
    return index, outcome


def _compare(
    before: Snapshot, after: Snapshot, request: Request, indexer: Indexer
) -> tuple[Index, Outcome]:
    def judge_by(config: ConfigFile, is_wanted: Callable[[Rule], bool]) -> tuple[Index, Outcome]:
        change = indexer.change(before, after, settings_of(config, request))
        change.request = request
        rules = affordable_rules(change, [*filter(is_wanted, rules_under(config))], indexer.store)
        return change.after, judge(change, rules, request.targets)

    config, is_new = (
        (request.config, False) if request.config else ruling_config(before, after, request)
    )
    index, outcome = judge_by(config, lambda rule: not is_new or rule.group != INTEGRITY)
    if not is_new:
        return index, outcome
    # The project's rules stay, since the flags may name one.
    _, guarded = judge_by(
        NO_CONFIG._replace(rules=config.rules), lambda rule: rule.group == INTEGRITY
    )
    outcome.findings += guarded.findings
    outcome.crashes += guarded.crashes
    return index, outcome


def ruling_config(before: Snapshot, after: Snapshot, request: Request) -> tuple[ConfigFile, bool]:
    """The config from before, so that a change cannot switch off its own judge. Failing that, it
    is the change's own, and the second value is true."""
    proposed = find_config(after)
    settings_of(proposed, request)  # A change that breaks the config fails at once.
    try:
        standing = find_config(before)
        settings_of(standing, request)
    except UsageError:
        return proposed, True
    return (proposed, True) if proposed.exists and not standing.exists else (standing, False)


def affordable_rules(
    change: Change, rules: Sequence[Rule], store: SummaryStore, seconds: float = math.inf
) -> Sequence[Rule]:
    """Summarises the project. If that takes too long, the rules that need it are left out."""
    languages = {edit.file.language for edit in change.files} - {TEXT}
    if summarise_all(change.after, languages, store, seconds):
        return rules
    return [rule for rule in rules if rule.is_local or rule.group == INTEGRITY]


def judge(change: Change, rules: Sequence[Rule], targets: Collection[str] = ("",)) -> Outcome:
    """The findings that a change introduces."""
    edits = [edit for edit in change.files if edit.file.is_own]
    of_one_side = [rule for rule in rules if not rule.check_change]
    outcome = lint([edit.after for edit in edits if edit.after], of_one_side)
    of_others = [r for r in of_one_side if r.check_file and not r.clustered and not r.is_local]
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
    of_code = {rule.name for rule in rules if rule.is_local}
    found = new_findings(change, old, outcome.findings + elsewhere.findings, of_code)
    of_change = lint_changes(edits, [rule for rule in rules if rule.check_change])
    told = {
        (one.path, one.span.row)
        for one in outcome.findings + elsewhere.findings
        if one.rule.startswith(_OF_NAMES)
    }
    found += (
        one
        for one in of_change.findings
        if one.rule != CHECKER
        or (one.path, one.span.row) not in told
        or one.severity is Severity.NOTE
    )
    return Outcome(
        [file for file in outcome.files if is_targeted(file.path, targets)],
        [finding for finding in found if is_targeted(finding.path, targets)],
        outcome.crashes + elsewhere.crashes + of_change.crashes,
        is_change=True,
    )


def gather_integrity_facts(file: SourceFile) -> None:
    """Puts into the cache what the integrity rules will ask of a file once it has changed."""
    for rule in load_registry().rules:
        if rule.kind == "change" and rule.group == INTEGRITY and not file.roles & rule.skip:
            for fact in rule.facts:
                if file.language in fact.languages:
                    file.fact(fact)
