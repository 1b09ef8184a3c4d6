"""An agent that has read a masked file must not write the mask back over the secret."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from vglint.guard.checks import REDACT_OUTPUT
from vglint.guard.context import Context
from vglint.guard.edits.files import text_on_disk
from vglint.guard.edits.operations import NoFileError, NoMatchError, Operation
from vglint.guard.events import Edit, Shell
from vglint.guard.verdict import Effect, Remark
from vglint.model.text import printable
from vglint.secrets.redaction import MASK, secrets_in


def refuse_written_mask(context: Context) -> Iterator[Remark]:
    action = context.event.action
    paths: list[Path] = []
    if isinstance(action, Edit):
        paths = [one.path for one in action.operations if MASK in repr(one) and _loses_secret(one)]
    elif isinstance(action, Shell) and MASK in action.command:
        paths = [path for path in _overwritten(action) if secrets_in(_text_of(path))]
    for path in paths:
        text = (
            f"nothing was written: `{path}` holds a secret that you are shown as {MASK}, and this"
            " would put the mask in its place. Edit around that line, or ask the user to change it"
        )
        yield Remark(REDACT_OUTPUT.name, Effect.DENY, printable(text))


def _loses_secret(operation: Operation) -> bool:
    before = _text_of(operation.path)
    if not (secrets := secrets_in(before)):
        return False
    try:
        after = operation.apply(before) or ""
    except (NoMatchError, NoFileError):
        # Its old text has the mask where the file has not, and a host may match it loosely.
        return MASK not in before
    gains_mask = after.count(MASK) > before.count(MASK)
    return gains_mask and any(after.count(secret) < before.count(secret) for secret in secrets)


def _overwritten(shell: Shell) -> Iterator[Path]:
    from vglint.guard.shell.policies.own_settings import written_by
    from vglint.guard.shell.syntaxes import read_command

    for command in read_command(shell).commands:
        given = [*command.texts, command.input.text if command.input else ""]
        appended = [one.target for one in command.redirects if one.operator.endswith(">>")]
        if any(MASK in text for text in given):
            words = (word for word in written_by(command) if word not in appended)
            yield from filter(None, (command.locate(word.text) for word in words))


def _text_of(path: Path) -> str:
    with suppress(NoMatchError):
        return text_on_disk(path) or ""
    return ""
