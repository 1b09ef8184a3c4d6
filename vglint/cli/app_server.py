"""Run `codex app-server`, declining the commands and file changes that the guard denies.

Give this to a client in place of `codex app-server`. All else passes through unchanged, nothing is
ever approved for you, and the exit code is the server's.
"""

import argparse
import shlex
import sys
from contextlib import closing, suppress

from vglint.guard.catalog import Profile
from vglint.guard.guard import Guard
from vglint.hosts.codex_approvals import Approvals
from vglint.model.errors import UsageError
from vglint.serve.proxy import run_proxy


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--strategy", choices=("guard", "noop"), default="guard", help="noop judges nothing"
    )
    parser.add_argument("--profile", choices=list(map(str, Profile)), default=Profile.CORE)
    parser.add_argument(
        "--codex-command",
        type=shlex.split,
        default="codex app-server",
        metavar="COMMAND",
        help="the server to run, with no shell (default: %(default)s)",
    )
    parser.add_argument("more", nargs="*", metavar="ARGUMENT", help="for the server, after --")


def run(arguments: argparse.Namespace) -> int:
    if not arguments.codex_command:
        raise UsageError("--codex-command is empty")
    command = [*arguments.codex_command, *arguments.more]
    if arguments.strategy == "noop":
        return run_proxy(command, lambda _: None)
    with closing(Guard()) as guard:
        return run_proxy(command, Approvals(guard, Profile(arguments.profile), _tell).answer)


def _tell(text: str) -> None:
    # A client that has closed our standard error must still be guarded.
    with suppress(OSError):
        sys.stderr.write(f"{text}\n")
