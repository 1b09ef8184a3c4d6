"""ImportedName over Pi Jev Guard's rule file."""

import json
import os
import re
from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec

from vglint.config.validation import validate
from vglint.guard.user_config import parse_user_config, user_config_path
from vglint.guard.user_rules.rule import UserRule
from vglint.hosts.places import PLACES
from vglint.install.user_settings import Draft
from vglint.model.errors import UsageError, unknown_name
from vglint.model.text import decode

CHECKS_BY_BUILTIN = {
    "local-risk": ("shell", "read"),
    "semantic-action": ("semantic-action",),
    "redact-output": ("redact-output",),
    "semantic-output": ("semantic-output",),
    "repeated-failure": ("repeated-failure",),
    "completion-check": ("completion-check",),
}


class _JevFile(msgspec.Struct, frozen=True):
    version: Literal[1] = 1
    builtins: dict[str, bool] = msgspec.field(default_factory=dict)
    rules: tuple[UserRule, ...] = ()


class Imported(NamedTuple):
    rules: tuple[UserRule, ...]
    switches: dict[str, bool]
    """The checks whose state it changed."""


def jev_file() -> Path:
    """Where Pi Jev Guard itself would look."""
    named = os.environ.get("JEV_GUARD_CONFIG")
    return Path(named) if named else PLACES["pi"].user_folder() / "jev-guard.json"


def import_jev(path: Path, draft: Draft) -> Imported:
    """Rules that are already there are left alone, so a second import changes nothing."""
    file = _read(path)
    config = parse_user_config(str(user_config_path()), draft.text)
    rules = tuple(rule for rule in file.rules if rule not in config.rules)
    for rule in rules:
        draft.add_rule(rule)
    switches = {
        check: is_on
        for builtin, is_on in file.builtins.items()
        for check in CHECKS_BY_BUILTIN[builtin]
        if config.checks.get(check, True) != is_on
    }
    for check, is_on in switches.items():
        draft.switch(check, is_on)
    return Imported(rules, switches)


def _read(path: Path) -> _JevFile:
    try:
        document = json.loads(decode(path.read_bytes()), object_hook=_in_kebab_case)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path}: invalid JSON: {error}") from None
    file = validate(document, _JevFile, str(path))
    for name in file.builtins.keys() - CHECKS_BY_BUILTIN:
        raise UsageError(f"{path}: {unknown_name('built-in', name, CHECKS_BY_BUILTIN)}")
    return file


def _in_kebab_case(table: dict[str, Any]) -> dict[str, Any]:
    return {re.sub("(?=[A-Z])", "-", key).lower(): value for key, value in table.items()}
