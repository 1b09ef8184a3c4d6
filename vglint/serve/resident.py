"""The resident process: a warm guard behind a socket, answering one request at a time."""

import fcntl
import json
import marshal
import os
import select
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from vglint import __version__
from vglint.model.limits import REPLY_SECONDS
from vglint.serve.address import version_stamp
from vglint.serve.client import END, READY
from vglint.serve.tidying import Tidier

_IDLE_SECONDS = 20 * 60
_POLL_SECONDS = 2
# Hooks come in runs. Background work waits for a gap, so that it delays none of them.
_QUIET_SECONDS = 0.1
_BAD_REQUESTS = (OSError, EOFError, TypeError, ValueError)


class Resident:
    def __init__(self, path: str, worktree: str) -> None:
        from vglint.guard.guard import Guard

        self._path = path
        self._worktree = worktree
        self._guard = Guard(is_lasting=True)
        self._guard.load_checks()
        self._version = version_stamp()
        self._chores: Iterator[None] | None = self._guard.workspaces.around(
            Path(worktree)
        ).warm_up()
        self._tidier = Tidier(self._guard.workspaces)
        self._requests = 0
        self._last_request = time.monotonic()
        self._is_stopped = False

    def serve(self) -> None:
        with socket.socket(socket.AF_UNIX) as listener:
            Path(self._path).unlink(missing_ok=True)
            listener.bind(self._path)
            os.chmod(self._path, 0o600)
            listener.listen(128)
            is_tidy = True
            while not self._is_stopped:
                pause = _QUIET_SECONDS if not is_tidy else 0 if self._chores else _POLL_SECONDS
                if select.select([listener], [], [], pause)[0]:
                    with suppress(*_BAD_REQUESTS), listener.accept()[0] as connection:
                        self._answer(connection)
                    is_tidy = False
                elif not is_tidy:
                    self._tidier.tidy()
                    is_tidy = True
                elif self._chores:
                    self._do_a_chore(self._chores)
                else:
                    self._is_stopped = self._is_needless()
            Path(self._path).unlink(missing_ok=True)
        self._guard.close()

    def _answer(self, connection: socket.socket) -> None:
        connection.settimeout(REPLY_SECONDS)
        connection.sendall(READY)
        with connection.makefile("rb") as stream:
            kind, *details = marshal.loads(stream.read())
        self._is_stopped = kind == "stop"
        reply = self._hook(*details) if kind == "hook" else self._status()
        connection.sendall(reply.encode() + END)

    def _hook(
        self, arguments: list[str], payload: bytes, cwd: str, variables: dict[str, str]
    ) -> str:
        from vglint.hosts.hook import answer

        if variables != dict(os.environ):
            os.environ.clear()
            os.environ.update(variables)
        self._requests += 1
        self._last_request = time.monotonic()
        return answer(self._guard, arguments, payload, Path(cwd))

    def _status(self) -> str:
        state = {"pid": os.getpid(), "version": __version__, "worktree": self._worktree}
        return json.dumps(state | {"requests": self._requests, "warm": self._chores is None})

    def _do_a_chore(self, chores: Iterator[None]) -> None:
        try:
            next(chores)
        except Exception:  # They are done, or a hook will meet the same fault and report it.
            self._chores = None
            self._tidier.tidy(is_thorough=True)

    def _is_needless(self) -> bool:
        is_idle = time.monotonic() - self._last_request > _IDLE_SECONDS
        is_orphaned = not (os.path.exists(self._path) and os.path.isdir(self._worktree))
        return is_idle or is_orphaned or version_stamp() != self._version


def main(path: str, worktree: str) -> None:
    # The lock, not the socket, says who is alive: the system drops it when its holder dies.
    with open(f"{path}.lock", "w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return
        Resident(path, worktree).serve()
        os.unlink(lock.name)


if __name__ == "__main__":
    main(*sys.argv[1:])
