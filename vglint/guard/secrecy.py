"""The `redact-output` check: keeping secrets from the agent, and out of what the guard says."""

from collections.abc import Iterator

from vglint.guard.context import Context
from vglint.guard.events import strings_in
from vglint.guard.verdict import Effect, Remark
from vglint.secrets.redaction import MASK, redact_json

NAME = "redact-output"


def mask_result(context: Context) -> Iterator[Remark]:
    result = context.event.result
    if (masked := redact_json(result)) != result:
        text = f"secrets in this result are masked as {MASK}; never write that in place of one"
        yield Remark(NAME, Effect.REDACT, text, result=masked)


def masked_text(result: object) -> str:
    """Masked while it has its shape, since a field's name can tell that it holds a secret."""
    return "\n".join(dict.fromkeys(strings_in(redact_json(result)))).strip()
