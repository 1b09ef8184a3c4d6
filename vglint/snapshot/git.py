"""Running git."""

import os
import subprocess
import weakref
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from vglint.model.errors import UsageError


class GitError(UsageError):
    """Git refused a command, or is not installed."""


# A repository's own config could name a program as its file monitor.
SAFE_GIT = ("git", "-c", "core.fsmonitor=false")
SAFE_VARIABLES = {"GIT_OPTIONAL_LOCKS": "0"}


def run_git(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    environment = os.environ | SAFE_VARIABLES
    try:
        done = subprocess.run(
            [*SAFE_GIT, *arguments], cwd=folder, env=environment, input=stdin, capture_output=True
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

    def git_path(self, name: str) -> Path:
        """Where git keeps one of its own files, in a linked worktree too."""
        return self.root / os.fsdecode(self.git("rev-parse", "--git-path", name)).removesuffix("\n")

    def setting(self, key: str, kind: str | None = None) -> str:
        """A value from git's config, as one of git's types; empty if it is not set."""
        options = [f"--type={kind}"] if kind else []
        return os.fsdecode(self.git("config", *options, "--default=", key)).removesuffix("\n")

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


class BlobReader:
    """Reads many objects through one git process, which starts on first use."""

    def __init__(self, repository: Repository) -> None:
        self._root = repository.root

    @cached_property
    def _process(self) -> subprocess.Popen[bytes]:
        return _start(self, self._root, "cat-file", "--batch=%(objectsize)")

    def read(self, object_id: str) -> bytes | None:
        requests, answers = self._process.stdin, self._process.stdout
        assert requests is not None and answers is not None
        requests.write(f"{object_id}\n".encode())
        requests.flush()
        size = answers.readline().strip()
        return answers.read(int(size) + 1)[:-1] if size.isdigit() else None


class IgnoreRules:
    """Asks about many paths through one git process, which starts on first use."""

    def __init__(self, repository: Repository) -> None:
        self._root = repository.root
        self._process: subprocess.Popen[bytes] | None = None

    def cover(self, path: str) -> bool:
        """As `Repository.ignores`."""
        try:
            pattern = self._deciding_pattern(path) if "\0" not in path else b""
        except (OSError, EOFError):
            self._process = None  # Git gives up at a path that is behind a link or in a submodule.
            return False
        return pattern[:1] not in (b"", b"!")

    def _deciding_pattern(self, path: str) -> bytes:
        if self._process is None:
            self._process = _start(self, self._root, "check-ignore", "--stdin", "-z", "-v", "-n")
        requests, answers = self._process.stdin, self._process.stdout
        assert requests is not None and answers is not None
        os.write(requests.fileno(), os.fsencode(f"./{path}\0"))
        answer = b""
        while answer.count(b"\0") < 4:  # The file, line and text of the pattern, and the path.
            if not (more := os.read(answers.fileno(), 65536)):
                raise EOFError
            answer += more
        return answer.split(b"\0")[2]


def _start(owner: object, folder: Path, *arguments: str) -> subprocess.Popen[bytes]:
    """A git process that answers questions for as long as its owner lives."""
    process = subprocess.Popen(
        [*SAFE_GIT, *arguments],
        cwd=folder,
        env=os.environ | {"GIT_FLUSH": "1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
    weakref.finalize(owner, _stop, process)
    return process


def _stop(process: subprocess.Popen[bytes]) -> None:
    # Closing its input is not enough: a forked worker may still hold the pipe.
    process.kill()
    process.communicate()
