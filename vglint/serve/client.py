"""`vglint hook`: pass the event to the resident process, or else judge it here.

This runs for every tool call, and each import would be a tenth of its time.
"""

import _socket
import marshal
import os
import sys

from vglint.model.limits import MAX_EVENT_BYTES, REPLY_SECONDS
from vglint.serve import address

READY = b"."
END = b"\n"
# A process that is busy for longer than this is slower than doing the work here.
_TURN_SECONDS = 1
_CHUNK = 2**16


def main(arguments: list[str]) -> int:
    """Always 0: hosts read other exit codes as refusals, each in its own way."""
    payload = sys.stdin.buffer.read(MAX_EVENT_BYTES + 1) if sys.stdin else b""
    while len(payload) > MAX_EVENT_BYTES and sys.stdin.buffer.read(_CHUNK):
        continue  # A host that cannot finish writing takes the hook for broken.
    try:
        cwd = os.getcwd()
    except OSError:
        cwd = "/"
    reply = _from_resident(arguments, payload, cwd)
    if reply is None:
        reply = _in_process(arguments, payload, cwd)
    try:
        print(reply, end="\n" if reply else "", flush=True)
    except OSError:
        os._exit(0)  # The host has gone, and Python would fail again as it flushes at exit.
    return 0


def _from_resident(arguments: list[str], payload: bytes, cwd: str) -> str | None:
    is_wanted = os.environ.get("VGLINT_NO_SERVER", "") in ("", "0") and address.is_supported()
    if not is_wanted or len(payload) > MAX_EVENT_BYTES:
        return None
    worktree = address.worktree_around(cwd)
    try:
        path = address.socket_path(worktree)
        try:
            return request(path, "hook", arguments, payload, cwd, dict(os.environ))
        except (FileNotFoundError, ConnectionRefusedError):
            start_resident(path, worktree)
    except OSError:
        return None  # It is busy, or died; it held nothing that matters.
    return None


def request(path: str, *message: object, wait: float = _TURN_SECONDS) -> str:
    """Raises OSError. Nothing is sent until the process is free, so giving up repeats no work."""
    connection = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM)
    try:
        connection.settimeout(wait)
        connection.connect(path)
        if connection.recv(1) != READY:
            raise ConnectionResetError
        connection.settimeout(REPLY_SECONDS)
        connection.sendall(marshal.dumps(message))  # type: ignore[arg-type]  # Plain data only.
        connection.shutdown(_socket.SHUT_WR)
        reply = b"".join(iter(lambda: connection.recv(_CHUNK), b""))
    finally:
        connection.close()
    if not reply.endswith(END):
        raise ConnectionResetError
    return reply.removesuffix(END).decode()


def start_resident(path: str, worktree: str) -> None:
    import subprocess

    subprocess.Popen(
        [sys.executable, "-P", "-m", "vglint.serve.resident", path, worktree],
        cwd="/",
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


def _in_process(arguments: list[str], payload: bytes, cwd: str) -> str:
    import gc
    import site
    from pathlib import Path

    if sys.flags.no_site:  # `vglint-client` starts without it, but plugins may need it.
        site.main()

    from vglint.guard.guard import Guard
    from vglint.hosts.hook import answer

    gc.disable()
    guard = Guard()
    try:
        return answer(guard, arguments, payload, Path(cwd))
    finally:
        guard.close()
        gc.freeze()
        gc.enable()
