"""Noticing that the agent has looked for existing code."""

from vglint.guard.context import Context
from vglint.guard.edits.ledger import HAS_SEARCHED
from vglint.guard.verdict import Remark


def note_search(context: Context) -> list[Remark]:
    if context.config.write_mode == "block":
        context.session.update(HAS_SEARCHED, lambda _: True)
    return []
