"""The values of a JSON file with their places, which `json` does not give."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# An unclosed string or comment is a token too, so that nothing is scanned twice.
_TOKEN = (
    rb'//.*|/\*(?s:.*?)(?:\*/|\Z)|(?P<scalar>"(?:[^"\\\n]|\\.)*+"?|[\w.+-]+)(?P<colon>\s*:)?|[][{}]'
)
_DEEPEST = 20


class Scalar(NamedTuple):
    path: str
    """The keys that lead to it, joined by slashes. Arrays add nothing."""
    text: str
    """As written, with any quotes."""
    start: int
    end: int
    containers: tuple[int, ...]
    """Where each object and array around it starts, outermost first."""


def scalars(data: bytes) -> Iterator[Scalar]:
    """Comments are passed over, and a malformed file is read as far as it makes sense."""
    starts: list[int] = []
    keys: list[str] = []
    for token in re.finditer(_TOKEN, data):
        if token[0] in (b"{", b"["):
            starts.append(token.start())
            keys.append("")
        elif token[0] in (b"}", b"]"):
            del starts[-1:], keys[-1:]
        elif token["scalar"] and 0 < len(keys) <= _DEEPEST:
            text = token["scalar"].decode(errors="replace")
            if token["colon"]:
                keys[-1] = text.strip('"').replace("/", " ")[:100]
            else:
                yield Scalar("/".join(filter(None, keys)), text, *token.span(), tuple(starts))
