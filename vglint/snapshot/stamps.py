"""What a file's status says of whether it has changed."""

import os
import time
from typing import NamedTuple

# A file can change again within one tick of its file system's clock, and keep its stamp.
_SETTLING_NANOSECONDS = 2 * 10**9


class Stamp(NamedTuple):
    mode: int
    size: int
    modified: int
    changed: int
    """Unlike the time of modification, no tool can set this back."""


def stamp_of(location: str) -> Stamp | None:
    try:
        status = os.stat(location)
    except (OSError, ValueError):
        return None
    return Stamp(status.st_mode, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def settled_before() -> int:
    return time.time_ns() - _SETTLING_NANOSECONDS


def has_settled(stamp: Stamp) -> bool:
    return max(stamp.modified, stamp.changed) < settled_before()
