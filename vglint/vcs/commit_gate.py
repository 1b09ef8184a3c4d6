"""What must pass before a commit: the staged check, then the builds that the user asked for.

The switches are in git's config, which a clone does not copy, because a build runs the
repository's code.
"""

import os
import shlex
import shutil
import sys
import time
from collections.abc import Iterator

from vglint.guard.permissions import BUILD_LIMIT, may_build, seconds_in
from vglint.snapshot.git import Repository
from vglint.snapshot.revisions import staged_paths
from vglint.system.processes import run_limited

_CHECK_LIMIT = ("vglint.checkTimeout", 10.0)


def check_staged(repository: Repository) -> int:
    """The exit code of the check, which prints its own report. Raises TimeoutError."""
    seconds = seconds_in(repository, *_CHECK_LIMIT)
    seconds += seconds_in(repository, *BUILD_LIMIT) if may_build(repository) else 0
    # Without -P, Python would import modules from the repository.
    command = [sys.executable, "-P", "-m", "vglint", "check", "--staged"]
    try:
        return run_limited(command, repository.root, seconds, os.environ)
    except TimeoutError:
        raise TimeoutError(
            f"the staged check timed out after {seconds:g} s; run `vglint check --staged` once to"
            f" fill the cache, or allow longer with `git config {_CHECK_LIMIT[0]} SECONDS`"
        ) from None


def build_failures(repository: Repository) -> Iterator[str]:
    """Build each package that the commit touches, within one limit. Raises TimeoutError."""
    if not may_build(repository):
        return
    from vglint.snapshot.stored import StoredTree
    from vglint.workspace.packages import packages_of, unparsed_index

    packages = packages_of(
        unparsed_index(StoredTree.of_index(repository)), staged_paths(repository)
    )
    # A build may run git in other repositories, where these would do damage.
    of_this_repository = repository.git("rev-parse", "--local-env-vars").decode().split()
    environment = {key: text for key, text in os.environ.items() if key not in of_this_repository}
    seconds = seconds_in(repository, *BUILD_LIMIT)
    deadline = time.monotonic() + seconds
    for package in (package for package in packages if package.build):
        tool, *words = package.build
        name = f"`{shlex.join(package.build)}` in {package.folder or '.'}/"
        if (program := shutil.which(tool)) is None:
            yield f"cannot run {name}: `{tool}` is not on PATH"
            continue
        folder = repository.root / package.folder
        try:
            if run_limited([program, *words], folder, deadline - time.monotonic(), environment):
                yield f"{name} failed"
        except TimeoutError:
            raise TimeoutError(
                f"the builds timed out after {seconds:g} s, during {name}; allow longer with"
                f" `git config {BUILD_LIMIT[0]} SECONDS`"
            ) from None
