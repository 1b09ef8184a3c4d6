"""The files that hold an agent's standing instructions."""

import re
from collections.abc import Iterable

_MANAGED_MARK = re.compile(r"<!--\s*(?:vglint|vibeguard)[-:](start|end)\b")


def unmanaged_lines(lines: Iterable[str]) -> list[str]:
    """Those outside the blocks that vglint or VibeGuard manages."""
    kept: list[str] = []
    start = None
    for line in lines:
        kept.append(line)
        if not (mark := _MANAGED_MARK.search(line)):
            continue
        if mark[1] == "start":
            start = len(kept) - 1
        elif start is not None:
            del kept[start:]
            start = None
    return kept
