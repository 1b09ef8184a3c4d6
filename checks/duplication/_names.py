"""What names and paths say."""

import re
from functools import lru_cache

_WORD = re.compile(
    r"[vV]\d+(?:[._]\d+)*(?:(?:alpha|beta)\d*)?|[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+"
)


@lru_cache(maxsize=16384)
def words(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in _WORD.findall(name))


# These say what a helper takes or gives, and not what it does.
_FILLER = frozenset(
    words(
        "a an arr array as by create default do first fn func get helper in int items list make"
        " num number of or s slice str string text the to util val value with"
    )
)


def topic(name: str) -> str:
    """What `slugify`, `makeSlug` and `_to_slug` have in common."""
    stems = [word[:4] for word in _WORD.findall(name) if word.lower() not in _FILLER]
    return ("".join(stems) or name).lower()


def are_related(one: str, other: str) -> bool:
    """Whether two names share the stem of a word: `slugify` and `make_slug`."""
    return not {word[:4] for word in words(one)}.isdisjoint(word[:4] for word in words(other))


def are_siblings(one: str, other: str) -> bool:
    """Whether two names are one name told apart by a word: `move_up` and `move_down`."""
    first, second = set(words(one)), set(words(other))
    return first != second and len(first & second) >= max(1, min(len(first), len(second)) - 1)
