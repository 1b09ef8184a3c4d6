"""Which commit a GitHub event's change is measured from, fetched if the checkout lacks it."""

import re
from contextlib import suppress
from typing import Any

from vglint.model.errors import UsageError
from vglint.snapshot.git import GitError, Repository
from vglint.snapshot.revisions import commit_named, common_ancestor, is_shallow, require_commit

_OBJECT_ID = re.compile(r"[0-9a-f]{40,64}")
_QUEUE_REF = re.compile(r"refs/heads/gh-readonly-queue/(.+)/[^/]+")
# A pull request needs one more commit, and most pushes a few.
_DEEPENINGS = ("--deepen=1", "--deepen=50")


def base_of_event(repository: Repository, name: str, event: dict[str, Any]) -> str | None:
    """None where there is no change to speak of, so that everything is new."""
    if name == "pull_request_target":
        raise UsageError("pull_request_target checks out the base branch; use pull_request")
    if "pull_request" in event:
        return require_base(repository, _pull_request_base(repository, event["pull_request"]))
    if name == "merge_group":
        return require_base(repository, event["merge_group"]["base_sha"])
    return _push_base(repository, event) if name == "push" else None


def queue_target(ref: str) -> str | None:
    """The branch that a merge queue's ref will be merged into. None for any other ref."""
    return match[1] if (match := _QUEUE_REF.fullmatch(ref)) else None


def require_base(repository: Repository, base: str) -> str:
    if not _reach(repository, base):
        _refuse_if_shallow(repository, base)
    return base


def _pull_request_base(repository: Repository, request: dict[str, Any]) -> str:
    """The event's base may be older than the one that GitHub's test merge was made on."""
    # Only the raw object shows the parents that a shallow clone cuts off.
    header = repository.git("cat-file", "commit", "HEAD").partition(b"\n\n")[0]
    parents = re.findall(r"^parent (\w+)$", header.decode(errors="replace"), re.MULTILINE)
    return str(parents[0] if parents[1:] == [request["head"]["sha"]] else request["base"]["sha"])


def _push_base(repository: Repository, event: dict[str, Any]) -> str | None:
    before = event["before"] if event["before"].strip("0") else None
    default = event["repository"]["default_branch"]
    is_default = event["ref"] == f"refs/heads/{default}"
    # A rebased branch holds commits of the default branch that its old tip lacked.
    candidates = [before] if before and (is_default or not event.get("forced")) else []
    candidates += [] if is_default else [f"origin/{queue_target(event['ref']) or default}"]
    for base in candidates:
        if _reach(repository, base):
            return str(base)
        _refuse_if_shallow(repository, base)
    return None


def _reach(repository: Repository, base: str) -> bool:
    """Whether HEAD has a merge base with `base`, after fetching no more than that takes."""
    head = require_commit(repository, "HEAD")
    if common_ancestor(repository, base, head):
        return True
    # Deepening towards a branch proves nothing until both histories are whole.
    for deepening in _DEEPENINGS if _OBJECT_ID.fullmatch(base) else ():
        if is_shallow(repository):
            _fetch(repository, deepening, head)
            if common_ancestor(repository, base, head):
                return True
    if is_shallow(repository):
        _fetch(repository, "--unshallow", head)
    if not commit_named(repository, base):
        if _OBJECT_ID.fullmatch(base):
            _fetch(repository, base)
        elif (branch := base.removeprefix("origin/")) != base:
            _fetch(repository, f"+refs/heads/{branch}:refs/remotes/origin/{branch}")
    return common_ancestor(repository, base, head) is not None


def _fetch(repository: Repository, *arguments: str) -> None:
    # Callers look at what arrived. Git's own message may hold a URL with a token in it.
    with suppress(GitError):
        repository.git("fetch", "-q", "--no-tags", "--no-recurse-submodules", "origin", *arguments)


def _refuse_if_shallow(repository: Repository, base: str) -> None:
    if is_shallow(repository):
        raise UsageError(
            f"the checkout is shallow, and its history back to {base} cannot be fetched;"
            " give actions/checkout `fetch-depth: 0`"
        )
