"""Changing what the parser sees while every byte offset and newline stays where it is."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping

Edit = tuple[int, bytes]
Rewrites = Mapping[Callable[[bytes], bytes], tuple[bytes, ...]]
"""Each way to rewrite, with the patterns whose first group it applies to."""

_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


def blanked(text: bytes) -> bytes:
    return text.translate(_BLANKS)


def as_name(text: bytes) -> bytes:
    return b"_" + text[1:]


def rewritten(code: bytes, rewrites: Rewrites) -> Iterator[Edit]:
    for normalize, patterns in rewrites.items():
        for pattern in patterns:
            for match in re.finditer(pattern, code):
                yield match.start(1), normalize(match[1])


def edited(data: bytes, edits: Iterable[Edit]) -> bytes:
    result = bytearray(data)
    for at, text in edits:
        result[at : at + len(text)] = text
    return bytes(result)
