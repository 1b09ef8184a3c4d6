"""The files that hold an agent's standing instructions."""

import re
from collections.abc import Iterable, Iterator

_MANAGED_MARK = re.compile(r"<!--\s*(?:vglint|vibeguard)[-:](start|end)\b")
_FENCE = re.compile(r"\s*(`{3,}(?!.*`)|~{3,})(.*)")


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


def unfenced_lines(lines: Iterable[str]) -> Iterator[str]:
    """Those outside Markdown's code fences."""
    opener = ""
    for line in lines:
        fence = _FENCE.match(line)
        if not opener and not fence:
            yield line
        elif fence and not opener:
            opener = fence[1]
        elif fence and fence[1].startswith(opener) and not fence[2].strip():
            opener = ""
