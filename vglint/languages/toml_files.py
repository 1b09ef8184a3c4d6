"""Reading TOML settings that may be missing, malformed or of the wrong shape."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any, NamedTuple

from vglint.index.index import Index
from vglint.model.memo import once
from vglint.model.toml_text import load_toml

Table = dict[str, Any]


class TomlFile(NamedTuple):
    document: Table
    """Empty if the file is missing or malformed."""
    problem: str = ""
    """Why a file that exists cannot be read. It quotes nothing."""
    problem_row: int = 1


@once
def toml_file(index: Index, path: str) -> TomlFile:
    if (text := index.read(path)) is None:
        return TomlFile({}, "it is unreadable or too large" if index.is_file(path) else "")
    return (_parse_once if len(text) < _LONGEST_KEPT else _parse)(text)


def _parse(text: str) -> TomlFile:
    try:
        return TomlFile(load_toml(text))
    except (ValueError, RecursionError) as error:
        place = re.search(r"\(at line (\d+), column \d+\)$", str(error))
        return TomlFile({}, "it is not valid TOML", int(place[1]) if place else 1)


# A lasting process meets the same manifests after every edit. A lock file is too large to keep.
_LONGEST_KEPT = 50_000
_parse_once = lru_cache(maxsize=1024)(_parse)


def toml_document(index: Index, path: str) -> Table:
    return toml_file(index, path).document


def table(value: object, *keys: str) -> Table:
    """The table under these keys; empty if there is none, or something else is there."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def string(values: Table, key: str) -> str:
    """The string under a key; empty if there is none, or something else is there."""
    value = values.get(key)
    return value if isinstance(value, str) else ""
