"""An agent that has read a masked file must not write the mask back over the secret."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from vglint.guard.catalog import REDACT_OUTPUT
from vglint.guard.context import Context
from vglint.guard.edits.files import texts_after
from vglint.guard.events import Edit, Shell
from vglint.guard.verdict import Effect, Remark
from vglint.model.text import printable
from vglint.secrets.redaction import MASK, redact, secrets_in
from vglint.shell.contents import readable_text
from vglint.shell.write import How
from vglint.shell.writes import FileWrite, Writes


def refuse_written_mask(context: Context) -> Iterator[Remark]:
    action = context.event.action
    paths: Iterable[Path] = ()
    if isinstance(action, Edit):
        paths = _masked_by_edit(action)
    elif isinstance(action, Shell):
        paths = _masked_by_command(action)
    for path in dict.fromkeys(paths):
        text = (
            f"nothing was written: `{path}` holds a secret that you are shown as {MASK}, and this"
            " would put the mask in its place. Edit around that line, or ask the user to change it"
        )
        yield Remark(REDACT_OUTPUT, Effect.DENY, printable(text))


def _masked_by_edit(edit: Edit) -> Iterator[Path]:
    texts, _ = texts_after(edit)
    yield from (path for path, text in texts.items() if _loses_secret(path, text or ""))
    for operation in edit.operations:
        if operation.path not in texts and MASK in repr(operation):
            # Its old text has the mask where the file has not, and a host may match it loosely.
            before = readable_text(operation.path) or ""
            if MASK not in before and secrets_in(before):
                yield operation.path


def _loses_secret(path: Path, after: str) -> bool:
    before = (readable_text(path) if MASK in after else None) or ""
    return after.count(MASK) > before.count(MASK) and any(
        after.count(secret) < before.count(secret) for secret in secrets_in(before)
    )


def _masked_by_command(shell: Shell) -> Iterator[Path]:
    from vglint.guard.shell.syntaxes import read_command

    commands = read_command(shell).commands
    writes = Writes(commands)
    for command in commands:
        for write in writes.files_of(command):
            overwrites = write.how in (How.REPLACE, How.EDIT) and os.path.isfile(write.path)
            if overwrites and _puts_mask(write):
                yield write.path


def _puts_mask(write: FileWrite) -> bool:
    if (text := write.content.known_text()) is not None:
        return _loses_secret(write.path, text)
    if MASK in write.content.text:
        return bool(secrets_in(readable_text(write.path) or ""))
    # A program's input may only speak of the mask. A draft has a line of the file as it was shown.
    inputs = (readable_text(file) or "" for file in write.content.files if file != write.path)
    if not (drafted := {line for text in inputs for line in _masked_lines(text)}):
        return False
    before = readable_text(write.path) or ""
    return bool(drafted & _masked_lines(redact(before)) - _masked_lines(before))


def _masked_lines(text: str) -> set[str]:
    return {line.strip(" \t,") for line in text.splitlines() if MASK in line}
