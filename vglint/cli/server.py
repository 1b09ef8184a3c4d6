"""Manage this worktree's resident process. Hooks start it on demand, and it exits when idle.

`status` exits 1 when none is running.
"""

import argparse
import json
import os

from vglint.model.text import counted, printable
from vglint.serve import control
from vglint.serve.address import is_supported, worktree_around


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=("start", "stop", "status"))
    parser.add_argument("--json", action="store_true", help="print the status as JSON")


def run(arguments: argparse.Namespace) -> int:
    worktree = worktree_around(os.getcwd())
    if arguments.action == "stop":
        print("Stopped." if control.stop(worktree) else "Not running.")
        return 0
    if arguments.action == "start":
        control.start(worktree)
    state = control.status(worktree) if is_supported() else None
    if arguments.json:
        print(json.dumps({"running": state is not None, **(state or {})}))
    elif state:
        readiness = "warm" if state["warm"] else "still indexing"
        served = counted(state["requests"], "request")
        print(f"Running for {printable(worktree)}: pid {state['pid']}, {readiness}, {served}.")
    else:
        print("Not running.")
    return 0 if state else 1
