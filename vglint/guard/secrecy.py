"""The `redact-output` check: keeping secrets from the agent, and out of what the guard says."""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress

from vglint.guard.catalog import REDACT_OUTPUT
from vglint.guard.context import Context
from vglint.guard.events import strings_in
from vglint.guard.verdict import Effect, Remark
from vglint.journal.session import Slot
from vglint.secrets.redaction import MASK, holds_sure_secret, redact, redact_json

_TOLD: Slot[frozenset[str]] = Slot("told-of-masks", frozenset[str], frozenset())


def mask_result(context: Context) -> Iterator[Remark]:
    result = context.event.result
    if (masked := redact_json(result)) != result:
        text = f"secrets in this result are masked as {MASK}; never write that in place of one"
        yield Remark(REDACT_OUTPUT, Effect.REDACT, text * _is_news(context), result=masked)


def _is_news(context: Context) -> bool:
    """Each agent is told once. A fault in the journal must not keep a result from being masked."""
    agent = context.event.agent
    with suppress(sqlite3.Error):
        if agent in context.session.get(_TOLD):
            return False
        context.session.update(_TOLD, lambda told: told | {agent})
    return True


def withhold_results(context: Context) -> Iterator[Remark]:
    """The last resort for what could not be masked. Only a sure secret is worth a halt."""
    if any(map(holds_sure_secret, strings_in(context.event.result))):
        text = (
            "the agent was halted before it read a result that holds a secret and cannot be masked."
            " Your next message would send it: drop it first with /rewind or /clear"
        )
        yield Remark(REDACT_OUTPUT, Effect.DENY, text)


def masked_text(result: object) -> str:
    """Masked while it has its shape, since a field's name can tell that it holds a secret."""
    return "\n".join(dict.fromkeys(strings_in(redact_json(result)))).strip()


def report_leaks(context: Context) -> Iterator[Remark]:
    event = context.event
    if not event.is_repeat and any(redact_json(one) != one for one in event.results_given()):
        text = (
            "the agent has seen a secret, in output that this host shows to no hook, such as that"
            " of a command which is still running; consider revoking it"
        )
        yield Remark(REDACT_OUTPUT, Effect.NOTIFY, text)


def without_secrets(remark: Remark) -> Remark:
    """A remark may quote a command or a path."""
    return remark._replace(
        text=redact(remark.text), heading=redact(remark.heading), path=redact(remark.path)
    )
