"""The files through which an agent could switch the guard off."""

import os
from collections.abc import Iterable
from pathlib import Path

from vglint.config.loading import RULES_FILE
from vglint.config.vibeguard import FILE_NAMES
from vglint.guard.user_config import user_config_path
from vglint.journal.database import state_folder

HOOK_SETTINGS = "the settings that hold vglint's hooks"
_GIT_HOOKS = ("pre-commit", "pre-push")


def protection_of(path: Path, settings_files: Iterable[Path]) -> str | None:
    """What to call an absolute path, if only the user may change it.

    A relative one of `settings_files` is protected in every folder.
    """
    for spelling in (Path(os.path.normpath(path)), Path(os.path.realpath(path))):
        if spelling.name in ("vglint.toml", RULES_FILE, *FILE_NAMES):
            return "vglint's config"
        if spelling.is_relative_to(user_config_path().parent):
            return "the user's vglint config"
        if spelling.is_relative_to(state_folder()):
            return "vglint's journal"
        if spelling.parts[-3:-1] == (".git", "hooks") and spelling.name in _GIT_HOOKS:
            return "a git hook"
        if any(spelling.parts[-len(file.parts) :] == file.parts for file in settings_files):
            return HOOK_SETTINGS
    return None
