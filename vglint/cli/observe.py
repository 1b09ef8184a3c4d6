"""See what the guard did, from its journal."""

import argparse
import os
import sys
import time
from pathlib import Path

import msgspec

from vglint.cli.arguments import add_project_arguments, chosen_config, positive
from vglint.cli.projects import open_workspace
from vglint.cli.terminal import complain, write
from vglint.config.request import Request
from vglint.engine.scan import scan
from vglint.guard import views
from vglint.journal import activity, history
from vglint.journal.database import state_folder
from vglint.journal.window import Window, local_time, open_window
from vglint.model.errors import UsageError
from vglint.model.text import printable
from vglint.report import tables
from vglint.snapshot.project import ProjectFinder

_EXAMPLES = """\
examples:
  vglint observe summary                    this project's last 7 days
  vglint observe value --global --days 30
  vglint observe report -o report.html
  vglint observe export prometheus
"""
_VIEWS = {
    "summary": "verdicts, top rules and files, and latency",
    "health": "the guard's failures, slow hooks and latest incidents",
    "session": "the latest sessions, or the events of one",
    "value": "what became of findings, and the calls that were stopped",
    "report": "write one HTML page, with charts and the project's current findings",
    "export": "print metrics, for all projects unless one is named",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EXAMPLES
    choices = parser.add_subparsers(dest="view", metavar="VIEW", required=True)
    parsers = {
        name: choices.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)
        for name, purpose in _VIEWS.items()
    }
    for name, view in parsers.items():
        _add_window_arguments(view, "24 hours" if name == "health" else "7 days")
        if name not in ("report", "export"):
            view.add_argument("--json", action="store_true", help="print the figures as JSON")
        if name not in ("value", "export"):
            view.add_argument(
                "--top", type=positive, default=10, metavar="N", help="rows a list (default: 10)"
            )
    parsers["health"].add_argument(
        "--slow-ms", type=positive, default=2000, metavar="N", help="what is slow (default: 2000)"
    )
    parsers["session"].add_argument(
        "id",
        nargs="?",
        type=printable,
        metavar="ID",
        help="or its beginning; of any project or age",
    )
    parsers["export"].add_argument("format", choices=("prometheus",))
    parsers["report"].add_argument(
        "-o", "--output-file", type=Path, metavar="FILE", help="default: in the state folder"
    )
    add_project_arguments(parsers["report"])
    parser.set_defaults(id=None)


def _add_window_arguments(parser: argparse.ArgumentParser, default: str) -> None:
    scope = parser.add_mutually_exclusive_group()
    scope.add_argument("--project", metavar="PATH", help="the project around this path")
    scope.add_argument("--global", dest="is_global", action="store_true", help="all projects")
    span = parser.add_mutually_exclusive_group()
    span.add_argument(
        "--days", type=positive, metavar="N", help=f"how far back (default: {default})"
    )
    span.add_argument("--hours", type=positive, metavar="N", help="the same, in hours")


def run(arguments: argparse.Namespace) -> int:
    with open_window(_since(arguments), _project(arguments)) as window:
        if arguments.view == "report":
            return _report(window, arguments)
        if arguments.view == "export":
            _export(window)
        elif arguments.json:
            scope = {"project": window.project, "since": local_time(window.since)}
            figures = scope | _figures(window, arguments)
            encoded = msgspec.json.encode(figures, enc_hook=lambda path: printable(str(path)))
            print(msgspec.json.format(encoded).decode())
        elif window.is_empty and arguments.id is None:
            print(_nothing(window))
        else:
            title = [] if arguments.id else [(f"Events {_scope(window)}\n", "bold")]
            write(sys.stdout, [*title, *tables.render(_figures(window, arguments))])
    return 0


def _since(arguments: argparse.Namespace) -> float:
    hours = arguments.hours or (arguments.days or 0) * 24
    if not hours and arguments.id:
        return 0
    hours = hours or (24 if arguments.view == "health" else 7 * 24)
    return float(max(0, int(time.time()) - hours * 3600))


def _project(arguments: argparse.Namespace) -> Path | None:
    if arguments.project is None:
        is_global = arguments.is_global or arguments.id or arguments.view == "export"
        return None if is_global else ProjectFinder()(Path.cwd().resolve()).root
    path = Path(os.path.realpath(arguments.project))
    # The journal outlives a project's folder.
    return ProjectFinder()(path).root if path.exists() else path


def _figures(window: Window, arguments: argparse.Namespace) -> views.Figures:
    match arguments.view:
        case "summary":
            return views.summary(window, arguments.top)
        case "health":
            return views.health(window, arguments.top, arguments.slow_ms)
        case "session":
            return views.session(window, arguments.top, arguments.id)
    return views.value(window)


def _scope(window: Window) -> str:
    place = printable(str(window.project or "all projects"))
    return f"in {place} since {local_time(window.since):%Y-%m-%d %H:%M}"


def _nothing(window: Window) -> str:
    if Window(window.journal, 0, None).is_empty:
        return "The journal is empty. `vglint status` says whether an agent is guarded."
    return f"No events {_scope(window)}. Try --days N{' or --global' if window.project else ''}."


def _export(window: Window) -> None:
    from vglint.report.prometheus import Metrics

    if window.is_empty:
        complain(_nothing(window), "warning")
    failures = sum(failure.times for failure in history.failures(window))
    rules = activity.top_rules(window, None)
    print(Metrics(activity.Tally(window), rules, views.value_in(window), failures).text(), end="")


def _report(window: Window, arguments: argparse.Namespace) -> int:
    from vglint.report.page import render_page

    outcome = None
    if window.project and window.project.is_dir():
        project, request = ProjectFinder()(window.project), Request(config=chosen_config(arguments))
        with open_workspace(project, arguments) as workspace:
            outcome = scan(workspace.loaded(request)[0], request, workspace.store)
    page = render_page(window, views.value_in(window), outcome, arguments.top)
    if (path := arguments.output_file) is None:
        state_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        name = window.project.name if window.project else "all-projects"
        path = state_folder() / "reports" / f"{name}-{time.strftime('%Y-%m-%d')}.html"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(page, encoding="utf-8")
    if window.is_empty:
        print(_nothing(window))
    print(f"Wrote {printable(str(path))}")
    for crash in outcome.crashes[:1] if outcome else ():
        raise UsageError(f"the current findings are incomplete: {crash}")
    return 0
