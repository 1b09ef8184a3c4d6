"""Which commits a change is measured from. Each failure names its fix."""

from vglint.model.errors import UsageError
from vglint.snapshot.git import GitError, Repository, split_records

_DEEPEN = "run `git fetch --unshallow`, or in GitHub Actions check out with `fetch-depth: 0`"
_NAMES = ("-z", "--name-only", "--no-renames", "--ignore-submodules")


def commit_named(repository: Repository, revision: str) -> str | None:
    try:
        found = repository.git("rev-parse", "-q", "--verify", "--end-of-options", revision)
        # A second step, since a suffix would become part of a `:/text` revision.
        commit = repository.git(
            "rev-parse", "-q", "--verify", f"{found.decode().strip()}^{{commit}}"
        )
    except GitError:
        return None
    return commit.decode().strip()


def require_commit(repository: Repository, revision: str) -> str:
    if commit := commit_named(repository, revision):
        return commit
    if commit_named(repository, f"origin/{revision}"):
        fix = f"did you mean `origin/{revision}`?"
    elif is_shallow(repository):
        fix = f"the clone is shallow: {_DEEPEN}"
    else:
        fix = "check its spelling with `git branch --all`, or `git fetch` it"
    raise UsageError(f"git has no commit `{revision}`; {fix}")


def parents_of_next_commit(repository: Repository) -> list[str]:
    """None before the first commit, and several while a merge is in progress."""
    head = commit_named(repository, "HEAD")
    merging = repository.git_path("MERGE_HEAD")
    others = merging.read_text(encoding="ascii").split() if merging.is_file() else []
    return [head, *others] if head else []


def commits_being_applied(repository: Repository) -> list[str]:
    """Those whose changes an unfinished merge, rebase or cherry-pick has put on disk."""
    folder = repository.git_path("HEAD").parent
    files = (folder / name for name in ("MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD"))
    # Git may leave REBASE_HEAD behind when a rebase ends.
    is_rebasing = any(folder.glob("rebase-*"))
    return [
        commit
        for file in files
        if file.is_file() and (is_rebasing or file.name != "REBASE_HEAD")
        for commit in file.read_text(encoding="ascii").split()
    ]


def merge_base(repository: Repository, base: str, head: str | None) -> str | None:
    """Where `head`, or the next commit, left `base`. None if there is no commit yet."""
    tips = [require_commit(repository, head)] if head else parents_of_next_commit(repository)
    if not tips:
        return None if base == "HEAD" else require_commit(repository, base)
    start = require_commit(repository, base)
    if ancestor := common_ancestor(repository, start, *tips):
        return ancestor
    fix = "name a base that it came from"
    if is_shallow(repository):
        fix = f"the clone is shallow: {_DEEPEN}"
    raise UsageError(f"`{head or 'HEAD'}` has no merge base with `{base}`; {fix}")


def common_ancestor(repository: Repository, *revisions: str) -> str | None:
    try:
        return repository.git("merge-base", "--end-of-options", *revisions).decode().strip()
    except GitError:
        return None


def staged_paths(repository: Repository) -> list[str]:
    """The files that the next commit adds, edits or deletes."""
    return split_records(repository.git("diff", "--cached", *_NAMES))


def unstaged_paths(repository: Repository) -> list[str]:
    return split_records(repository.git("diff", *_NAMES))


def is_shallow(repository: Repository) -> bool:
    return repository.git("rev-parse", "--is-shallow-repository").strip() == b"true"
