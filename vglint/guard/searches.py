"""Noticing that the agent has looked for existing code."""

from vglint.guard.context import Context
from vglint.guard.edits.ledger import HAS_SEARCHED
from vglint.guard.events import Shell
from vglint.guard.shell.syntaxes import read_command
from vglint.guard.verdict import Remark
from vglint.shell.command import Command
from vglint.shell.phrases import Phrases

_SEARCHES = Phrases("rg|grep|egrep|fgrep|ag|ack|fd|fdfind\ngit grep\nvglint find")


def note_search(context: Context) -> list[Remark]:
    if context.config.write_mode == "block":
        action = context.event.action
        if not isinstance(action, Shell) or any(map(_is_search, read_command(action).commands)):
            context.session.update(HAS_SEARCHED, lambda _: True)
    return []


def _is_search(command: Command) -> bool:
    """`pytest | grep FAILED` only filters."""
    return _SEARCHES.match(command) and not command.upstream
