"""Settings as data with rows, whatever format they were written in."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from vglint.api import Struct


class Value(Struct, frozen=True, array_like=True):
    """Asking for a part that is missing, or of another shape, gives an empty one."""

    data: "dict[str, Value] | list[Value] | str | None" = None
    """Numbers and booleans are text too. None is missing, or computed by code."""
    row: int = 0

    @property
    def text(self) -> str:
        return self.data if isinstance(self.data, str) else ""

    @property
    def table(self) -> "dict[str, Value]":
        return self.data if isinstance(self.data, dict) else {}

    @property
    def members(self) -> "list[Value]":
        """Those of a list; anything else is a list of one."""
        return self.data if isinstance(self.data, list) else [self] if self.row else []

    @property
    def texts(self) -> list[str]:
        return [member.text for member in self.members if member.text]

    def at(self, *keys: str) -> "Value":
        value = self
        for key in keys:
            value = value.table.get(key, NOTHING)
        return value

    def find(self, pattern: str) -> "Iterator[tuple[str, Value]]":
        """The names and values at a dotted path, which may have wildcards. `-` is as `_`."""
        level: list[tuple[tuple[str, ...], Value]] = [((), self)]
        for wanted in pattern.replace("_", "-").split("."):
            level = [
                ((*keys, key), value)
                for keys, parent in level
                for key, value in parent.table.items()
                if fnmatchcase(key.replace("_", "-"), wanted)
            ]
        return ((".".join(keys), value) for keys, value in level)


NOTHING = Value()


class Item(NamedTuple):
    """One word of a setting. Its text is empty if code computes it."""

    text: str
    path: str
    row: int


def words_in(text: str) -> list[str]:
    """A list written as one string. The commas in `{a,b}` part nothing."""
    return re.findall(r"(?:\{[^{}]*\}|[^\s,])+", text)
