"""An agent's edit to the guard's own settings or hooks goes to the user."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from vglint.guard.context import Context
from vglint.guard.edits.files import Texts, text_on_disk
from vglint.guard.edits.operations import NoMatchError
from vglint.guard.events import Edit
from vglint.guard.protected import HOOK_SETTINGS, Protected, is_shared
from vglint.guard.verdict import Effect, Remark
from vglint.model.text import printable
from vglint.model.toml_text import load_toml

_HOOK_KEYS = ("hooks", "hooksConfig", "disableAllHooks", "features", "env")
_GIT_SETTINGS = re.compile(r"(?i)hookspath.*|\[vglint[^\[]*")


def changes_to_own_settings(context: Context, edit: Edit, texts: Texts) -> Iterator[Remark]:
    protected = Protected(context.event.cwd, context.workspaces, context.settings_files)
    for path in {path: None for one in edit.operations for path in (one.path, one.target)}:
        what = protected.name_of(path)
        if is_shared(path):
            what = "vglint's config" if path in texts and _changes_our_part(path, texts) else None
        elif what == HOOK_SETTINGS and path in texts and not _changes_our_part(path, texts):
            what = None
        if what:
            text = printable(f"this edit changes {what} ({path}), which only the user may do")
            yield Remark("own-settings", Effect.ASK, text)


def _changes_our_part(path: Path, texts: Texts) -> bool:
    try:
        before = text_on_disk(path)
    except NoMatchError:
        return True
    return _our_part(path, before or "") != _our_part(path, texts[path] or "")


def _our_part(path: Path, text: str) -> object:
    """What bears on vglint in a file that it shares. Of a malformed file, that is all of it."""
    if path.name == "config":
        return _GIT_SETTINGS.findall(text)
    is_pyproject = path.name == "pyproject.toml"
    if not text.strip() or (is_pyproject and "vglint" not in text):
        return {}
    try:
        document = load_toml(text) if path.suffix == ".toml" else json.loads(text)
        if is_pyproject:
            return document.get("tool", {}).get("vglint", {})
        return {key: document[key] for key in _HOOK_KEYS if key in document}
    except (ValueError, TypeError, AttributeError, RecursionError):
        return text
