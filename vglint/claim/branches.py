"""Claims about a checkout and a remote's branch. Objects are fetched, but no ref moves."""

from typing import NamedTuple

from vglint.claim.evidence import Evidence, GapError
from vglint.model.errors import UsageError
from vglint.model.text import counted
from vglint.snapshot.git import Repository
from vglint.snapshot.history import commits_between, current_branch, remotes, same_patch
from vglint.snapshot.revisions import commit_named, common_ancestor, is_shallow, require_commit
from vglint.snapshot.status import uncommitted

_NO_PROMPTS = {"GIT_TERMINAL_PROMPT": "0", "GCM_INTERACTIVE": "never"}
_OBJECTS_ONLY = (
    "--quiet",
    "--refmap=",
    "--no-tags",
    "--no-write-fetch-head",
    "--no-recurse-submodules",
    "--no-auto-gc",
)


class Tip(NamedTuple):
    name: str
    commit: str


def latest(
    evidence: Evidence, repository: Repository, remote: str | None, branch: str | None
) -> None:
    head = require_commit(repository, "HEAD")
    branch = branch or _upstream(repository, "merge") or current_branch(repository)
    if not branch:
        raise GapError("HEAD is on no branch; name one with --branch")
    evidence.saw(f"HEAD is {head[:12]}")
    tip = fetch_tip(evidence, repository, remote, branch)
    if behind := commits_between(repository, head, tip.commit):
        _require_history(repository, head, tip)
        evidence.contradicts(f"the checkout is {counted(behind, 'commit')} behind {tip.name}")
    else:
        evidence.supports(f"the checkout has every commit of {tip.name}")
    if ahead := commits_between(repository, tip.commit, head):
        evidence.lacks(f"{tip.name} lacks {counted(ahead, 'local commit')}")
    note_uncommitted(evidence, repository)


def merged(
    evidence: Evidence,
    repository: Repository,
    revision: str | None,
    remote: str | None,
    branch: str | None,
) -> None:
    commit = require_commit(repository, revision or "HEAD")
    evidence.saw(f"{revision or 'HEAD'} is {commit[:12]}")
    tip = fetch_tip(evidence, repository, remote, branch)
    if contains(repository, tip, commit):
        evidence.supports(f"{commit[:12]} is in the history of {tip.name}")
    elif twin := same_patch(repository, commit, tip.commit):
        evidence.saw(f"{tip.name} has the same changes, up to its commit {twin[:12]}")
        evidence.supports("the work was squashed or rebased as it was merged")
    else:
        _require_history(repository, commit, tip)
        evidence.contradicts(f"{tip.name} has neither {commit[:12]} nor the same changes")
    if revision is None:
        note_uncommitted(evidence, repository)


def fetch_tip(
    evidence: Evidence, repository: Repository, remote: str | None, branch: str | None
) -> Tip:
    """Where a branch is now. With no branch, the remote's default one."""
    remote = remote or _usual_remote(repository)
    branch = branch and branch.removeprefix("refs/heads/")
    ref = f"refs/heads/{branch}" if branch else "HEAD"
    name = f"{remote}/{branch}" if branch else f"the default branch of {remote}"
    listing = evidence.output_of(("git", "ls-remote", "--", remote, ref), _NO_PROMPTS)
    records = (line.partition("\t") for line in listing.splitlines())
    commit = next((commit for commit, _, listed in records if listed == ref), None)
    if commit is None:
        raise GapError(f"{name} does not exist; push it, or name another with --branch")
    evidence.saw(f"{name} is at {commit[:12]}")
    if commit_named(repository, commit) is None:
        evidence.output_of(("git", "fetch", *_OBJECTS_ONLY, "--", remote, ref), _NO_PROMPTS)
    if commit_named(repository, commit) is None:
        raise GapError(f"{name} was rewritten while it was fetched; try again")
    return Tip(name, commit)


def contains(repository: Repository, tip: Tip, commit: str) -> bool:
    return common_ancestor(repository, commit, tip.commit) == commit


def note_uncommitted(evidence: Evidence, repository: Repository) -> None:
    if changed := uncommitted(repository.root):
        evidence.lacks(f"the working tree has {counted(len(changed), 'uncommitted file')}")


def _require_history(repository: Repository, commit: str, tip: Tip) -> None:
    if is_shallow(repository) and not common_ancestor(repository, commit, tip.commit):
        raise GapError("the clone is too shallow to tell; run `git fetch --unshallow`")


def _upstream(repository: Repository, key: str) -> str:
    branch = current_branch(repository)
    return branch and repository.setting(f"branch.{branch}.{key}")


def _usual_remote(repository: Repository) -> str:
    known = remotes(repository)
    if (upstream := _upstream(repository, "remote")) in known:
        return upstream
    if len(known) > 1:
        raise UsageError(f"name a remote with --remote: {', '.join(known)}")
    if not known:
        raise GapError("the repository has no remote; name one with --remote")
    return known[0]
