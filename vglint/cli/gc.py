"""Archive old events, prune caches and session state, and remove agents' finished worktrees.

A worktree goes only if it is idle, clean and merged. Exits 1 if something could not be done.
"""

import argparse
from pathlib import Path

from vglint.cli.arguments import positive
from vglint.cli.terminal import complain
from vglint.install.cleaning import chores
from vglint.model.errors import UsageError
from vglint.model.text import printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="say what would be done, and stop")
    for flag, default, purpose in (
        ("--days", 90, "archive events older than this"),
        ("--worktree-days", 7, "a worktree is idle after this"),
    ):
        parser.add_argument(
            flag,
            type=positive,
            default=default,
            metavar="N",
            help=f"{purpose} (default: {default})",
        )


def run(arguments: argparse.Namespace) -> int:
    status, found = 0, chores(Path.cwd(), arguments.days, arguments.worktree_days)
    for chore in found:
        print(f"{chore.verb:<8} {printable(chore.subject)}", flush=True)
        try:
            if chore.do and not arguments.dry_run:
                chore.do()
        except (UsageError, OSError) as error:
            complain(str(error))
            status = 1
    if not any(chore.do for chore in found):
        print("There is nothing to clear away.")
    elif arguments.dry_run:
        print("This was a dry run: nothing was changed.")
    return status
