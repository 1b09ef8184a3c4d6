"""Say what to know before changing some files: what to reuse, what depends on them, their layers
and room to grow, and how to test them. A file need not exist yet.
"""

import argparse
import json
import os
from pathlib import Path

from vglint.cli.arguments import add_project_arguments, positive
from vglint.cli.projects import open_project
from vglint.cli.terminal import complain
from vglint.report.briefing import briefing_as_object, briefing_as_text
from vglint.snapshot.project import ProjectFinder
from vglint.syntax.dialects import dialect_of

_EXAMPLES = """\
examples:
  vglint preflight                       the project
  vglint preflight shop/orders.py shop/refunds.py
  vglint preflight web/src --limit 4 --json
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EXAMPLES
    parser.add_argument("paths", nargs="*", metavar="PATH", help="(default: the whole project)")
    parser.add_argument(
        "--limit", type=positive, default=8, metavar="N", help="entries in a list (default: 8)"
    )
    parser.add_argument("--json", action="store_true", help="print the briefing as JSON")
    add_project_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    paths = arguments.paths or [str(ProjectFinder()(Path.cwd().resolve()).root)]
    with open_project(paths, arguments, must_exist=False) as (workspace, request):
        for path in paths:
            if not os.path.lexists(path) and not dialect_of(Path(path).as_posix()):
                complain(f"{path} neither exists nor names a file that vglint reads", "warning")
        index, briefing = workspace.preflight(request, arguments.limit)
        if arguments.json:
            print(json.dumps(briefing_as_object(index, briefing), indent=2))
        else:
            print(briefing_as_text(index, briefing))
    return 0
