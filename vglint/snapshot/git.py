"""Running git."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from vglint.model.errors import UsageError


class GitError(UsageError):
    """Git refused a command, or is not installed."""


def run_git(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    # A repository's own config could name a program as its file monitor.
    command = ["git", "-c", "core.fsmonitor=false", *arguments]
    environment = os.environ | {"GIT_OPTIONAL_LOCKS": "0"}
    try:
        done = subprocess.run(
            command, cwd=folder, env=environment, input=stdin, capture_output=True, check=False
        )
    except OSError as error:
        raise GitError(f"cannot run git: {error.strerror}") from error
    if done.returncode:
        raise GitError(f"git {arguments[0]}: {os.fsdecode(done.stderr).strip()}")
    return done.stdout


def split_records(output: bytes) -> list[str]:
    """The records of a `-z` listing."""
    return os.fsdecode(output).split("\0")[:-1]


@dataclass(frozen=True)
class Repository:
    root: Path
    hash_name: str

    @classmethod
    def around(cls, folder: Path) -> "Repository | None":
        try:
            output = run_git(folder, "rev-parse", "--show-object-format", "--show-toplevel")
        except GitError:
            return None
        hash_name, _, root = os.fsdecode(output).removesuffix("\n").partition("\n")
        return cls(Path(root).resolve(), hash_name)

    def git(self, *arguments: str, stdin: bytes = b"") -> bytes:
        return run_git(self.root, *arguments, stdin=stdin)

    def ignores(self, path: str) -> bool:
        """Whether the ignore rules cover a path, which need not exist."""
        try:
            self.git("check-ignore", "-q", "--", f"./{path}")
        except GitError:
            return False
        return True

    def line_times(self, path: str, content: bytes) -> dict[int, int]:
        """When each row of `content` was committed, in epoch seconds; now, if it was not."""
        try:
            blame = self.git(
                "blame", "--line-porcelain", "-w", "--contents", "-", "--", path, stdin=content
            )
        except GitError:
            return {}
        stamps = [line for line in blame.split(b"\n") if line.startswith(b"author-time ")]
        return {row: int(stamp.split()[1]) for row, stamp in enumerate(stamps, start=1)}
