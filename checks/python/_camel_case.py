"""Finding camelCase words quickly, and rewriting them."""

import re
from collections.abc import Iterator
from string import ascii_lowercase, ascii_uppercase, digits

from vglint.api import Source

_SHAPE_OF = {
    **dict.fromkeys((ascii_lowercase + digits).encode(), ord("a")),
    **dict.fromkeys(ascii_uppercase.encode(), ord("A")),
    **dict.fromkeys((ord("_"), *range(128, 256)), ord("_")),
}
_SHAPES = bytes(_SHAPE_OF.get(byte, ord(" ")) for byte in range(256))
# Read backwards, a word's first hump is a literal, which a regex finds many times faster.
_FIRST_HUMP_BACKWARDS = re.compile(rb"Aaa++_{0,2}(?![aA_])")
_CAMEL = re.compile(rb"_{0,2}[a-z]{2}[a-z0-9]*+(?:[A-Z][a-z0-9]*+)++(?![\w\x80-\xff])")
# Units and products that are spelt this way: `macOS`, `logL`, `mmHg`.
_NOT_A_HUMP = re.compile(r"_*(?:[a-z0-9]+(?:[A-Z]\d*|OS)|mmHg|inHg|(?:deg|mol)[A-Z]\w?)")


def camel_words(source: Source) -> Iterator[tuple[int, str]]:
    """Each one's offset and text, in order, wherever it stands: in comments and strings too."""
    data = source.data
    humps = _FIRST_HUMP_BACKWARDS.finditer(data.translate(_SHAPES)[::-1])
    for start in reversed([len(data) - hump.end() for hump in humps]):
        if (word := _CAMEL.match(data, start)) and not _NOT_A_HUMP.fullmatch(word[0].decode()):
            yield start, word[0].decode()


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", "_", name).lower()
