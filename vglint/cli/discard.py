"""Throw away uncommitted work, after seeing what would be lost.

`--plan` lists each path and prints a token. `--confirm TOKEN` works only while the plan and
the files' contents are the same, and saves a copy first, which `--restore` brings back.
"""

import argparse
import os
import shlex
from pathlib import Path

from vglint.journal.database import state_folder
from vglint.model.errors import UsageError
from vglint.model.text import counted, printable
from vglint.snapshot.git import Repository
from vglint.snapshot.project import Project
from vglint.vcs.discard import Plan, carry_out, plan_discard
from vglint.vcs.discarded import restore, save_copy
from vglint.vcs.repository import checkout_around


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="default: the whole repository")
    step = parser.add_mutually_exclusive_group(required=True)
    step.add_argument("--plan", action="store_true", help="list what would be lost")
    step.add_argument("--confirm", metavar="TOKEN", help="carry out the plan that gave this token")
    step.add_argument("--restore", metavar="COPY", help="bring back the work that a copy holds")
    parser.add_argument("--include-ignored", action="store_true", help="delete ignored files too")


def run(arguments: argparse.Namespace) -> int:
    repository = checkout_around(Path.cwd())
    if repository is None:
        raise UsageError("this is not a git repository, so there is nothing to go back to")
    if arguments.restore is not None:
        if arguments.paths:
            raise UsageError("a copy is restored whole, so --restore takes no paths")
        restore(state_folder() / "discarded" / arguments.restore, repository)
        print("Restored the work.")
        return 0
    names = [_name_in(repository, path) for path in arguments.paths]

    def current_plan() -> Plan:
        return plan_discard(repository, names, with_ignored=arguments.include_ignored)

    def confirmed_plan() -> Plan:
        if (plan := current_plan()).token != arguments.confirm:
            raise UsageError("that token is not this plan's; run `vglint discard --plan` again")
        return plan

    if arguments.plan:
        _show(current_plan(), arguments)
        return 0
    plan = confirmed_plan()
    _save(plan)
    carry_out(confirmed_plan())  # Again, lest a file changed while it was being saved.
    print(f"Discarded {counted(len(plan.losses), 'change')}.")
    return 0


def _name_in(repository: Repository, path: str) -> str:
    folder, name = os.path.split(os.path.abspath(path))
    location = Path(os.path.realpath(folder), name)
    if not location.is_relative_to(repository.root):
        raise UsageError(f"{path} is outside the repository")
    return Project(repository.root, repository).relative(location)


def _show(plan: Plan, arguments: argparse.Namespace) -> None:
    for loss in plan.losses:
        action = "restore" if loss.is_in_head else "delete"
        print(f"{action:<8} {printable(loss.entry.path)} ({loss.description})")
    for path in plan.spared:
        print(f"{'keep':<8} {printable(path)} (a repository of its own)")
    if not plan.losses:
        print("There is nothing to discard.")
        return
    words = ["vglint", "discard", "--confirm", plan.token]
    words += ["--include-ignored"] * arguments.include_ignored
    words += ["--", *arguments.paths] if arguments.paths else []
    print(f"\nTo save a copy and discard {counted(len(plan.losses), 'change')}:")
    _print_command(*words)


def _save(plan: Plan) -> None:
    state_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    copy = save_copy(plan, state_folder() / "discarded")
    print(f"Saved a copy in {printable(str(copy))}. To bring the work back:")
    _print_command("vglint", "discard", "--restore", copy.name)


def _print_command(*words: str) -> None:
    print(f"  {printable(shlex.join(words))}", flush=True)
