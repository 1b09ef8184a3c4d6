"""A Jupyter notebook's code cells as one Python module, and the way back to its JSON."""

import json
import math
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

from tree_sitter import Node

from vglint.model.span import Span
from vglint.syntax.embedded import Embedded, blanked
from vglint.syntax.magics import without_magics
from vglint.syntax.parsing import parse_until

_EMPTY = '{"cells": []}'
_CHARACTER = re.compile(r"\\ud[89ab]\w\w\\ud[c-f]\w\w|\\u\w{4}|\\.|.", re.IGNORECASE)


class _Cell(NamedTuple):
    number: int
    """From 1, among cells of every kind."""
    strings: list[tuple[int, int]]
    """Where the pieces of its source lie in the file, without their quotes."""
    lines: list[str]
    code: list[str]
    """The same lines, as Python."""


class Notebook:
    def __init__(self, text: str) -> None:
        self._text = text or _EMPTY
        self._data = self._text.encode()
        self._cells: list[_Cell] = []
        self._problem = self._read()
        self._first_rows = list(accumulate((len(one.lines) for one in self._cells), initial=1))

    @cached_property
    def embedded(self) -> Embedded:
        """The rest of the file is numbered on from the last row of the code."""
        code = "".join(f"{line}\n" for cell in self._cells for line in cell.code)
        rest, done = ["\n" * code.count("\n")], 0
        for start, end in (one for cell in self._cells for one in self._read_strings(cell)):
            rest += [self._text[done:start], blanked(self._text[start:end])]
            done = end
        whole = "".join([*rest, self._text[done:]])
        return Embedded(code, "py", whole, len(self._cells), self._problem)

    def place(self, span: Span) -> tuple[Span, int | None]:
        """Where a span of the code stands in the file, and in which cell."""
        start, cell = self._point(span.row, span.column)
        return Span(*start, *max(start, self._point(span.end_row, span.end_column)[0])), cell

    def _read_strings(self, cell: _Cell) -> list[tuple[int, int]]:
        """A cell in another language, such as `%%bash`, stays with the rest of the file."""
        return cell.strings if any(cell.code) else []

    def _point(self, row: int, column: int) -> tuple[tuple[int, int], int | None]:
        at = bisect_right(self._first_rows, row) - 1
        if at == len(self._cells):
            return (row - self._first_rows[-1] + 1, column), None
        cell, above = self._cells[at], row - self._first_rows[at]
        offsets = [
            one.start()
            for start, end in cell.strings
            for one in _CHARACTER.finditer(self._text, start, end)
        ]
        wanted = sum(len(line) + 1 for line in cell.lines[:above])
        wanted += min(column - 1, len(cell.lines[above]))
        offset = offsets[wanted] if wanted < len(offsets) else cell.strings[-1][1]
        line_start = self._text.rfind("\n", 0, offset) + 1
        return (self._text.count("\n", 0, offset) + 1, offset - line_start + 1), cell.number

    def _read(self) -> str:
        try:
            document = json.loads(self._text)
            metadata = document.get("metadata", {})
            language = metadata.get("kernelspec", {}).get("language") or metadata.get(
                "language_info", {}
            ).get("name", "python")
            kinds = [cell["cell_type"] for cell in document["cells"]]
        except (ValueError, RecursionError):
            return "it is not valid JSON"
        except (AttributeError, KeyError, TypeError):
            return "it is not a notebook of format 4"
        if not str(language).lower().startswith(("python", "ipython", "pyspark")):
            return "its kernel is not Python"
        root = parse_until(self._data, "json", math.inf).named_child(0)
        cells = self._member(root, "cells")
        for number, (kind, node) in enumerate(
            zip(kinds, cells.named_children if cells else (), strict=False), 1
        ):
            if kind == "code" and (strings := list(self._strings(self._member(node, "source")))):
                source = "".join(json.loads(f'"{self._text[a:b]}"') for a, b in strings)
                lines = source.encode(errors="replace").decode().replace("\r", " ").split("\n")
                self._cells.append(_Cell(number, strings, lines, without_magics(lines)))
        return ""

    def _member(self, node: Node | None, name: str) -> Node | None:
        """The last of that name, as JSON's readers take it."""
        for pair in reversed(node.named_children) if node else ():
            if self._data.startswith(f'"{name}"'.encode(), pair.start_byte):
                return pair.child_by_field_name("value")
        return None

    def _strings(self, source: Node | None) -> Iterator[tuple[int, int]]:
        for node in (
            (source.named_children if source.type == "array" else [source]) if source else ()
        ):
            if node.type == "string":
                yield self._offset(node.start_byte + 1), self._offset(node.end_byte - 1)

    def _offset(self, byte: int) -> int:
        """In characters."""
        if len(self._data) == len(self._text):
            return byte
        row = bisect_right(self._line_starts[0], byte) - 1
        bytes_above, characters_above = (starts[row] for starts in self._line_starts)
        return characters_above + len(self._data[bytes_above:byte].decode())

    @cached_property
    def _line_starts(self) -> tuple[list[int], list[int]]:
        in_bytes = accumulate((len(one) + 1 for one in self._data.split(b"\n")), initial=0)
        in_characters = accumulate((len(one) + 1 for one in self._text.split("\n")), initial=0)
        return list(in_bytes), list(in_characters)


@lru_cache(maxsize=4)
def notebook_of(text: str) -> Notebook:
    return Notebook(text)
