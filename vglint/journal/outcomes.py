"""What came of the guard's work, as far as the journal shows."""

from collections import Counter, defaultdict
from collections.abc import Collection

from msgspec import Struct

from vglint.journal.window import REMARKS, Window

OUTCOMES = ("fixed", "ignored", "suppressed", "unsettled")
_SETTLED = "finding-"


class RuleOutcomes(Struct):
    rule: str
    raised: int
    fixed: int
    ignored: int
    suppressed: int
    unsettled: int


class Stops(Struct):
    policy: str
    denied: int
    asked: int


class Value(Struct):
    findings: list[RuleOutcomes]
    stopped: list[Stops]

    def total(self, outcome: str) -> int:
        return sum(getattr(row, outcome) for row in self.findings)


def value(window: Window, checks: Collection[str]) -> Value:
    """`checks` are the guard's own, whose remarks are no lint findings even if they name a file."""
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    standing: dict[tuple[str, str, str], str] = {}
    stops: set[tuple[str, str, int]] = set()
    for event, host, session, name, effect, text, path, key in window.rows(
        f"""SELECT id, host, session, name, remark.effect, text, path, key FROM {REMARKS}
        WHERE (key != '' OR remark.effect IN ('ask', 'deny')) AND {{window}}
        ORDER BY remark.rowid"""
    ):
        if not (path and key) or name in checks:
            if effect in ("ask", "deny") and name not in ("failure", "consent"):
                stops.add((name, effect, event))
        elif name.startswith(_SETTLED) and name.removeprefix(_SETTLED) in OUTCOMES:
            standing.pop((host, session, key), None)
            tallies[text][name.removeprefix(_SETTLED)] += 1
        else:
            standing[host, session, key] = name  # However often it is said, it is one finding.
    for rule in standing.values():
        tallies[rule]["unsettled"] += 1
    findings = [
        RuleOutcomes(rule, n.total(), *(n[outcome] for outcome in OUTCOMES))
        for rule, n in tallies.items()
    ]
    calls = Counter((name, effect) for name, effect, _ in stops)
    stopped = [Stops(one, calls[one, "deny"], calls[one, "ask"]) for one in {n for n, _ in calls}]
    return Value(
        sorted(findings, key=lambda row: (-row.raised, row.rule)),
        sorted(stopped, key=lambda row: (-row.denied - row.asked, row.policy)),
    )
