"""The values of credential-like environment variables, wherever they turn up."""

import json
import os
import re
from collections.abc import Collection, Iterator
from urllib.parse import quote

from vglint.secrets.assignments import Span
from vglint.secrets.credentials import is_credential, is_stand_in, looks_chosen, naming_of

_SHORTEST = 8
# A password such as `postgres` or `development` would be masked all over the source.
_SHORTEST_WORD = 13


def environment_secrets() -> set[str]:
    """Each as it is, and as JSON and a URL would spell it."""
    values = (value.strip() for name, value in os.environ.items() if _is_secret(name, value))
    return {
        spelling
        for value in values
        for spelling in (value, json.dumps(value)[1:-1], quote(value, "", errors="replace"))
    }


def _is_secret(name: str, value: str) -> bool:
    if name == "PWD":  # The shell's working directory, whatever it looks like.
        return False
    if naming_of(name) is None or len(value := value.strip()) < _SHORTEST:
        return False
    if re.search(r"\s", value):
        return len(value) >= _SHORTEST_WORD and not is_stand_in(value)
    is_distinct = len(value) >= _SHORTEST_WORD or looks_chosen(value)
    return is_distinct and is_credential(name.upper(), value, is_setting=True)


def occurrences(text: str, values: Collection[str]) -> Iterator[Span]:
    for value in values:
        start = text.find(value)
        while start >= 0:
            yield start, start + len(value)
            start = text.find(value, start + len(value))
