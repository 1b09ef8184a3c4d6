"""A quick test that spares most files a closer look."""

from stringzilla import find

from vglint.languages.source import Source


def mentions(source: Source, *words: bytes) -> bool:
    return any(find(source.data, word) >= 0 for word in words)
