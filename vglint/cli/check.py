"""Lint a project. Exits 0 when clean, 1 on findings, and 2 on bad usage or a crashed rule."""

import argparse
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from vglint.cli.arguments import add_project_arguments, chosen_config, group_by_project
from vglint.cli.sides import add_change_arguments, is_change, snapshot_after, snapshots_before
from vglint.cli.terminal import complain, write
from vglint.config.loading import find_config
from vglint.config.request import Request
from vglint.config.schema import Config
from vglint.index.last_result import LastResult
from vglint.model.errors import UsageError
from vglint.model.findings import Severity
from vglint.report.report import FORMATS, FORMATS_FOR_PEOPLE, CheckedProject, Report, renderer
from vglint.report.totals import closing_line, statistics
from vglint.snapshot.project import Project
from vglint.snapshot.worktree import WorkingTree

_EXAMPLES = """\
examples:
  vglint check                                  the current directory
  vglint check --staged                         what the next commit introduces
  vglint check --base origin/main               what this branch introduces
  vglint check src/ --select security,stub-body
  vglint check --ignore file-too-long --statistics
  vglint check --output-format json -o findings.json
  vglint check --stdin-filename src/app.py < draft.py
"""
_MOST_CRASHES = 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EXAMPLES
    parser.usage = "%(prog)s [OPTIONS] [PATH ...]"
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="what to report on; the whole project is indexed"
    )
    parser.add_argument(
        "--stdin-filename", metavar="NAME", help="check standard input as if it were this file"
    )
    add_change_arguments(parser)
    rules = parser.add_argument_group("rules and files (lists are separated by commas)")
    for flag, metavar, purpose in (
        ("--select", "RULES", "run only these: names, groups, VibeGuard ids, or `all`"),
        ("--extend-select", "RULES", "run these as well"),
        ("--ignore", "RULES", "do not run these"),
        ("--exclude", "PATTERNS", "skip these paths, instead of those that the config excludes"),
        ("--extend-exclude", "PATTERNS", "skip these paths as well"),
    ):
        rules.add_argument(flag, type=_comma_list, action="extend", metavar=metavar, help=purpose)
    rules.add_argument(
        "--force-exclude", action="store_true", help="skip excluded files even when they are named"
    )
    output = parser.add_argument_group("output")
    output.add_argument("--output-format", choices=FORMATS, default="full")
    output.add_argument("-o", "--output-file", type=Path, metavar="FILE", help="write to a file")
    output.add_argument("--statistics", action="store_true", help="count the findings by rule")
    output.add_argument(
        "--fail-on",
        choices=[severity.value for severity in Severity],
        help="the lowest severity that exits 1 (default: warning)",
    )
    output.add_argument("--exit-zero", action="store_true", help="exit 0 even with findings")
    add_project_arguments(parser)


def _comma_list(text: str) -> list[str]:
    return [word.strip() for word in text.split(",") if word.strip()]


def run(arguments: argparse.Namespace) -> int:
    report = make_report(arguments)
    _print(report, arguments)
    return conclude(report, arguments)


def make_report(arguments: argparse.Namespace) -> Report:
    if arguments.pre_commit:
        from vglint.cli.pre_commit import settle_arguments

        settle_arguments(arguments)
    return Report(list(_check_projects(arguments)))


def conclude(report: Report, arguments: argparse.Namespace) -> int:
    """Name the rules that crashed, and give the exit code."""
    for crash in report.crashes[:_MOST_CRASHES]:
        complain(str(crash))
    if report.crashes:
        return 2
    fails = any(
        finding.severity.rank >= project.result.fail_on.rank for finding, project in report.entries
    )
    return int(fails and not arguments.exit_zero)


def _check_projects(arguments: argparse.Namespace) -> Iterator[CheckedProject]:
    flags = Config(
        select=arguments.select,
        extend_select=arguments.extend_select or [],
        ignore=arguments.ignore or [],
        exclude=arguments.exclude,
        extend_exclude=arguments.extend_exclude or [],
        force_exclude=arguments.force_exclude,
        fail_on=Severity(arguments.fail_on) if arguments.fail_on else None,
    )
    config = chosen_config(arguments)
    for project, targets in _targets(arguments).items():
        checked = _check(project, Request(targets, flags, config), arguments)
        for warning in checked.result.warnings:
            complain(warning, "warning")
        yield checked


def _check(project: Project, request: Request, arguments: argparse.Namespace) -> CheckedProject:
    befores = snapshots_before(project, arguments) if is_change(arguments) else []
    after = snapshot_after(project, list(request.targets), arguments)
    last = None
    if isinstance(after, WorkingTree) and not befores and not arguments.no_cache:
        last = LastResult(after, request)
        if result := last.recall():
            return CheckedProject(after, request.config or find_config(after), result)

    # Imported only now: loading the engine takes longer than recalling a result.
    from vglint.cli.projects import open_store
    from vglint.engine.registry import load_registry
    from vglint.engine.result import result_of
    from vglint.engine.scan import build_index, scan

    with open_store(project, arguments) as store:
        if befores:
            from vglint.engine.compare import compare

            index, outcome = compare(befores, after, request, store)
        else:
            index = build_index(after, request, store)
            outcome = scan(index, request, store)
        result = result_of(index, outcome)
    if last:
        last.keep(result, index.environment.observations, load_registry().code)
    return CheckedProject(after, index.settings.file, result)


def _targets(arguments: argparse.Namespace) -> dict[Project, list[str]]:
    if arguments.stdin_filename:
        if arguments.paths not in ([], ["-"]) or os.path.isdir(arguments.stdin_filename):
            raise UsageError("--stdin-filename takes the name of one file, and no other path")
        return group_by_project([arguments.stdin_filename], must_exist=False)
    if "-" in arguments.paths:
        raise UsageError("to read standard input, say which file it is with --stdin-filename")
    return group_by_project(arguments.paths or ["."], must_exist=not is_change(arguments))


def _print(report: Report, arguments: argparse.Namespace) -> None:
    is_for_people = arguments.output_format in FORMATS_FOR_PEOPLE
    if arguments.statistics:
        segments = statistics(report, as_json=not is_for_people)
    else:
        segments = renderer(arguments.output_format)(report)
    if arguments.output_file:
        arguments.output_file.parent.mkdir(parents=True, exist_ok=True)
        arguments.output_file.write_text("".join(text for text, _ in segments), encoding="utf-8")
    else:
        write(sys.stdout, segments)
    write(sys.stdout if is_for_people else sys.stderr, closing_line(report))
