"""Finding and reading a project's config."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from vglint.config.schema import FORMAT_VERSION, Config
from vglint.config.vibeguard import with_vibeguard_files
from vglint.model.errors import UsageError
from vglint.model.text import decode
from vglint.model.toml_text import load_toml
from vglint.snapshot.base import Snapshot
from vglint.snapshot.project import Project

if TYPE_CHECKING:
    from vglint.config.query_rules import QueryRule

RULES_FILE = "vglint-rules.toml"
_SETTINGS_FILES = ("vglint.toml", "pyproject.toml")
CONFIG_NAMES = (*_SETTINGS_FILES, RULES_FILE)


class ConfigFile(NamedTuple):
    name: str
    config: Config
    rules: tuple[QueryRule, ...] = ()
    """The project's own, from the file beside the config."""

    @property
    def exists(self) -> bool:
        return bool(self.name or self.rules)


NO_CONFIG = ConfigFile("", Config())


def find_config(snapshot: Snapshot) -> ConfigFile:
    """The config at the root of a snapshot."""
    name, config, _ = _own_config(snapshot)
    return ConfigFile(name, with_vibeguard_files(config, snapshot), find_rules(snapshot))


def find_rules(snapshot: Snapshot) -> tuple[QueryRule, ...]:
    text = _text_at_root(snapshot, RULES_FILE)
    return () if text is None else parse_rules(text)


def _text_at_root(snapshot: Snapshot, name: str) -> str | None:
    """A config that git ignores is in no snapshot, and so it holds for all of them."""
    if name in snapshot.paths:
        return _read(name, partial(snapshot.read, name))
    path = snapshot.root / name
    is_private = os.path.isfile(path) and Project(snapshot.root, snapshot.repository).ignores(name)
    return _read(name, path.read_bytes) if is_private else None


def read_rules(folder: Path) -> tuple[QueryRule, ...]:
    path = folder / RULES_FILE
    return parse_rules(_read(str(path), path.read_bytes)) if os.path.isfile(path) else ()


def parse_rules(text: str) -> tuple[QueryRule, ...]:
    from vglint.config import query_rules

    document = parse_toml(RULES_FILE, text)
    require_version(RULES_FILE, document, query_rules.FORMAT_VERSION)
    return query_rules.rules_in(document, RULES_FILE)


def _read(name: str, read: Callable[[], bytes]) -> str:
    try:
        return decode(read())
    except OSError as error:
        raise UsageError(f"{name}: {error.strerror}") from None


def _own_config(snapshot: Snapshot) -> ConfigFile:
    for name in _SETTINGS_FILES:
        if (text := _text_at_root(snapshot, name)) is None:
            continue
        # Somebody else's broken pyproject.toml is no reason to refuse the scan.
        if (name == "vglint.toml" or "vglint" in text) and (found := _parse(name, text)):
            return found
    return NO_CONFIG


def read_config(path: Path) -> ConfigFile:
    """The config that the user named."""
    found = _parse(str(path), _read(str(path), path.read_bytes))
    if found is None:
        raise UsageError(f"{path}: there is no [tool.vglint] table")
    return found._replace(rules=read_rules(path.parent))


def parse_toml(name: str, text: str) -> dict[str, Any]:
    try:
        return load_toml(text)
    except (ValueError, RecursionError) as error:
        cause = "it is not saved as UTF-8" if "\0" in text else error
        raise UsageError(f"{name}: invalid TOML: {cause}") from None


def require_version(name: str, table: object, version: int) -> None:
    if isinstance(table, dict) and table.get("version", version) != version:
        raise UsageError(
            f"{name}: `version` is {table['version']!r}, but this vglint reads format {version};"
            " correct it, or upgrade vglint"
        )


def _parse(name: str, text: str) -> ConfigFile | None:
    from vglint.config.validation import validate

    document = parse_toml(name, text)
    table: object = document
    prefix = ""
    # A table copied out of pyproject.toml keeps working under its old heading.
    if name.endswith("pyproject.toml") or set(document) == {"tool"}:
        tools = document.get("tool")
        if not isinstance(tools, dict) or "vglint" not in tools:
            return None
        table, prefix = tools["vglint"], "tool.vglint"
    require_version(name, table, FORMAT_VERSION)
    return ConfigFile(name, validate(table, Config, name, prefix))
