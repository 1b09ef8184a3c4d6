"""Look for whatever would keep the guard from working in this project. It changes nothing.

It exits 0. With --strict it exits 0 if healthy, 1 if degraded and 2 if broken.
"""

import argparse
import json
import os
import sys
from pathlib import Path

from vglint.cli.terminal import write
from vglint.install.doctor import examine
from vglint.install.health import Level
from vglint.model.text import printable
from vglint.workspace.workspaces import Workspaces

_VERDICTS = ("healthy", "degraded", "broken")
_STYLES = {Level.OK: "green", Level.INFO: "", Level.WARNING: "yellow", Level.BROKEN: "bold red"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the findings as JSON")
    parser.add_argument("--strict", action="store_true", help="give the verdict as the exit code")


def run(arguments: argparse.Namespace) -> int:
    rows = examine(Workspaces(os.environ).around(Path.cwd()).project).rows
    levels = {row.level for row in rows}
    status = 2 if Level.BROKEN in levels else 1 if Level.WARNING in levels else 0
    if arguments.json:
        checks = [row._asdict() for row in rows]
        print(json.dumps({"verdict": _VERDICTS[status], "checks": checks}, indent=2))
    else:
        for row in rows:
            remedy = f"{'':9}next: {printable(row.remedy)}\n" if row.remedy else ""
            text = f"{row.subject}: {printable(row.text)}\n{remedy}"
            write(sys.stdout, [(f"{row.level:9}", _STYLES[row.level]), (text, "")])
        print(f"\nVerdict: {_VERDICTS[status]}")
    return status if arguments.strict else 0
