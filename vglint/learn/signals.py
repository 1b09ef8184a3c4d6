"""What keeps happening, by the journal, and what to do about each thing."""

from collections.abc import Iterator

from msgspec import Struct

from vglint.guard.catalog import BUILT_IN
from vglint.journal import outcomes
from vglint.journal.window import REMARKS, Window
from vglint.model.text import counted

_OFTEN_DISMISSED, _OFTEN_RAISED, _OFTEN_STOPPED, _MANY_SESSIONS = 5, 10, 5, 3
_SLOW_SECONDS, _OFTEN_SLOW = 5, 10
_OF_SESSIONS = {
    "rework": (
        "was edited again and again",
        "read its history for a mistake that returns, and ban that with `vglint learn rule`",
    ),
    "stuck": (
        "a call kept failing in the same way",
        "find the call with `vglint observe session`, and write what works as a skill",
    ),
    "failing-checks": (
        "tests or builds kept failing",
        "see that they pass on a clean checkout, and tell agents how to run them",
    ),
    "unverified": (
        "the agent stopped without testing its change",
        "name the test command in the agents' instructions",
    ),
    "friction": (
        "over a quarter of the tool calls were corrected",
        "see by which rules with `vglint observe summary`",
    ),
}


class Signal(Struct):
    kind: str
    subject: str
    """A rule, a policy or a path, if it is about one."""
    count: int
    evidence: str
    next_step: str


def signals_in(window: Window) -> list[Signal]:
    """The most frequent first."""
    value = outcomes.value(window, BUILT_IN)
    found = [*_of_rules(value), *_of_stops(value), *_of_sessions(window), *_of_delays(window)]
    return sorted(found, key=lambda signal: (-signal.count, signal.kind, signal.subject))


def _of_rules(value: outcomes.Value) -> Iterator[Signal]:
    for row in value.findings:
        dismissed = row.ignored + row.suppressed
        tallies = f"{row.fixed} fixed, {row.ignored} ignored, {row.suppressed} suppressed"
        evidence = f"raised {counted(row.raised, 'time')}: {tallies}"
        if dismissed >= max(_OFTEN_DISMISSED, row.fixed):
            step = (
                f"read what `vglint check --select {row.rule}` finds; if that is wrong here, narrow"
                " the rule with `per-file-ignores`, or set its `severity` to `note`"
            )
            yield Signal("noisy-rule", row.rule, dismissed, evidence, step)
        elif row.raised >= _OFTEN_RAISED:
            step = f"put the fix from `vglint rule {row.rule}` in the agents' instructions"
            yield Signal("recurring-finding", row.rule, row.raised, evidence, step)


def _of_stops(value: outcomes.Value) -> Iterator[Signal]:
    for row in value.stopped:
        if (count := row.denied + row.asked) >= _OFTEN_STOPPED:
            evidence = f"stopped {counted(count, 'call')}: {row.denied} denied, {row.asked} asked"
            step = "see them with `vglint observe health`, and tell agents what to do instead"
            yield Signal("recurring-stop", row.policy, count, evidence, step)


def _of_sessions(window: Window) -> Iterator[Signal]:
    query = f"""SELECT name, min(project), path, count(DISTINCT host || ' ' || session) AS sessions
        FROM {REMARKS} WHERE name GLOB 'signal-*' AND {{window}}
        GROUP BY name, path, CASE WHEN :is_global AND path != '' THEN project END
        HAVING sessions >= :least"""
    is_global = window.project is None
    for name, root, path, count in window.rows(query, least=_MANY_SESSIONS, is_global=is_global):
        if (kind := name.removeprefix("signal-")) in _OF_SESSIONS:
            what, step = _OF_SESSIONS[kind]
            subject = f"{root}/{path}" if path and is_global else path
            yield Signal(kind, subject, count, f"{what}, in {counted(count, 'session')}", step)


def _of_delays(window: Window) -> Iterator[Signal]:
    query = "SELECT count(*) FROM event WHERE milliseconds > :slow AND {window}"
    if (count := window.one(query, slow=_SLOW_SECONDS * 1000)) >= _OFTEN_SLOW:
        evidence = f"{counted(count, 'hook')} took over {_SLOW_SECONDS} s"
        step = "run `vglint doctor`, and add large generated folders to `exclude`"
        yield Signal("slow-hooks", "", count, evidence, step)
