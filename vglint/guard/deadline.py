"""Ending work that runs too long. A host that has to kill a hook lets the tool run unchecked."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn


class Overdue(BaseException):
    """Not an Exception, so that the engine does not take it for one rule's crash."""


def _expire(*_: object) -> NoReturn:
    raise Overdue


@contextmanager
def deadline(seconds: float) -> Iterator[None]:
    """Raises Overdue. Without interval timers, as on Windows, only the host's time-out applies."""
    if not hasattr(signal, "setitimer"):
        yield
        return
    previous = signal.signal(signal.SIGALRM, _expire)
    signal.setitimer(signal.ITIMER_REAL, max(seconds, 0.001))
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
