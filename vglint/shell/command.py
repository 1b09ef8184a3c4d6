"""What the reader makes of a command line."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from vglint.shell.paths import absolute

UNKNOWN = "\ufdd0"
"""Stands for text that only running the command would give. Unicode never assigns it."""
LONGEST_PATH = 4096
_DEEPEST_PATH = 64
"""Looking at each folder above a path takes time and memory that grow as its square."""


class TooComplexError(Exception):
    """The command line is past one of the reader's limits."""


class Word(NamedTuple):
    """An argument, expanded and without its quotes."""

    text: str
    is_glob: bool = False
    source: Command | None = None
    """The command whose output fills the unknown part."""

    @property
    def is_known(self) -> bool:
        return UNKNOWN not in self.text


Value = tuple[Word, ...]
"""Of a variable: one word, or an array's."""


class Joint(StrEnum):
    """What becomes of a command's status."""

    END = "end"
    THEN = ";"
    AND = "&&"
    OR = "||"
    PIPE = "|"
    BACKGROUND = "&"
    NEGATED = "!"
    TESTED = "if"
    CAPTURED = "$()"


class Redirect(NamedTuple):
    operator: str
    """`<<` for any text that is given in place, which is then the target."""
    target: Word
    is_stderr: bool = False

    @property
    def writes(self) -> bool:
        return ">" in self.operator


@dataclass(frozen=True, eq=False)
class Command:
    """A simple command. It has no words if it is only a redirection."""

    words: tuple[Word, ...] = ()
    folder: Path | None = None
    """Its working directory, if that is known."""
    environment: Mapping[str, Value] = field(default_factory=dict)
    """What the command line itself exports to it."""
    redirects: tuple[Redirect, ...] = ()
    joint: Joint = Joint.END
    """To the next command."""
    onward: frozenset[Joint] = frozenset()
    """Every joint that its status has to pass to become that of the whole line."""
    upstream: Command | None = field(default=None, repr=False)
    """The command that is piped into it."""
    input: Word | None = None
    """Its standard input, where the command line spells that out."""
    wrappers: tuple[str, ...] = ()
    """The programs that it is run through, outermost first."""
    captor: str = ""
    """In a substitution: the program that gets its output, or `=` for a variable."""
    is_remote: bool = False
    """It runs in a container or on another machine."""
    is_guess: bool = False
    """It was picked out of text that has a syntax error."""

    @cached_property
    def program(self) -> str:
        """Without its folder, `.exe`, or the version in `tool@latest`."""
        name = self.words[0].text.rpartition("/")[2].partition("@")[0] if self.words else ""
        return name.removesuffix(".exe").removesuffix(".cmd")

    @property
    def arguments(self) -> tuple[Word, ...]:
        return self.words[1:]

    @cached_property
    def texts(self) -> tuple[str, ...]:
        """Of the arguments."""
        return tuple(word.text for word in self.arguments)

    def locate(self, text: str) -> Path | None:
        """The absolute path that an argument names, if its beginning is known."""
        if not text or text.startswith(UNKNOWN):
            return None
        path = absolute(text, str(self.folder or ""), on_windows=os.name == "nt")
        is_plausible = 0 < len(path) <= LONGEST_PATH and path.count(os.sep) <= _DEEPEST_PATH
        return Path(path) if is_plausible else None


class Script(NamedTuple):
    commands: tuple[Command, ...]
    """In the order in which they would start. Every branch is taken."""
    has_syntax_error: bool = False
    limit: str = ""
    """Why reading stopped early, if it did."""
