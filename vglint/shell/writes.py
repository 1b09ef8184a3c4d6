"""What a command line writes: which files, how, and with what. Every policy asks here.

Drafts are followed, so `sort a > b && mv b a` edits `a`, as `sed -i` would.
"""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from vglint.shell.command import Command, Joint, Redirect
from vglint.shell.contents import (
    Content,
    Origin,
    copy_of,
    joined,
    printed_by,
    streamed_into,
)
from vglint.shell.globs import paths_of
from vglint.shell.one_liners import one_liner
from vglint.shell.write import How, Write
from vglint.shell.writers import written_by

_MOST_COMPARED = 5_000
"""Of the entries in a folder that is copied onto another."""
_EXISTENCE_TESTS = ("-e", "-f", "-s", "-r")


class FileWrite(NamedTuple):
    """New content for one file on this machine."""

    path: Path
    how: How
    content: Content
    """Its files are as they are on the disk now."""
    is_saved: bool
    """An earlier command puts a copy of the file elsewhere."""


class Writes:
    def __init__(self, commands: Sequence[Command]) -> None:
        self._writes: dict[Command, list[Write]] = {}
        self._files: dict[Command, list[FileWrite]] = {}
        self._drafts: dict[Path, Content] = {}
        self._named: set[Path | None] = set()
        self._saved: set[Path] = set()
        self._tested: set[Path | None] = set()
        # The commands of `{ a; b; } > f` share one redirection, which opens the file once.
        sharers: dict[int, list[Command]] = {}
        for command in commands:
            for redirect in command.redirects:
                sharers.setdefault(id(redirect), []).append(command)
        for command in commands:
            program = one_liner(command, self._spelled)
            writes = [*written_by(command), *(program.writes() if program else ())]
            for redirect in command.redirects:
                if redirect.writes and (group := sharers[id(redirect)])[0] is command:
                    writes.append(_redirected(redirect, group))
            self._writes[command] = writes
            self._files[command] = [] if command.is_remote else [*self._follow(writes, command)]
            self._named.update(command.locate(text.rpartition("=")[2]) for text in command.texts)
            self._tested.update(_ruled_out(command))

    def of(self, command: Command) -> list[Write]:
        """As the command names them."""
        return self._writes[command]

    def files_of(self, command: Command) -> list[FileWrite]:
        return self._files[command]

    def _spelled(self, path: Path | None) -> str:
        return self._drafts[path].text if path in self._drafts else ""

    def _follow(self, writes: list[Write], command: Command) -> Iterator[FileWrite]:
        for write in writes:
            if write.how in (How.REMOVE, How.MOVE, How.RESTRICT, How.REVERT):
                continue
            places = paths_of(write.target, command) if write.target.is_known else []
            for place in (one for one in places if one != Path("/dev/null")):
                yield from (self._put(path, write.how, new) for path, new in _files(place, write))
                if write.content.origin is Origin.COPIED and write.how is not How.TRUNCATE:
                    self._saved.update(write.content.files)

    def _put(self, path: Path, how: How, content: Content) -> FileWrite:
        if how is not How.TRUNCATE:
            content = self._through_drafts(content)
        if how is How.REPLACE and content.origin is Origin.NOTHING:
            how = How.TRUNCATE
        elif how is How.REPLACE and path in content.files:
            how = How.EDIT
        if path in self._tested and how in (How.REPLACE, How.TRUNCATE):
            how = How.CREATE
        if how in (How.APPEND, How.EDIT):
            old = self._drafts.get(path, copy_of(path))
            self._drafts[path] = joined([old, content])
            if how is How.APPEND and path not in old.files:
                how, content = How.EDIT, self._drafts[path]  # The old text is gone already.
        elif how is not How.CREATE or not os.path.lexists(path):
            self._drafts[path] = content
        is_saved = not self._saved.isdisjoint((path, *path.parents))
        return FileWrite(path, how, content, is_saved)

    def _through_drafts(self, content: Content) -> Content:
        if content.origin is Origin.COPIED:
            (source,) = content.files
            is_made = source in self._named and not os.path.lexists(source)
            return self._drafts.get(source, Content() if is_made else content)
        if content.origin is not Origin.MADE:
            return content
        inputs = (self._drafts.get(file, copy_of(file)) for file in content.files)
        return joined([Content(text=content.text), *inputs])


def _redirected(redirect: Redirect, group: list[Command]) -> Write:
    content = joined([printed_by(one) for one in group if one.joint is not Joint.PIPE])
    path = group[0].locate(redirect.target.text)
    if redirect.operator.endswith(">>"):
        return Write(redirect.target, How.APPEND, content)
    if path and any(path in streamed_into(command) for command in group):
        return Write(redirect.target, How.TRUNCATE, copy_of(path))
    return Write(redirect.target, How.REPLACE, content)


def _files(place: Path, write: Write) -> Iterator[tuple[Path, Content]]:
    """A folder that is copied onto another overwrites the files that both have."""
    is_copy = write.is_recursive and write.content.origin is Origin.COPIED
    if not is_copy or not os.path.isdir(write.content.files[0]):
        yield place, write.content
        return
    pending, room = deque([(write.content.files[0], place)]), _MOST_COMPARED
    while pending and room > 0:
        source, target = pending.popleft()
        if os.path.isfile(target):
            yield target, copy_of(source)
        elif os.path.isdir(target):
            _, folders, files = next(os.walk(source), ("", [], []))
            pending += ((source / name, target / name) for name in (*files, *folders))
        room -= 1


def _ruled_out(command: Command) -> Iterator[Path | None]:
    """The files that what follows may take to be absent, as after `[ -f .env ] ||`."""
    if command.program not in ("test", "[", "[["):
        return
    is_negated = ("!" in command.texts) != (Joint.NEGATED in command.onward)
    joints = (Joint.TESTED, Joint.AND if is_negated else Joint.OR)
    if not command.onward.isdisjoint(joints):
        for option, text in zip(command.texts, command.texts[1:], strict=False):
            if option in _EXISTENCE_TESTS:
                yield command.locate(text)
