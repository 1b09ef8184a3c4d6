"""Running a command for a limited time."""

import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO


def run_limited(
    command: Sequence[str],
    folder: Path,
    seconds: float,
    environment: Mapping[str, str],
    out: IO[bytes] | None = None,
    err: IO[bytes] | None = None,
) -> int:
    """The exit code. Raises TimeoutError once the command and all that it started have ended."""
    # The command has a session of its own, so it hears nothing that is sent to ours.
    with handling_signals(lambda number: sys.exit(128 + number), "SIGTERM", "SIGHUP"):
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=err,
            start_new_session=True,
        )
        try:
            return process.wait(seconds)
        except subprocess.TimeoutExpired:
            raise TimeoutError from None
        finally:
            if process.returncode is None:
                _end_tree(process.pid)
                process.wait()


def reply_of(
    command: Sequence[str], text: str, seconds: float, variables: Mapping[str, str]
) -> str:
    """What a command prints when it is given `text`. Raises OSError unless it succeeds in time."""
    try:
        done = subprocess.run(
            command,
            input=text.encode(),
            env={**os.environ, **variables},
            capture_output=True,
            timeout=seconds,
        )
    except subprocess.TimeoutExpired:
        raise TimeoutError(f"it took more than {seconds:g} s") from None
    if done.returncode:
        raise ChildProcessError(f"it exited with {done.returncode}")
    return done.stdout.decode(errors="replace")


def run_attached(command: Sequence[str]) -> int:
    """The exit code of a command that has the terminal for as long as the user likes."""
    return subprocess.run(command).returncode


@contextmanager
def handling_signals(handle: Callable[[int], None], *names: str) -> Iterator[None]:
    """Those that this system lacks are left out."""
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    handlers = [signal.signal(one, lambda number, _: handle(number)) for one in numbers]
    try:
        yield
    finally:
        for number, handler in zip(numbers, handlers, strict=True):
            signal.signal(number, handler)


def _end_tree(leader: int) -> None:
    """The group holds orphans too; the tree holds those that left the group."""
    import psutil

    root = psutil.Process(leader)
    tree = [root, *root.children(recursive=True)]
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)
    for process in tree:
        with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
            process.kill()
