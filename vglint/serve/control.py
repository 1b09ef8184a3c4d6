"""Starting, stopping and looking at resident processes."""

import glob
import json
import os
import time
from contextlib import suppress
from typing import Any

from vglint.model.errors import UsageError
from vglint.model.limits import REPLY_SECONDS
from vglint.serve.address import is_supported, socket_path, socket_prefix
from vglint.serve.client import request, start_resident

_POLL_SECONDS = 0.02
_RESTART_SECONDS = 2


def status(worktree: str) -> dict[str, Any] | None:
    """What the worktree's process says of itself; None if none is running."""
    try:
        answer = request(socket_path(worktree), "status", wait=REPLY_SECONDS)
    except OSError:
        return None
    state: dict[str, Any] = json.loads(answer)
    return state


def start(worktree: str) -> dict[str, Any]:
    if not is_supported():
        raise UsageError("this system has no Unix sockets, so hooks run in-process")
    give_up = time.monotonic() + REPLY_SECONDS
    next_start = 0.0
    while (state := status(worktree)) is None:
        if time.monotonic() > give_up:
            raise UsageError("the resident process did not start; hooks will run in-process")
        # One that is just leaving still holds the lock, and turns a newcomer away.
        if time.monotonic() > next_start:
            start_resident(socket_path(worktree), worktree)
            next_start = time.monotonic() + _RESTART_SECONDS
        time.sleep(_POLL_SECONDS)
    return state


def stop(worktree: str | None) -> int:
    """Stops the processes of every version, for one worktree or for all. Says how many."""
    stopped = 0
    for path in (
        glob.glob(glob.escape(socket_prefix(worktree)) + "*.sock") if is_supported() else ()
    ):
        with suppress(OSError):
            request(path, "stop", wait=REPLY_SECONDS)
            stopped += 1
            give_up = time.monotonic() + _RESTART_SECONDS
            while os.path.exists(f"{path}.lock") and time.monotonic() < give_up:
                time.sleep(_POLL_SECONDS)
    return stopped
