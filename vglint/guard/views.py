"""The figures that each view of the journal shows, by the names that its JSON has."""

from msgspec.structs import asdict

from vglint.guard.catalog import BUILT_IN
from vglint.journal import activity, history, outcomes
from vglint.journal.window import Window

Figures = dict[str, object]


def summary(window: Window, top: int) -> Figures:
    tally = activity.Tally(window)
    return {
        **_totals(tally),
        "verdicts": dict(tally.verdicts.most_common()),
        "hosts": dict(tally.hosts.most_common()),
        "rules": activity.top_rules(window, top),
        "files": activity.top_files(window, top),
        "latency": tally.latencies(),
    }


def health(window: Window, top: int, slow_ms: int) -> Figures:
    tally, failures = activity.Tally(window), history.failures(window)
    return {
        **_totals(tally),
        "slow_events": tally.slower_than(slow_ms),
        "guard_failures": sum(failure.times for failure in failures),
        "hosts": dict(tally.hosts.most_common()),
        "latency": tally.latencies(),
        "failures": failures[:top],
        "incidents": history.incidents(window, top),
    }


def value_in(window: Window) -> outcomes.Value:
    return outcomes.value(window, BUILT_IN)


def value(window: Window) -> Figures:
    found = value_in(window)
    return {outcome: found.total(outcome) for outcome in ("raised", *outcomes.OUTCOMES)} | asdict(
        found
    )


def session(window: Window, top: int, prefix: str | None) -> Figures:
    if prefix is None:
        return {"sessions": history.sessions(window, top)}
    found = history.find_session(window, prefix)
    return {**asdict(found), "steps": history.steps(window, found)}


def _totals(tally: activity.Tally) -> Figures:
    percent = round(100 * tally.interventions / (tally.total or 1), 1)
    return {
        "events": tally.total,
        "interventions": tally.interventions,
        "percent_intervened": percent,
    }
