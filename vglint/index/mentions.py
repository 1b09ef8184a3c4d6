"""Where a word stands in the text of a project. It is far cheaper to ask than what a name means."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from zlib import crc32

from vglint.index.index import Index, SourceFile
from vglint.index.tables import Table
from vglint.model.memo import once
from vglint.syntax.facts import fact
from vglint.syntax.source import Source

# Bytes other than these separate words. A word with other letters is then several, on both sides.
_IN_WORDS = re.sub(rb"\W", b" ", bytes(range(256)))
_FILTER_BITS = 2**13


@once
def text_of(file: SourceFile) -> str:
    return file.index.read(file.path) or ""


def mentions(file: SourceFile, word: str) -> bool:
    text = text_of(file)
    return word in text and as_word(word).search(text) is not None


def mentioning(index: Index, language: str, words: Collection[str]) -> list[SourceFile]:
    """The project's own files of a language that hold any of the words. Few others are read."""
    filters = word_filters.rows(index, language).get(None, ()) if words else ()
    suspects: dict[str, list[str]] = {}
    for word in words:
        mask = int.from_bytes(_filter_of(word.encode(errors="replace")))
        for path in [path for path, bits in filters if bits & mask == mask]:
            suspects.setdefault(path, []).append(word)
    files = (index.files[path] for path in sorted(suspects))
    return [file for file in files if any(mentions(file, word) for word in suspects[file.path])]


@lru_cache(maxsize=512)
def as_word(word: str) -> re.Pattern[str]:
    # Beginning with the word itself lets the search skip ahead.
    return re.compile(rf"{re.escape(word)}(?!\w)(?<!\w.{{{len(word)}}})")


@fact()
def word_filter(source: Source) -> bytes:
    """A Bloom filter of the file's words. No word can be read back from it."""
    return _filter_of(source.data + b" " + (source.rest.data if source.rest else b""))


@Table
def word_filters(file: SourceFile) -> Iterator[tuple[None, int]]:
    yield None, int.from_bytes(file.fact(word_filter))


def _filter_of(text: bytes) -> bytes:
    bits = bytearray(_FILTER_BITS // 8)
    for place in _places(set(text.translate(_IN_WORDS).split())):
        bits[place >> 3] |= 1 << (place & 7)
    return bytes(bits)


def _places(words: Iterable[bytes]) -> list[int]:
    hashes = [*map(crc32, words)]
    return [one % _FILTER_BITS for one in hashes] + [(one >> 16) % _FILTER_BITS for one in hashes]
