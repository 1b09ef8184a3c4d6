"""Words in names and in files, for rules that judge by wording."""

import re
from collections.abc import Iterator
from functools import lru_cache

from vglint.api import Source, once


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


@lru_cache(maxsize=4096)
def words_of(name: str) -> tuple[str, ...]:
    """The words of a name in any case style, in lower case."""
    return tuple(word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name))


@once
def lowered(source: Source) -> bytes:
    return source.data.lower()


def cue_offsets(source: Source, *cues: bytes) -> Iterator[int]:
    """Where lower-case cues occur, in any case. Several plain searches beat one regex by far."""
    data = lowered(source)
    for cue in cues:
        offset = data.find(cue)
        while offset >= 0:
            yield offset
            offset = data.find(cue, offset + len(cue))
