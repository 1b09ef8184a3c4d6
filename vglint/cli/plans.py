"""What `install` and `uninstall` share: their scope, and showing and confirming a plan."""

import argparse
import os
import shlex
import sys
from itertools import groupby
from pathlib import Path

from vglint.cli.terminal import agrees, complain, is_interactive, write
from vglint.hosts.places import host_folder
from vglint.hosts.wire import HOST_NAMES
from vglint.install.plan import FileChange, Plan
from vglint.install.receipt import carry_out
from vglint.model.errors import UsageError
from vglint.model.text import counted, printable
from vglint.system.processes import reply_of
from vglint.workspace.workspaces import Workspaces

_STYLES = {"+": "green", "-": "red"}
_COMMAND_SECONDS = 30


def add_plan_arguments(parser: argparse.ArgumentParser, default_hosts: str) -> None:
    parser.add_argument(
        "--host", action="append", choices=HOST_NAMES, help=f"repeatable (default: {default_hosts})"
    )
    parser.add_argument(
        "--project", action="store_true", help="change this project's settings, not your own"
    )
    parser.add_argument("--dry-run", action="store_true", help="show what would change, and stop")
    parser.add_argument("-y", "--yes", action="store_true", help="do not ask first")


def chosen_project(arguments: argparse.Namespace) -> Path | None:
    return Workspaces(os.environ).around(Path.cwd()).project.root if arguments.project else None


def show_and_apply(plan: Plan, arguments: argparse.Namespace) -> bool:
    """False if the user declines, or a command that follows the changes fails."""
    for (verb, batch), changes in groupby(plan.changes, lambda c: (_verb(c), c.batch)):
        if batch and verb != "Edit":
            title = f"{verb} {counted(len([*changes]), 'file')}: {printable(batch)}\n"
            write(sys.stdout, [(title, "bold")])
        else:
            for change in changes:
                _show(change)
    for command in (*plan.commands_before, *plan.commands_after):
        write(sys.stdout, [(f"Run {printable(shlex.join(command))}\n", "bold")])
    for refusal in plan.refusals:
        complain(refusal)
    files, is_done = counted(len(plan.changes), "file"), True
    if not plan.changes:
        print("Nothing was changed." if plan.refusals else "Nothing to change.")
    elif arguments.dry_run:
        print(f"Would change {files}.")
    elif arguments.yes or _agrees(f"Change {files}?"):
        project = chosen_project(arguments)
        homes = [Path.home(), *(host_folder(host, None) for host in HOST_NAMES)]
        _run_all(plan.commands_before, "warning")
        carry_out(plan.changes, [project] if project else homes)
        print(f"Changed {files}. Restart any agent that is running.")
        is_done = _run_all(plan.commands_after, "error")
    else:
        print("Nothing was changed.")
        return False
    for note in plan.notes:
        print(note)
    return is_done


def _run_all(commands: list[list[str]], level: str) -> bool:
    succeeded = True
    for command in commands:
        try:
            reply_of(command, "", _COMMAND_SECONDS, {})
        except OSError as error:
            complain(f"`{shlex.join(command)}` failed: {error}; run it yourself", level)
            succeeded = False
    return succeeded


def _verb(change: FileChange) -> str:
    return "Create" if change.before is None else "Delete" if change.after is None else "Edit"


def _show(change: FileChange) -> None:
    is_linked = change.target != Path(os.path.abspath(change.path))
    title = f"{_verb(change)} {change.path}" + (f", which is {change.target}" if is_linked else "")
    lines = [(f"  {printable(line)}\n", _STYLES.get(line[0], "")) for line in change.diff()]
    write(sys.stdout, [(f"{printable(title)}\n", "bold"), *lines])


def _agrees(question: str) -> bool:
    if not is_interactive():
        raise UsageError("there is no terminal to ask at, so nothing was changed; pass --yes")
    return agrees(question)
