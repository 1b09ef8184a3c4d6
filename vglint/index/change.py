"""The difference between two indexes, as change rules see it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from itertools import takewhile
from operator import eq
from typing import Any

from vglint.config.request import Request
from vglint.index.index import Index, SourceFile
from vglint.index.renames import find_renames
from vglint.model.text import decode
from vglint.snapshot.git import GitError
from vglint.syntax.generated import says_generated
from vglint.syntax.parsing import ParseTimeoutError


class Change:
    """In an agent's edit, `written` are the only paths that differ, and no generator wrote them."""

    def __init__(self, before: Index, after: Index, written: Iterable[str] | None = None) -> None:
        self.before = before
        self.after = after
        after.earlier = before
        self.is_strict = False
        """Whether old debt may not grow at all, as under the guard's `strict` profile."""
        self.request: Request | None = None
        """None around an agent's edit, where no other program is run and no registry is asked."""
        self.memo: dict[Hashable, Any] = {}
        suspects = sorted(_unlike(before, after) if written is None else written)
        pairs = [(before.file(path), after.file(path)) for path in suspects]
        deleted = [old for old, new in pairs if old and not new]
        origins = find_renames(deleted, [new for old, new in pairs if new and not old])
        moved = set(origins.values())
        self.files = [
            FileChange(self, old or origins.get(file), new, file)
            for old, new in pairs
            if (file := new or old) and old not in moved and not (old and new and _same(old, new))
        ]
        """Every added, deleted, edited or moved file that vglint reads, in order of path."""
        after.edited = [edit.after for edit in self.files if edit.after]
        self.renames = {old.path: new.path for new, old in origins.items()}
        for edit in self.files:
            if edit.after:
                edit.after.is_edited, edit.after.before = True, edit.before
                edit.after.memo[FileChange] = edit
            if written is not None and _has_handwritten_header(edit):
                for side in filter(None, (edit.before, edit.after)):
                    side.trusts_header = False


class FileChange:
    def __init__(
        self, change: Change, before: SourceFile | None, after: SourceFile | None, file: SourceFile
    ) -> None:
        self.change = change
        self.before = before
        """None if it is new. It has another path if it moved."""
        self.after = after
        """None if it was deleted."""
        self.file = file
        """Where findings sit: `after`, or else `before`."""
        self.memo: dict[Hashable, Any] = {}

    @cached_property
    def added_rows(self) -> frozenset[int]:
        """The rows of `after` that are new or edited, indentation aside."""
        from difflib import SequenceMatcher

        old, new = (
            [line.strip() for line in f.lines] if f else [] for f in (self.before, self.after)
        )
        # The matcher is quadratic at worst, so it gets only the part that differs.
        start = sum(takewhile(bool, map(eq, old, new)))
        end = sum(takewhile(bool, map(eq, reversed(old[start:]), reversed(new[start:]))))
        matcher = SequenceMatcher(None, old[start : len(old) - end], new[start : len(new) - end])
        return frozenset(
            start + at + 1
            for operation, _, _, first, last in matcher.get_opcodes()
            if operation != "equal"
            for at in range(first, last)
        )


def edit_of(file: SourceFile) -> FileChange | None:
    """How a file differs from before, if it is on the later side of a change."""
    edit: FileChange | None = file.memo.get(FileChange)
    return edit


def _has_handwritten_header(edit: FileChange) -> bool:
    """The last commit decides, or one edit could add the header for the next to hide behind."""
    if not (edit.after and edit.after.is_own and edit.after.summary.generated):
        return False
    repository = edit.after.index.snapshot.repository
    if edit.before is None or repository is None:
        return edit.before is None
    try:
        committed = repository.git("cat-file", "blob", f"HEAD:{edit.before.path}")
        return not says_generated(edit.before.source_of(decode(committed)))
    except (GitError, ParseTimeoutError):
        return True


def _unlike(before: Index, after: Index) -> Iterator[str]:
    """The paths whose content ids differ, or are not known."""
    old, new = before.layout.dialects.keys(), after.layout.dialects.keys()
    yield from old ^ new
    for path in old & new:
        try:
            if before.snapshot.content_id(path) != after.snapshot.content_id(path):
                yield path
        except OSError:
            yield path


def _same(old: SourceFile, new: SourceFile) -> bool:
    try:
        if old.index.snapshot.content_id(old.path) == new.index.snapshot.content_id(new.path):
            return True
    except OSError:
        return False
    # Git may store other line endings than it checks out.
    text = old.index.read(old.path)
    return text is not None and text == new.index.read(new.path)
