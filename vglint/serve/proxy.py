"""Standing between our own caller and a server that speaks in lines on its standard streams."""

import os
import signal
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from queue import Empty, Queue
from threading import Thread, Timer
from typing import IO

from vglint.system.processes import handling_signals

_GRACE_SECONDS = 5
_DRAIN_SECONDS = 0.5
_MOST_WAITING_LINES = 256
_END = b""


def run_proxy(command: Sequence[str], answer: Callable[[bytes], bytes | None]) -> int:
    """The server's exit code. Each line of its is answered, or else passed on as it is.

    `answer` runs in this thread, where it may use signals. The others only move lines, so that
    neither side can stall the other, and a reply never lands inside one of the client's lines.
    """
    server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    to_server: Queue[bytes] = Queue()
    from_server: Queue[bytes] = Queue(_MOST_WAITING_LINES)
    with handling_signals(lambda number: _stop(server, number), "SIGINT", "SIGTERM", "SIGHUP"):
        # Python aborts at exit if a thread is still reading `sys.stdin` itself.
        _in_background(_read, os.fdopen(0, "rb", closefd=False), to_server)
        _in_background(_write, to_server, server.stdin)
        _in_background(_read, server.stdout, from_server)
        try:
            with open(1, "wb", closefd=False) as client:
                for line in _output(server, from_server):
                    if reply := answer(line):
                        to_server.put(reply)
                    else:
                        client.write(line)
                        client.flush()
        except BaseException:
            _stop(server, signal.SIGTERM)
            raise
        finally:
            status = server.wait()
    return status if status >= 0 else 128 - status


def _output(server: subprocess.Popen[bytes], lines: Queue[bytes]) -> Iterator[bytes]:
    """It ends with the server, even if a process that the server started keeps the pipe open."""
    while True:
        has_exited = server.poll() is not None
        try:
            line = lines.get(timeout=_DRAIN_SECONDS)
        except Empty:
            if has_exited:
                return
            continue
        if line == _END:
            return
        yield line


def _stop(server: subprocess.Popen[bytes], number: int) -> None:
    server.send_signal(number)
    killer = Timer(_GRACE_SECONDS, server.kill)
    killer.daemon = True
    killer.start()


def _in_background(work: Callable[..., None], *arguments: object) -> None:
    Thread(target=work, args=arguments, daemon=True).start()


def _read(stream: IO[bytes], lines: Queue[bytes]) -> None:
    with suppress(OSError), stream:
        for line in stream:
            lines.put(line)
    lines.put(_END)


def _write(lines: Queue[bytes], stream: IO[bytes]) -> None:
    with suppress(OSError), stream:
        for line in iter(lines.get, _END):
            stream.write(line)
            stream.flush()
