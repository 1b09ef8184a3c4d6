"""One change that a command makes to one file."""

from enum import Enum, auto
from typing import NamedTuple

from vglint.shell.command import Word
from vglint.shell.contents import Content


class How(Enum):
    CREATE = auto()
    """What is there already is left alone, or set aside."""
    APPEND = auto()
    EDIT = auto()
    """The new text is made from the old."""
    REPLACE = auto()
    TRUNCATE = auto()
    """If the content comes from the file itself, it is emptied before it is read."""
    REVERT = auto()
    """To what git holds. The target is a pathspec, and untracked files are left alone."""
    REMOVE = auto()
    MOVE = auto()
    """Away from the target, which another write may then receive."""
    RESTRICT = auto()
    """Its owner changes, or may no longer read or run it."""


class Write(NamedTuple):
    target: Word
    how: How
    content: Content = Content()
    is_recursive: bool = False
    """It reaches all that is in a folder."""
