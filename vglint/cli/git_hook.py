"""Run as one of git's own hooks; `vglint init` installs both.

pre-commit checks the staged change. After `git config vglint.build true`, it also builds the
packages that the change touches.

pre-push refuses a push that rewrites or deletes something on the remote.
"""

import argparse
import os
import sys
from pathlib import Path

from vglint.cli.terminal import complain
from vglint.model.errors import UsageError
from vglint.snapshot.git import Repository
from vglint.vcs.commit_gate import build_failures, check_staged
from vglint.vcs.push_gate import OVERRIDE, push_refusals


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("hook", choices=("pre-commit", "pre-push"))
    parser.add_argument("words", nargs="*", metavar="ARG", help="what git passes to the hook")


def run(arguments: argparse.Namespace) -> int:
    if (repository := Repository.around(Path.cwd())) is None:
        raise UsageError("git hooks run in the working tree of a git repository")
    return _pre_commit(repository) if arguments.hook == "pre-commit" else _pre_push(repository)


def _pre_commit(repository: Repository) -> int:
    try:
        status = check_staged(repository)
        if status < 0:
            raise UsageError(f"the staged check was ended by signal {-status}")
        for failure in () if status else build_failures(repository):
            complain(failure)
            status = 1
    except TimeoutError as error:
        complain(str(error))
        return 1
    return status


def _pre_push(repository: Repository) -> int:
    if sys.stdin.isatty():
        raise UsageError("pre-push is for git to run, with the refs on standard input")
    refusals = list(push_refusals(repository, os.fsdecode(sys.stdin.buffer.read())))
    for refusal in refusals:
        complain(refusal)
    if refusals:
        complain(
            f"a person who means this can run `git -c {OVERRIDE}=true push ...`, or skip every"
            " hook with `--no-verify`; an agent should stop and ask",
            "help",
        )
    return int(bool(refusals))
