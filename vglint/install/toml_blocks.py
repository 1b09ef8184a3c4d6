"""Editing TOML a table at a time.

Given a whole file, tomlkit takes the comment above a table for the end of the table before, and
gathers the parts of an array of tables into one place. Either parts a comment from its subject.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import tomlkit

from vglint.model.toml_text import load_toml


class TomlBlocks:
    """The top-level keys, and then each table and each run of comments between tables."""

    def __init__(self, text: str) -> None:
        """The text must be valid TOML."""
        self._blocks, gap = [""], ""
        for statement in _statements(text if text.endswith("\n") else f"{text}\n"):
            match statement.lstrip()[:1]:
                case "" | "#":
                    gap += statement
                    continue
                case "[":
                    self._blocks += [gap, statement]
                case _:
                    self._blocks[-1] += gap + statement
            gap = ""
        self._blocks.append(gap)

    @property
    def text(self) -> str:
        return "".join(self._blocks)

    def holding(self, key: str) -> dict[int, Any]:
        """By number, the blocks that give a part of a top-level key's value, and that part."""
        tables = enumerate(map(load_toml, self._blocks))
        return {number: table[key] for number, table in tables if key in table}

    @contextmanager
    def editing(self, number: int) -> Iterator[Any]:
        document = tomlkit.parse(self._blocks[number])
        yield document
        self._blocks[number] = tomlkit.dumps(document)

    def append(self, block: str) -> None:
        self._blocks.append(block if self.text.endswith("\n\n") else f"\n{block}")

    def remove(self, number: int) -> None:
        """The comments around it stay."""
        self._blocks[number] = ""
        if not self._blocks[number - 1].strip():
            self._blocks[number - 1] = ""


def _statements(text: str) -> Iterator[str]:
    """Lines, except that a value which spans several stays whole."""
    statement = ""
    for line in text.split("\n")[:-1]:
        statement += f"{line}\n"
        with suppress(ValueError):
            load_toml(statement)
            yield statement
            statement = ""
