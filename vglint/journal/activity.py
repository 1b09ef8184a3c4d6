"""How much the guard did, about what, and how quickly."""

from bisect import bisect_left
from collections import Counter, defaultdict
from datetime import datetime
from itertools import accumulate

from msgspec import Struct

from vglint.journal.window import REMARKS, Window, local_time

# Every time zone's hours and days begin on one of these.
_SLICE_SECONDS = 900


class Latency(Struct):
    moment: str
    events: int
    median_ms: float
    p95_ms: float
    max_ms: float


class Rule(Struct):
    rule: str
    remarks: int
    stopped: int


class File(Struct):
    project: str
    path: str
    remarks: int


class Project(Struct):
    project: str
    events: int
    interventions: int


class Tally:
    """Counts of events, from one pass over an index that is already in this order."""

    def __init__(self, window: Window) -> None:
        self.events: Counter[tuple[str, str, str]] = Counter()
        """By host, moment and verdict."""
        self.durations: dict[str, Counter[float]] = defaultdict(Counter)
        """For each moment, how many events took each number of milliseconds."""
        for moment, effect, host, milliseconds, count in window.rows(
            """SELECT moment, effect, host, milliseconds, count(*) FROM event WHERE {window}
            GROUP BY moment, effect, host, milliseconds"""
        ):
            self.events[host, moment, verdict_of(effect)] += count
            self.durations[moment][milliseconds] += count
        self.hosts: Counter[str] = Counter()
        self.verdicts: Counter[str] = Counter()
        for (host, _, verdict), count in self.events.items():
            self.hosts[host] += count
            self.verdicts[verdict] += count
        self.total = self.events.total()
        self.interventions = self.total - self.verdicts["pass"]

    def latencies(self) -> list[Latency]:
        rows = [_latency(moment, counts) for moment, counts in self.durations.items()]
        return sorted(rows, key=lambda row: -row.events)

    def slower_than(self, limit: float) -> int:
        return sum(n for one in self.durations.values() for ms, n in one.items() if ms > limit)


def verdict_of(effect: str) -> str:
    return "pass" if effect == "record" else effect


def _latency(moment: str, counts: Counter[float]) -> Latency:
    values = sorted(counts)
    ranks = [*accumulate(counts[value] for value in values)]
    median, p95 = (values[bisect_left(ranks, ranks[-1] * share / 100)] for share in (50, 95))
    return Latency(moment, ranks[-1], median, p95, values[-1])


def top_rules(window: Window, most: int | None) -> list[Rule]:
    query = f"""SELECT name, count(*), sum(remark.effect IN ('ask', 'deny')) FROM {REMARKS}
        WHERE remark.effect != 'record' AND name NOT IN ('failure', 'consent') AND {{window}}
        GROUP BY name ORDER BY 2 DESC, 1"""
    return [Rule(*row) for row in window.rows(query)][:most]


def top_files(window: Window, most: int) -> list[File]:
    query = f"""SELECT {":project" if window.project else "project"}, path, count(*) FROM {REMARKS}
        WHERE remark.effect != 'record' AND path != '' AND {{window}}
        GROUP BY 2, 1 ORDER BY 3 DESC, 1, 2 LIMIT :most"""
    return [File(*row) for row in window.rows(query, most=most)]


def top_projects(window: Window, most: int) -> list[Project]:
    query = """SELECT project, count(*), sum(effect != 'record') FROM event WHERE {window}
        GROUP BY project ORDER BY 2 DESC, 1 LIMIT :most"""
    return [Project(*row) for row in window.rows(query, most=most)]


def timeline(window: Window) -> list[tuple[datetime, str, int]]:
    """How many events had each verdict in each quarter of an hour, oldest first."""
    query = """SELECT CAST(time / :step AS INTEGER) * :step, effect, count(*) FROM event
        WHERE {window} GROUP BY 1, 2 ORDER BY 1"""
    rows = window.rows(query, step=_SLICE_SECONDS)
    return [(local_time(start), verdict_of(effect), count) for start, effect, count in rows]
