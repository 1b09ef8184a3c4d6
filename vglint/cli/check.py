"""Lint a project. Exits 0 when clean, 1 on findings, and 2 on bad usage or a crashed rule."""

import argparse
import os
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TextIO

from vglint.cli.arguments import add_project_arguments, chosen_config, group_by_project
from vglint.cli.projects import open_workspace
from vglint.cli.terminal import complain, write
from vglint.config.request import Request
from vglint.config.schema import Config
from vglint.model.errors import UsageError
from vglint.model.findings import Severity
from vglint.report.report import FORMATS, FORMATS_FOR_PEOPLE, CheckedProject, Report, renderer
from vglint.report.totals import closing_line, fixes_line, statistics
from vglint.snapshot.project import Project
from vglint.workspace.scope import Scope
from vglint.workspace.workspace import Workspace

Mend = Callable[[Workspace, Request, Scope], Scope]
"""Applies fixes, and gives what is to be checked afterwards."""

_EXAMPLES = """\
examples:
  vglint check                                  the current directory
  vglint check --staged                         what the next commit introduces
  vglint check --base origin/main               what this branch introduces
  vglint check --fix                            mend what has one cure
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
    change = parser.add_argument_group("report only what a change introduces")
    mode = change.add_mutually_exclusive_group()
    mode.add_argument("--staged", action="store_true", help="the change that is staged for commit")
    mode.add_argument("--base", metavar="REV", help="the change since the merge base with REV")
    mode.add_argument(
        "--pre-commit", action="store_true", help="whatever the pre-commit framework is asked for"
    )
    change.add_argument("--head", metavar="REV", help="with --base: REV, not the working tree")
    change.add_argument(
        "--registry", action="store_true", help="ask your package index about new dependencies"
    )
    change.add_argument(
        "--checkers",
        action="store_true",
        help="also ask tsc, go vet and cargo check, which may run the project's code",
    )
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
    fixes = parser.add_argument_group("fixes")
    fixes.add_argument("--fix", action="store_true", help="apply the safe fixes")
    fixes.add_argument(
        "--unsafe-fixes", action="store_true", help="also those that guess at what was meant"
    )
    fixes.add_argument(
        "--diff", action="store_true", help="print the fixes as a diff, and write nothing"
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
    if not (arguments.fix or arguments.diff):
        report = make_report(arguments)
        _print(report, arguments, sys.stdout)
        return conclude(report, arguments)
    from vglint.cli.fixing import Fixing

    if arguments.head:
        raise UsageError("--fix and --diff work on files, and --head names a commit")
    fixing = Fixing(arguments)
    report = make_report(arguments, fixing.mend)
    if not arguments.diff:
        _print(report, arguments, sys.stderr if arguments.stdin_filename else sys.stdout)
    status = 0 if arguments.diff and not report.crashes else conclude(report, arguments)
    return max(status, fixing.conclude())


def make_report(arguments: argparse.Namespace, mend: Mend | None = None) -> Report:
    scope, paths = _scope(arguments), arguments.paths
    variables: Mapping[str, str] = os.environ
    if arguments.pre_commit:
        from vglint.vcs.pre_commit import projects_variables, requested_scope

        scope, variables = requested_scope(paths, variables), projects_variables(variables)
        paths = [] if scope.is_change else paths  # A change can break files that it does not touch.
    flags, config, projects = _flags(arguments), chosen_config(arguments), []
    for project, targets in _targets(paths, arguments.stdin_filename, scope).items():
        if arguments.stdin_filename:
            scope = scope._replace(unsaved={targets[0]: sys.stdin.buffer.read()})
        # A program may apply a fix unseen, and what `--fix` leaves must not be called fixable.
        tries_fixes = bool(mend) or arguments.output_format in ("json", "sarif")
        request = Request(targets, flags, config, arguments.registry, tries_fixes=tries_fixes)
        if scope.is_change:
            from vglint.guard.permissions import permitted

            request = permitted(request, project.repository, checkers=arguments.checkers)
        with open_workspace(project, arguments, variables) as workspace:
            checked = workspace.check(request, mend(workspace, request, scope) if mend else scope)
        for warning in checked.result.warnings:
            complain(warning, "warning")
        projects.append(CheckedProject(*checked))
    return Report(projects, with_unsafe_fixes=arguments.unsafe_fixes)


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


def _scope(arguments: argparse.Namespace) -> Scope:
    if arguments.head is not None and arguments.base is None:
        raise UsageError("--head needs --base")
    is_change = arguments.staged or arguments.base or arguments.pre_commit
    if (arguments.registry or arguments.checkers) and not is_change:
        raise UsageError("--registry and --checkers judge a change: add --staged or --base REV")
    if "" in (arguments.base, arguments.head):
        raise UsageError("--base and --head need a commit, but one of them is empty")
    return Scope(arguments.staged, arguments.base, arguments.head)


def _flags(arguments: argparse.Namespace) -> Config:
    return Config(
        select=arguments.select,
        extend_select=arguments.extend_select or [],
        ignore=arguments.ignore or [],
        exclude=arguments.exclude,
        extend_exclude=arguments.extend_exclude or [],
        force_exclude=arguments.force_exclude or arguments.pre_commit,
        fail_on=Severity(arguments.fail_on) if arguments.fail_on else None,
    )


def _targets(paths: list[str], stdin_name: str | None, scope: Scope) -> dict[Project, list[str]]:
    if stdin_name:
        if paths not in ([], ["-"]) or os.path.isdir(stdin_name):
            raise UsageError("--stdin-filename takes the name of one file, and no other path")
        return group_by_project([stdin_name], must_exist=False)
    if "-" in paths:
        raise UsageError("to read standard input, say which file it is with --stdin-filename")
    return group_by_project(paths or ["."], must_exist=not scope.is_change)


def _print(report: Report, arguments: argparse.Namespace, stream: TextIO) -> None:
    is_for_people = arguments.output_format in FORMATS_FOR_PEOPLE
    if arguments.statistics:
        segments = statistics(report, as_json=not is_for_people)
    else:
        segments = renderer(arguments.output_format)(report)
    if arguments.output_file:
        arguments.output_file.parent.mkdir(parents=True, exist_ok=True)
        arguments.output_file.write_text("".join(text for text, _ in segments), encoding="utf-8")
    else:
        write(stream, segments)
    if is_for_people:
        write(stream, fixes_line(report))
    write(stream if is_for_people else sys.stderr, closing_line(report))
