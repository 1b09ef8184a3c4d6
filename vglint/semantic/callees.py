"""What is known about functions that vglint cannot read: one table, for every rule."""

import re
from enum import StrEnum
from fnmatch import translate
from functools import cache, lru_cache
from pathlib import Path

from tomli import loads

_TABLE = Path(__file__).parent / "data" / "callees.toml"


class Trait(StrEnum):
    LOGS = "logs"
    WAITS = "waits"
    RELEASES = "releases"
    BEST_EFFORT = "best-effort"
    CANNOT_FAIL = "cannot-fail"
    STORES = "stores"
    RANDOM = "random"
    REPLIES = "replies"
    FAILS = "fails"
    WRAPS = "wraps"
    IMPLICIT = "implicit"


@lru_cache(maxsize=4096)
def has_trait(callee: str, *traits: Trait) -> bool:
    return any(_pattern(trait).match(callee.replace("::", ".")) for trait in traits)


@cache
def _pattern(trait: Trait) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, _table()[trait].split())))


@cache
def _table() -> dict[str, str]:
    return loads(_TABLE.read_text(encoding="utf-8"))
