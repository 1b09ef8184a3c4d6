"""Giving the agent something else than a tool's result, where a hook can only block it."""

import json

from vglint.guard.events import Event
from vglint.guard.verdict import Effect, Verdict
from vglint.hosts.wire import STOPPING, Json, with_notices

# The host words a block as a failure, and an agent that believed it would run the tool again.
_OUTCOMES = {
    False: "the tool succeeded, so do not run it again",
    True: "the tool ran and failed",
    None: "the tool ran, and this is not an error of its own; do not run it again",
}


def instead(verdict: Verdict) -> str:
    """What the agent reads in place of a hidden result; empty if it is not hidden."""
    reason = verdict.text(Effect.HIDE, *STOPPING)
    return reason and f"{reason}\nvglint: the tool ran, but its result is hidden"


def by_block(event: Event, verdict: Verdict, masked: object) -> Json:
    """The reason is all that the agent gets, so it carries the advice too."""
    parts = [verdict.text(Effect.HIDE, *STOPPING), f"vglint: {_OUTCOMES[event.has_failed]}"]
    if verdict.effect is Effect.REDACT:
        shown = masked if isinstance(masked, str) else json.dumps(masked, ensure_ascii=False)
        parts += [verdict.text(Effect.REDACT, Effect.ADVISE), f"Its result:\n{shown}"]
    else:
        parts += ["vglint: its result is hidden", verdict.text(Effect.ADVISE)]
    return with_notices({"decision": "block", "reason": "\n".join(filter(None, parts))}, verdict)
