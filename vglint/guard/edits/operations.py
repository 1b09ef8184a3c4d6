"""The ways in which hosts change a file, replayed in memory on text with plain newlines."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple


class NoMatchError(Exception):
    """The outcome cannot be known. Hosts match more loosely, so the edit may still succeed."""


class NoFileError(Exception):
    """The file to edit does not exist."""


@dataclass(frozen=True)
class Operation:
    """On its own, a change to a file that cannot be replayed, such as to a notebook's cell."""

    path: Path

    @property
    def target(self) -> Path:
        """Where the file is afterwards."""
        return self.path

    def apply(self, text: str | None) -> str | None:
        """The text afterwards. None stands for no file."""
        raise NoMatchError

    def undo(self, text: str | None) -> str | None:
        """The text before, from the text afterwards."""
        raise NoMatchError


@dataclass(frozen=True)
class Write(Operation):
    content: str | None
    """None deletes the file."""

    def apply(self, text: str | None) -> str | None:
        return self.content


@dataclass(frozen=True)
class Replace(Operation):
    pairs: tuple[tuple[str, str], ...]
    """Old and new texts. All are looked for in the file as it was."""
    everywhere: bool = False
    takes_newline: bool = False
    """Deleting a line's text deletes its newline too."""

    def apply(self, text: str | None) -> str | None:
        if text is None:
            raise NoFileError
        return self._swap(text, self.pairs)

    def undo(self, text: str | None) -> str | None:
        # Old text may look like the new, so only a single place is certain.
        if text is None or any(text.count(new) != 1 for _, new in self.pairs):
            raise NoMatchError
        return self._swap(text, tuple((new, old) for old, new in self.pairs))

    def _swap(self, text: str, pairs: tuple[tuple[str, str], ...]) -> str:
        places = []
        for old, new in ((old.replace("\r\n", "\n"), new) for old, new in pairs):
            if self.takes_newline and not new and not old.endswith("\n") and f"{old}\n" in text:
                old += "\n"
            if not old or old not in text or (text.count(old) > 1 and not self.everywhere):
                raise NoMatchError
            if self.everywhere:
                text = text.replace(old, new)
            else:
                places.append((text.index(old), len(old), new))
        for start, length, new in sorted(places, reverse=True):
            text = text[:start] + new + text[start + length :]
        return text


class Hunk(NamedTuple):
    old: tuple[str, ...]
    new: tuple[str, ...]
    anchors: tuple[str, ...] = ()
    """Lines to pass before looking for `old`."""
    is_at_end: bool = False


@dataclass(frozen=True)
class Patch(Operation):
    hunks: tuple[Hunk, ...]
    moved_to: Path | None = None

    @property
    def target(self) -> Path:
        return self.moved_to or self.path

    def apply(self, text: str | None) -> str | None:
        if text is None:
            raise NoFileError
        return _patched(text, self.hunks)

    def undo(self, text: str | None) -> str | None:
        if text is None or not all(hunk.new for hunk in self.hunks):
            raise NoMatchError
        reverse = (Hunk(h.new, h.old, h.anchors, h.is_at_end or not h.old) for h in self.hunks)
        return _patched(text, tuple(reverse))


def _patched(text: str, hunks: tuple[Hunk, ...]) -> str:
    """The first match after the previous hunk wins, and a hunk that only adds goes last."""
    lines = text.removesuffix("\n").split("\n") if text else []
    finder = _LineFinder(lines)
    changes: list[tuple[int, int, int, tuple[str, ...]]] = []
    position = 0
    for hunk in hunks:
        for anchor in hunk.anchors:
            position = finder.find((anchor,), position) + 1
        start = len(lines)
        if hunk.old:
            start = finder.find(
                hunk.old, len(lines) - len(hunk.old) if hunk.is_at_end else position
            )
            position = position if hunk.is_at_end else start + len(hunk.old)
        changes.append((start, len(changes), len(hunk.old), hunk.new))
    for start, _, length, new in sorted(changes, reverse=True):
        lines[start : start + length] = new
    return "".join(f"{line}\n" for line in lines)


class _LineFinder:
    """Finds a run of lines: as they are, or else whatever their indentation."""

    def __init__(self, lines: list[str]) -> None:
        self._exact = _joined(lines)
        self._loose = _joined(map(str.strip, lines))

    def find(self, run: tuple[str, ...], start: int) -> int:
        for (text, starts), lines in ((self._exact, run), (self._loose, map(str.strip, run))):
            at = text.find(_joined(lines)[0], starts[max(0, min(start, len(starts) - 1))])
            if at >= 0:
                return bisect_left(starts, at)
        raise NoMatchError


def _joined(lines: Iterable[str]) -> tuple[str, list[int]]:
    """The lines, each between newlines, and the offset of the newline before each."""
    parts = [f"\n{line}" for line in lines]
    return "".join(parts) + "\n", [0, *accumulate(map(len, parts))]
