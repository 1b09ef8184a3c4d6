"""Figures for a terminal: each single value on a line, and each list of rows as a table."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import asdict

from vglint.model.text import printable

_GAP = "  "


def shown(value: object) -> str:
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M:%S}"
    return f"{value:,}" if isinstance(value, int | float) else printable(str(value))


def render(figures: Mapping[str, object]) -> Iterator[tuple[str, str]]:
    """Pairs of text and style. A table with no rows is left out."""
    single = {name: one for name, one in figures.items() if not isinstance(one, list | dict)}
    width = max(map(len, single), default=0)
    for name, value in single.items():
        yield f"{_heading(name):{width}}{_GAP}", ""
        yield f"{shown(value)}\n", "bold"
    for name, rows in figures.items():
        if isinstance(rows, list | dict) and rows:
            yield f"\n{_heading(name).capitalize()}\n", "bold"
            yield from _table(rows) if isinstance(rows, list) else _lines([*rows.items()])


def _heading(name: str) -> str:
    return name.replace("_", " ")


def _table(rows: Sequence[Struct]) -> Iterator[tuple[str, str]]:
    """A row's own list of rows goes on lines below it."""
    records = [asdict(row) for row in rows]
    names = [name for name, value in records[0].items() if not isinstance(value, list)]
    lines = _lines([[*map(_heading, names)], *([one[name] for name in names] for one in records)])
    yield next(lines)[0], "dim"
    for record, line in zip(records, lines, strict=True):
        yield line
        for inner in (row for one in record.values() if isinstance(one, list) for row in one):
            cells = filter(None, map(shown, asdict(inner).values()))
            yield f"{_GAP * 3}{_GAP.join(cells)}\n", "dim"


def _lines(rows: Sequence[Sequence[object]]) -> Iterator[tuple[str, str]]:
    texts = [[*map(shown, row)] for row in rows]
    layouts = [
        f"{'>' if isinstance(sample, int | float) else '<'}{max(1, *map(len, column))}"
        for sample, column in zip(rows[-1], zip(*texts, strict=True), strict=True)
    ]
    for row in texts:
        yield f"{_GAP}{_GAP.join(map(format, row, layouts))}".rstrip() + "\n", ""
