"""The names of packages: how each registry compares them, and which look like slips."""

import re
from collections.abc import Collection
from functools import cache
from itertools import takewhile
from operator import eq
from pathlib import Path

from tomli import loads

from vglint.languages.python.resolution.tables import data_table
from vglint.syntax.dialects import GO, PYTHON, RUST

# Shorter names lie one letter apart by chance.
_SHORTEST = 5


def normalised(language: str, name: str) -> str:
    if language in (PYTHON, RUST):
        return re.sub(r"[-_.]+", "-", name).lower()
    return name


def is_popular(language: str, name: str) -> bool:
    return _plain(language, name) in _popular(language)


def meant_instead(language: str, name: str, declared: Collection[str] = ()) -> str:
    """The popular or declared package that a name is one slip away from, if it is neither."""
    known = _popular(language).union(_plain(language, one) for one in declared)
    if (plain := _plain(language, name)) in known:
        return ""
    return min((one for one in known if _is_a_slip(plain, one)), default="")


def _plain(language: str, name: str) -> str:
    plain = normalised(language, name).lower()
    return re.sub(r"/v\d+$", "", plain) if language == GO else plain


@cache
def _popular(language: str) -> frozenset[str]:
    table = loads((Path(__file__).parent / "data" / "popular.toml").read_text(encoding="utf-8"))
    return frozenset(table[language].split()).union(
        data_table("modules") if language == PYTHON else ()
    )


def _is_a_slip(name: str, meant: str) -> bool:
    """One letter is added, lost, changed or swapped. Another digit makes another package."""
    if abs(len(name) - len(meant)) > 1 or len(meant) < _SHORTEST:
        return False
    start = sum(takewhile(bool, map(eq, name, meant)))
    # Only its owner can publish under a scope or a path, and names there run in families.
    if "/" in meant and "/" not in meant[start:]:
        return False
    ours, theirs = name[start:], meant[start:]
    end = sum(takewhile(bool, map(eq, reversed(ours), reversed(theirs))))
    ours, theirs = ours[: len(ours) - end], theirs[: len(theirs) - end]
    is_near = max(len(ours), len(theirs)) == 1 or (len(ours) == 2 and ours == theirs[::-1])
    return is_near and not (ours + theirs).isdigit()
