"""Look at what the guard does, set your own rules for it, and answer it."""

import argparse
from contextlib import closing

from vglint.cli import explain
from vglint.cli.guard import adding, changes, login, reports
from vglint.guard.consent import GRANT_MINUTES, grant
from vglint.journal.database import journal_path, open_journal
from vglint.journal.window import journal_faults
from vglint.model.errors import UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    explain.configure(actions.add_parser("explain", help="show the verdict on a shell command"))
    for module in (reports, adding, changes):
        module.add_actions(actions.add_parser)
    allow = actions.add_parser(
        "allow", help="let an agent repeat, once, a call that needed consent"
    )
    allow.add_argument("code", metavar="CODE", help="as the refusal gave it")
    allow.set_defaults(action=_allow)
    actions.add_parser("login", help="save a key to the judge").set_defaults(action=login.login)
    actions.add_parser("logout", help="delete that key").set_defaults(action=login.logout)


def run(arguments: argparse.Namespace) -> int:
    status: int = arguments.action(arguments)
    return status


def _allow(arguments: argparse.Namespace) -> int:
    with journal_faults(), closing(open_journal(journal_path())) as journal:
        if not grant(journal, arguments.code):
            raise UsageError(f"no call in the last {GRANT_MINUTES} minutes was given that code")
    print(f"The agent may repeat that call once, within {GRANT_MINUTES} minutes.")
    return 0
