"""The geometry of the page's chart of verdicts over time."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import count
from math import ceil
from typing import NamedTuple

VERDICTS = ("deny", "ask", "hide", "redact", "advise", "notify")
"""From the bottom of a column up. Passes would dwarf them all, and are left out."""
_MOST_COLUMNS = 92
_MOST_LABELS = 8
_GRID_LINES = 4


class Column(NamedTuple):
    label: str
    is_labelled: bool
    counts: Counter[str]

    @property
    def height(self) -> int:
        return sum(self.counts[verdict] for verdict in VERDICTS)


class Chart(NamedTuple):
    unit: str
    columns: list[Column]
    grid: range
    """The values of the horizontal lines. The last is the top of the chart."""


def over_time(
    timeline: Sequence[tuple[datetime, str, int]], since: datetime, now: datetime
) -> Chart:
    """By the local clock, so that a day begins at midnight in summer and in winter."""
    if timeline and now - since > timedelta(days=_MOST_COLUMNS):
        since = min(now, timeline[0][0])  # A long window may be far longer than the journal.
    start = since.replace(minute=0, second=0, tzinfo=None)
    if now - since < timedelta(days=3):
        step, unit, form = timedelta(hours=1), "hour", "%a %H:%M"
    else:
        days = ceil(((now - since).days + 2) / _MOST_COLUMNS)
        start, step = start.replace(hour=0), timedelta(days=days)
        unit, form = "day" if days == 1 else f"{days} days", "%d %b"
    last = (now.replace(tzinfo=None) - start) // step
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    for time, verdict, number in timeline:
        counts[max(0, min(last, (time.replace(tzinfo=None) - start) // step))][verdict] += number
    every = ceil((last + 1) / _MOST_LABELS)
    columns = [
        Column(format(start + at * step, form), at % every == 0, counts[at])
        for at in range(last + 1)
    ]
    return Chart(unit, columns, _grid(max(column.height for column in columns)))


def _grid(highest: int) -> range:
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if step * _GRID_LINES >= highest)
    return range(0, max(highest, 1) + step, step)
