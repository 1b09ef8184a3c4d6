"""List what keeps going wrong, and turn a mistake into a rule of the project's own."""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import msgspec

from vglint.cli.arguments import add_project_arguments, chosen_config, positive
from vglint.cli.projects import open_workspace
from vglint.cli.terminal import complain, write
from vglint.config.loading import RULES_FILE, find_config
from vglint.config.query_rules import QueryRule
from vglint.config.request import Request
from vglint.config.schema import Config
from vglint.engine.lint import Outcome, lint
from vglint.engine.registry import rules_under
from vglint.index.index import Index
from vglint.journal.window import open_window
from vglint.learn.rule_drafts import Draft, add_rule, example_problems
from vglint.learn.signals import signals_in
from vglint.model.errors import UsageError, unknown_name
from vglint.model.text import counted, printable
from vglint.report.concise import heading
from vglint.report.report import Segment, shown_path
from vglint.snapshot.project import Project, ProjectFinder
from vglint.snapshot.worktree import WorkingTree
from vglint.syntax.dialects import TEXT, dialect_of

_EXAMPLES = """\
examples:
  vglint learn                  this project's recurring signals, each with a next step
  vglint learn rule no-eval --language ruby --bad 'eval(text)' --good 'JSON.parse(text)'
  vglint learn verify no-eval   try its examples, and see what it would flag today
"""
_MOST_SHOWN = 20


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EXAMPLES
    add = parser.add_argument
    add("--days", type=positive, default=30, metavar="N", help="how far back (default: 30)")
    add("--global", dest="is_global", action="store_true", help="all projects")
    add("--json", action="store_true", help="print JSON")
    parser.set_defaults(action=_list_signals)
    actions = parser.add_subparsers(metavar="ACTION")

    rule = actions.add_parser("rule", help=f"start a rule in {RULES_FILE}")
    rule.add_argument("name", metavar="NAME")
    rule.add_argument("--language", metavar="GRAMMAR", help="default: the project's commonest")
    for flag, metavar, purpose in (
        ("--bad", "CODE", "an example to flag; the query is drafted from the first"),
        ("--good", "CODE", "an example to leave alone"),
        ("--files", "PATTERN", "the files in that language, if they are not the usual ones"),
    ):
        rule.add_argument(flag, action="append", default=[], metavar=metavar, help=purpose)
    rule.set_defaults(action=_start_rule)

    verify = actions.add_parser("verify", help="try rules on their examples and on the project")
    verify.add_argument("names", nargs="*", metavar="NAME", help="default: all the project's own")
    verify.add_argument("--json", action="store_true", default=argparse.SUPPRESS, help="print JSON")
    add_project_arguments(verify)
    verify.set_defaults(action=_verify)


def run(arguments: argparse.Namespace) -> int:
    status: int = arguments.action(ProjectFinder()(Path.cwd().resolve()), arguments)
    return status


def _list_signals(project: Project, arguments: argparse.Namespace) -> int:
    since = max(0, int(time.time()) - arguments.days * 86400)
    with open_window(since, None if arguments.is_global else project.root) as window:
        signals, is_empty = signals_in(window), window.is_empty
    if arguments.json:
        print(msgspec.json.format(msgspec.json.encode(signals)).decode())
    elif not signals:
        nothing = "The journal has no events" if is_empty else "Nothing recurs"
        scope = "any project" if arguments.is_global else "this project"
        print(f"{nothing} in {scope} in the last {counted(arguments.days, 'day')}.")
    for signal in () if arguments.json else signals:
        title = printable(f"{signal.kind} {signal.subject}".rstrip())
        rest = f": {signal.evidence}\n  next: {printable(signal.next_step)}\n"
        write(sys.stdout, [(title, "bold"), (rest, "")])
    return 0


def _start_rule(project: Project, arguments: argparse.Namespace) -> int:
    language = arguments.language or _commonest_language(project)
    draft = Draft(arguments.name, language, arguments.files, arguments.bad, arguments.good)
    path = add_rule(project.root, draft)
    print(f"Added `{draft.name}` to {printable(str(path))}.")
    print(f"Write its message, help, query and examples; then: vglint learn verify {draft.name}")
    return 0


def _commonest_language(project: Project) -> str:
    dialects = filter(None, map(dialect_of, WorkingTree(project.root, project.repository).paths))
    counts = Counter(dialect.language for dialect in dialects if dialect.language != TEXT)
    if not counts:
        raise UsageError("say what the rule is written for, with --language GRAMMAR")
    return counts.most_common(1)[0][0]


def _verify(project: Project, arguments: argparse.Namespace) -> int:
    tree = WorkingTree(project.root, project.repository)
    config = chosen_config(arguments) or find_config(tree)
    if not (specs := {rule.name: rule for rule in config.rules}):
        raise UsageError(f"there is no rule in {RULES_FILE}; `vglint learn rule NAME` starts one")
    names = [*dict.fromkeys(arguments.names or specs)]
    if unknown := [name for name in names if name not in specs]:
        raise UsageError(unknown_name("project rule", unknown[0], specs))
    rules, trials = {rule.name: rule for rule in rules_under(config)}, []
    with open_workspace(project, arguments) as workspace:
        index = workspace.indexer.index(tree, Request(flags=Config(select=names), config=config))
        for spec in map(specs.__getitem__, names):
            files = [file for file in index.own_files if spec.reads(file.path)]
            workspace.store.preload(files)
            problems = [*example_problems(spec, index.settings.parse_timeout)]
            trials.append((spec, problems, lint(files, [rules[spec.name]])))
    if arguments.json:
        described = [_described(index, *trial) for trial in trials]
        print(msgspec.json.format(msgspec.json.encode(described)).decode())
    else:
        write(sys.stdout, (segment for trial in trials for segment in _told(index, *trial)))
    if crashes := [crash for *_, outcome in trials for crash in outcome.crashes[:1]]:
        complain("; ".join(map(str, crashes)))
        return 2
    return int(any(problems for _, problems, _ in trials))


def _described(index: Index, spec: QueryRule, problems: list[str], outcome: Outcome) -> object:
    places = [
        {
            "filename": printable(shown_path(index.snapshot, f.path)),
            "row": f.span.row,
            "column": f.span.column,
        }
        for f in outcome.findings
    ]
    return {"rule": spec.name, "problems": problems, "files": len(outcome.files), "flags": places}


def _told(index: Index, spec: QueryRule, problems: list[str], found: Outcome) -> Iterator[Segment]:
    yield spec.name, "bold"
    if problems:
        yield ": fails\n", "bold red"
        yield from ((f"  {printable(problem)}\n", "") for problem in problems)
    else:
        yield f": its examples hold ({len(spec.bad)} bad, {len(spec.good)} good)\n", ""
    places, files = counted(len(found.findings), "place"), counted(len(found.files), "file")
    yield f"  today it flags {places}, of {files} read\n", ""
    for finding in found.findings[:_MOST_SHOWN]:
        yield from [("  ", ""), *heading(shown_path(index.snapshot, finding.path), finding)]
    if len(found.findings) > _MOST_SHOWN:
        yield f"  `vglint check --select {spec.name}` shows them all\n", ""
