"""The journal's figures in Prometheus's text format.

They cover a window, so counts are gauges: a counter that fell would be read as a restart. The
durations are a plain histogram all the same, since this format has no gauge histogram.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from vglint.journal.activity import Rule, Tally
from vglint.journal.outcomes import OUTCOMES, Value

# Users name rules of their own, so the rarer names share one label.
_MOST_RULES = 100
_BUCKET_MILLISECONDS = (5, 10, 25, 50, 100, 250, 500, 1000, 2500, 10000)


@dataclass
class Metrics(Collector):
    tally: Tally
    rules: list[Rule]
    """Commonest first."""
    value: Value
    failures: int

    def text(self) -> str:
        return generate_latest(self).decode()

    def collect(self) -> Iterator[Metric]:
        label = {row.rule: row.rule for row in self.rules[:_MOST_RULES]}.get
        events = self.tally.events.items()
        yield _gauge("events", "Events judged.", "host moment verdict", events)
        remarks = (((label(row.rule, "other"),), row.remarks) for row in self.rules)
        yield _gauge("remarks", "What rules and checks said.", "rule", remarks)
        tallies = (
            ((label(row.rule, "other"), outcome), getattr(row, outcome))
            for row in self.value.findings
            for outcome in OUTCOMES
        )
        yield _gauge("findings", "Findings, by what became of them.", "rule outcome", tallies)
        stops = (
            ((label(row.policy, "other"), verdict), count)
            for row in self.value.stopped
            for verdict, count in (("deny", row.denied), ("ask", row.asked))
        )
        yield _gauge("stopped_calls", "Calls that a policy stopped.", "policy verdict", stops)
        yield _gauge("failures", "Failures of the guard itself.", "", [((), self.failures)])
        yield self._durations()

    def _durations(self) -> Metric:
        family = HistogramMetricFamily(
            "vglint_hook_duration_seconds", "Time taken to judge an event.", labels=["moment"]
        )
        for moment, counts in sorted(self.tally.durations.items()):
            buckets = [
                (str(limit / 1000), sum(n for ms, n in counts.items() if ms <= limit))
                for limit in _BUCKET_MILLISECONDS
            ]
            seconds = sum(ms * n for ms, n in counts.items()) / 1000
            family.add_metric([moment], [*buckets, ("+Inf", counts.total())], seconds)
        return family


def _gauge(
    name: str, purpose: str, labels: str, samples: Iterable[tuple[tuple[str, ...], int]]
) -> Metric:
    totals: Counter[tuple[str, ...]] = Counter()
    for values, count in samples:
        totals[values] += count
    family = GaugeMetricFamily(f"vglint_{name}", purpose, labels=labels.split())
    for values, count in sorted(totals.items()):
        family.add_metric(values, count)
    return family
