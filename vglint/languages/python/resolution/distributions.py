"""From the names that packages are installed by to those that they are imported by."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from vglint.languages.python.resolution.tables import data_table

_DECORATION = re.compile(r"^(?:python|py)|(?:python|py)?\d*$")
_SHORTEST_WORD = 3


@lru_cache(maxsize=4096)
def likely_modules(distribution: str) -> frozenset[str]:
    """In lower case."""
    return frozenset(data_table("modules").get(distribution) or [distribution.replace("-", "_")])


@lru_cache(maxsize=4096)
def possible_modules(distribution: str) -> frozenset[str]:
    """Squashed. Any run of a name's words may be a module: `apache-airflow`, `azure-identity`."""
    if is_well_known(distribution):
        return frozenset(map(squashed, likely_modules(distribution)))
    words = distribution.split("-")[:8]
    runs = {"-".join(words[a:b]) for b in range(len(words) + 1) for a in range(b)}
    runs.update(*(data_table("modules").get(run, ()) for run in list(runs)))
    names = set(map(squashed, runs))
    return frozenset(names | {_DECORATION.sub("", name) for name in names})


def squashed(name: str) -> str:
    return name.replace("_", "").replace("-", "").lower()


def resembles(module: str, distribution: str) -> bool:
    """Whether an unfamiliar distribution could well be imported under a name."""
    from difflib import SequenceMatcher

    if distribution.startswith("types-") or distribution.endswith("-stubs"):
        return False
    if is_well_known(distribution):
        return False
    if not re.search(r"-|^py|py$|\d", distribution):
        # Two words may be run together, as in `griffelib`. A letter or two more is a slip.
        rest = len(distribution) - len(module)
        return len(module) > rest >= _SHORTEST_WORD and distribution.startswith(module)
    if _abbreviates(squashed(module).replace("2", "to"), squashed(distribution)):
        return True
    if module.partition("_")[0] == distribution.rstrip("0123456789"):
        return True
    # That `flask-talisman` is declared says nothing for a module with `flask` in its name.
    words = (word for word in distribution.split("-") if not is_well_known(word))
    name, whole = squashed(module), "".join(words)
    match = SequenceMatcher(None, name, whole).find_longest_match()
    return match.size >= max(4, len(name) / 2) or match.size == len(name)


def _abbreviates(short: str, long: str) -> bool:
    letters = iter(long)
    return short[:4] == long[:4] and all(letter in letters for letter in short)


def with_companions(distributions: Iterable[str]) -> set[str]:
    """Adds those that are always installed with them."""
    found = set(distributions)
    pending = list(found)
    while pending:
        name = pending.pop()
        family = name.partition("-")[0] + "-*" if "-" in name else ""
        brought = {
            *data_table("companions").get(name, ()),
            *data_table("companions").get(family, ()),
        }
        pending += brought - found
        found |= brought
    return found


def is_well_known(distribution: str) -> bool:
    return distribution in data_table("modules")


@cache
def well_known_modules() -> dict[str, str]:
    """Each with the distribution that usually provides it."""
    names = reversed(data_table("modules"))
    return {module: name for name in names for module in likely_modules(name)}
