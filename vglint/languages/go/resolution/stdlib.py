"""The standard library, from the table that `python -m scripts.go_stdlib` writes."""

from functools import cache
from pathlib import Path

import msgspec
from msgspec import Raw, Struct

from vglint.semantic.terms import Declaration

TABLE = Path(__file__).parent.parent / "data" / "stdlib.json"


class Entry(Struct, omit_defaults=True):
    """One package."""

    names: str = ""
    """All that it exports on any platform, with spaces between."""
    imports: dict[str, str] = {}
    declarations: dict[str, Declaration] = {}
    """As in `Declarations`."""


class Table(Struct):
    release: int
    packages: dict[str, Raw]


@cache
def table() -> Table:
    return msgspec.json.decode(TABLE.read_bytes(), type=Table)


@cache
def entry(path: str) -> Entry:
    return msgspec.json.decode(table().packages[path], type=Entry)


def package_name(path: str) -> str:
    return path.removesuffix("/v2").rpartition("/")[2]
