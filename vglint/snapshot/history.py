"""How two lines of history stand to each other."""

import os

from vglint.snapshot.git import Repository, split_records
from vglint.snapshot.revisions import common_ancestor

_PLAIN_PATCH = ("-p", "--binary", "--no-color", "--no-renames", "--no-ext-diff", "--no-textconv")


def current_branch(repository: Repository) -> str:
    """Empty if HEAD is detached."""
    return os.fsdecode(repository.git("branch", "--show-current")).strip()


def remotes(repository: Repository) -> list[str]:
    return os.fsdecode(repository.git("remote")).split()


def branch_tips(repository: Repository) -> dict[str, str]:
    listing = repository.git(
        "for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads"
    )
    return dict(line.rpartition(" ")[::2] for line in os.fsdecode(listing).splitlines())


def is_ancestor(repository: Repository, commit: str, tip: str | None) -> bool:
    """A commit counts as its own ancestor."""
    return tip is not None and common_ancestor(repository, commit, tip) == commit


def commits_between(repository: Repository, start: str, end: str) -> int:
    return int(repository.git("rev-list", "--count", f"{start}..{end}"))


def same_patch(repository: Repository, commit: str, tip: str) -> str | None:
    """The commit by which `tip` had gained the changes of `commit`, if squashed or rebased."""
    base = common_ancestor(repository, commit, tip)
    if base is None:
        return None
    paths = split_records(repository.git("diff", "-z", "--name-only", "--no-renames", base, commit))
    if not paths:
        return None
    log = ("log", *_PLAIN_PATCH, "--no-merges", "--format=commit %H")
    # Whatever made the same changes touched the first of the same files.
    related = ("--full-diff", "--", f":(literal){paths[0]}")
    whole = _patch_ids(repository, "diff", *_PLAIN_PATCH, base, commit)
    theirs = _patch_ids(repository, *log, f"{base}..{tip}", *related)
    if squashed := next((theirs[patch] for patch in whole if patch in theirs), None):
        return squashed
    marks = repository.git("cherry", tip, commit).split()[::2]
    return tip if marks and b"+" not in marks else None


def _patch_ids(repository: Repository, *command: str) -> dict[str, str]:
    words = repository.git("patch-id", "--stable", stdin=repository.git(*command)).decode().split()
    return dict(zip(words[::2], words[1::2], strict=True))
