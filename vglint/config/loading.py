"""Finding and reading a project's config."""

from pathlib import Path
from typing import Any, NamedTuple

from vglint.config.schema import FORMAT_VERSION, Config
from vglint.config.vibeguard import with_vibeguard_files
from vglint.model.errors import UsageError
from vglint.model.text import decode
from vglint.snapshot.base import Snapshot

CONFIG_NAMES = ("vglint.toml", "pyproject.toml")


class ConfigFile(NamedTuple):
    name: str
    config: Config


NO_CONFIG = ConfigFile("", Config())


def find_config(snapshot: Snapshot) -> ConfigFile:
    """The config at the root of a snapshot."""
    name, config = _own_config(snapshot)
    return ConfigFile(name, with_vibeguard_files(config, snapshot))


def _own_config(snapshot: Snapshot) -> ConfigFile:
    for name in CONFIG_NAMES:
        if name not in snapshot.paths:
            continue
        try:
            text = decode(snapshot.read(name))
        except OSError as error:
            raise UsageError(f"{name}: {error.strerror}") from None
        # Somebody else's broken pyproject.toml is no reason to refuse the scan.
        if (name == "vglint.toml" or "vglint" in text) and (found := _parse(name, text)):
            return found
    return NO_CONFIG


def read_config(path: Path) -> ConfigFile:
    """The config that the user named."""
    try:
        found = _parse(str(path), decode(path.read_bytes()))
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    if found is None:
        raise UsageError(f"{path}: there is no [tool.vglint] table")
    return found


def parse_toml(name: str, text: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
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
