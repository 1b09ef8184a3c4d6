"""Refusing a push that would take history away from the remote."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from vglint.model.errors import UsageError
from vglint.snapshot.git import Repository
from vglint.snapshot.revisions import commit_named, common_ancestor

OVERRIDE = "vglint.allowRewrite"
IS_OFF = "vglint.noPushHook"
BRANCHES = "vglint.pushBranches"


def push_refusals(repository: Repository, updates: str) -> Iterator[str]:
    """`updates` is what git gives a pre-push hook: a line for each ref."""
    if repository.setting(OVERRIDE, "bool") == "true" or not is_wanted(repository):
        return
    patterns = repository.setting(BRANCHES).split()
    for line in filter(str.strip, updates.split("\n")):
        # The local name is as the user typed it, and may hold spaces: `HEAD@{1 hour ago}`.
        fields = line.rstrip().rsplit(" ", 3)
        if len(fields) != 4:
            raise UsageError("expected `LOCAL-REF LOCAL-ID REMOTE-REF REMOTE-ID` lines from git")
        _, ours, ref, theirs = fields
        branch = ref.removeprefix("refs/heads/")
        is_free = patterns and branch != ref and not any(fnmatchcase(branch, p) for p in patterns)
        if not is_free and (reason := _loss(repository, ref, ours, theirs)):
            yield f"{ref}: {reason}"


def is_wanted(repository: Repository) -> bool:
    return repository.setting(IS_OFF, "bool") != "true"


def _loss(repository: Repository, ref: str, ours: str, theirs: str) -> str | None:
    if not theirs.strip("0") or ours == theirs:
        return None
    if not ours.strip("0"):
        return "this push deletes it from the remote"
    if ref.startswith("refs/tags/"):
        return "this push moves a published tag; make a new tag instead"
    if (tip := commit_named(repository, theirs)) is None:
        return "not a fast-forward: the remote has commits that you lack; pull them first"
    if common_ancestor(repository, tip, ours) != tip:
        return "not a fast-forward: it drops commits from the remote; merge or rebase on them first"
    return None
