"""Pushes that take commits away from a remote."""

from collections.abc import Iterator

from vglint.guard.shell.policy import Objection, Policy
from vglint.guard.shell.site import Site
from vglint.shell.command import Command
from vglint.shell.git_call import git_call

FORCE = Policy(
    "force-push",
    "would overwrite the remote's history",
    "run `git pull --rebase` and push again, or push to a new branch",
)
DELETE = Policy(
    "delete-remote-ref",
    "would delete a branch or tag on the remote",
    "leave it for the user to delete",
)


def judge(command: Command, _: Site) -> Iterator[Objection]:
    call = git_call(command)
    if not call or call.verb != "push":
        return
    has, refspecs = call.options.has, call.options.texts
    if has("-f --force --force-with-lease --mirror") or any(r.startswith("+") for r in refspecs):
        yield FORCE.on()
    if has("-d --delete --prune") or any(r.startswith(":") and r != ":" for r in refspecs):
        yield DELETE.on()
