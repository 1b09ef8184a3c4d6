"""The files that a word names, once its pattern is matched against the disk."""

import glob
import os
from itertools import islice
from pathlib import Path

from vglint.shell.command import UNKNOWN, Command, Word

_MOST_MATCHES = 500
_MOST_WILD_LEVELS = 3
"""More could mean a walk over the whole disk."""


def as_pattern(text: str) -> str:
    return text.replace(UNKNOWN, "*")


def paths_of(word: Word, command: Command) -> list[Path]:
    """A pattern that matches nothing stands for itself."""
    path = command.locate(as_pattern(word.text)) if command.locate(word.text) else None
    if path is None or command.is_remote or (word.is_known and not word.is_glob):
        return [path] if path else []
    if sum(map(glob.has_magic, path.parts)) > _MOST_WILD_LEVELS:
        return [path]
    folder = command.folder or Path("/")
    matches = glob.iglob(as_pattern(word.text), root_dir=folder)
    found = [Path(os.path.normpath(folder / one)) for one in islice(matches, _MOST_MATCHES)]
    return found if 0 < len(found) < _MOST_MATCHES else [*found, path]
