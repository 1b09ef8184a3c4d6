"""Findings, as the guard tells them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from vglint.engine.lint import Outcome
from vglint.guard.verdict import Effect, Remark
from vglint.model.findings import Finding
from vglint.model.text import digest, printable

# How long a hook parses a project that it has not seen, before doing without project rules.
PATIENCE_SECONDS = 3
WEAKENING = "test-weakening"

_MOST_PLACES = 10


def identity(finding: Finding) -> str:
    """The same before an edit, after it, and at stop."""
    return digest(finding.rule, finding.path, finding.key)


def remarks_on(findings: Iterable[Finding], effect: Effect, heading: str) -> Iterator[Remark]:
    """The gravest first, and in each the fix first. Repeats share a text, which lists them."""
    ordered = sorted(findings, key=lambda finding: -finding.severity.rank)
    places: dict[tuple[str, ...], dict[str, None]] = defaultdict(dict)
    for one in ordered:
        places[one.rule, one.message, one.help][_place(one)] = None
    for finding in ordered:
        every = [*places[finding.rule, finding.message, finding.help]]
        place = ", ".join(every[:_MOST_PLACES])
        place += f" and {len(every) - _MOST_PLACES} more" * (len(every) > _MOST_PLACES)
        text = printable(f"{finding.help} ({place}: {finding.message}) [{finding.rule}]")
        yield Remark(finding.rule, effect, text, heading, finding.path, identity(finding))


def _place(finding: Finding) -> str:
    """An agent edits a notebook by its cells."""
    where = f" cell {finding.cell}" if finding.cell else f":{finding.stored_span.row}"
    return finding.path + where


def crash_notices(outcome: Outcome) -> Iterator[Remark]:
    for crash in outcome.crashes:
        text = printable(f"`{crash.culprit}` crashed on {crash.path}: {crash.cause}")
        yield Remark("failure", Effect.NOTIFY, text, path=crash.path)
