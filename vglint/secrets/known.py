"""Values that are known to be secret, wherever they turn up. They are held in memory only."""

import json
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from urllib.parse import quote

from vglint.secrets.assignments import Span
from vglint.secrets.credentials import is_credential, is_stand_in, looks_chosen, naming_of

_SHORTEST = 8
# A password such as `postgres` or `development` would be masked all over the source.
_SHORTEST_WORD = 13
_MORE: ContextVar[Callable[[], Iterable[str]]] = ContextVar("more_secrets", default=tuple)


@contextmanager
def also_masking(values: Callable[[], Collection[str]]) -> Iterator[None]:
    """`values` is called once, and only if something is to be masked."""
    token = _MORE.set(cache(values))
    try:
        yield
    finally:
        _MORE.reset(token)


def known_secrets() -> set[str]:
    """Each as it is, and as JSON and a URL would spell it."""
    values = [value.strip() for name, value in os.environ.items() if is_secret_setting(name, value)]
    return {
        spelling
        for value in (*values, *_MORE.get()())
        for spelling in (value, json.dumps(value)[1:-1], quote(value, "", errors="replace"))
    }


def is_secret_setting(name: str, value: str) -> bool:
    if name == "PWD":  # The shell's working directory, whatever it looks like.
        return False
    if naming_of(name) is None or not is_distinct(value := value.strip()):
        return False
    if re.search(r"\s", value):
        return len(value) >= _SHORTEST_WORD and not is_stand_in(value)
    return is_credential(name.upper(), value, is_setting=True)


def is_distinct(value: str) -> bool:
    """Whether it could be masked everywhere without hiding ordinary words."""
    return len(value) >= _SHORTEST_WORD or (len(value) >= _SHORTEST and looks_chosen(value))


def occurrences(text: str, values: Collection[str]) -> Iterator[Span]:
    for value in values:
        start = text.find(value)
        while start >= 0:
            yield start, start + len(value)
            start = text.find(value, start + len(value))
