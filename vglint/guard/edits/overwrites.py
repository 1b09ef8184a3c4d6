"""An edit that would replace credentials or a system file goes to the user."""

from collections.abc import Iterator
from pathlib import Path

from vglint.guard.context import Context
from vglint.guard.edits.files import texts_after
from vglint.guard.edits.operations import Write
from vglint.guard.events import Edit
from vglint.guard.shell.policies.overwriting import judge_overwrite
from vglint.guard.shell.policy import ruling_of
from vglint.guard.shell.site import Site
from vglint.guard.verdict import Remark
from vglint.model.paths import real
from vglint.secrets.files import holds_credentials
from vglint.secrets.redaction import secrets_in
from vglint.shell.contents import readable_text


def check_overwrite(context: Context) -> Iterator[Remark]:
    if not isinstance(edit := context.event.action, Edit):
        return
    site = Site(real(context.event.cwd), context.workspaces)
    # Any other edit quotes the lines that it changes, so it changes them on purpose.
    replaced = {
        one.target for one in edit.operations if isinstance(one, Write) or one.target != one.path
    }
    moved = {one.path for one in edit.operations if one.target != one.path}
    for path, text in texts_after(edit)[0].items():
        if path in replaced or (path not in moved and _drops_secret(path, text or "", site)):
            for objection in judge_overwrite(path, text or "", site):
                yield ruling_of("this edit", objection).remark()


def _drops_secret(path: Path, text: str, site: Site) -> bool:
    return holds_credentials(path) and any(
        secret not in text for secret in secrets_in(readable_text(path) or "")
    )
