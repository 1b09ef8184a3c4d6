"""Reading TOML settings that may be missing, malformed or of the wrong shape."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from vglint.model.memo import once

if TYPE_CHECKING:
    from vglint.index.index import Index


@once
def toml_document(index: Index, path: str) -> dict[str, Any]:
    if not (text := index.read(path)):
        return {}
    import tomllib

    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        return {}


def table(document: dict[str, Any], *keys: str) -> dict[str, Any]:
    for key in keys:
        value = document.get(key)
        document = value if isinstance(value, dict) else {}
    return document
