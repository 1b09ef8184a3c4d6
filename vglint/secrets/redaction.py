"""Text and JSON with their secrets masked. Every line stays where it was."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator
from itertools import accumulate, islice
from typing import Any

from vglint.secrets.assignments import Span, assigned_secrets
from vglint.secrets.credentials import is_credential, is_stand_in
from vglint.secrets.detector import find_secrets
from vglint.secrets.known import known_secrets, occurrences
from vglint.secrets.phrases import phrased_secrets
from vglint.secrets.private_keys import key_tails
from vglint.secrets.secret import Standing

MASK = "[REDACTED]"
# A mask can bare a secret that was glued to another. The limit keeps the time linear.
_MOST_PASSES = 4
_SHORTEST_TELLING_TEXT = 8
_COLOUR = re.compile(r"((?:\x1b|\\u001b)\[[0-9;]{0,30}[mK])")
_REAL_KEY = ("private key", Standing.HOME_MADE)
_HEADERS = ("authorization", "proxy-authorization", "cookie", "set-cookie")


def redact(text: str) -> str:
    return _masked(text, known_secrets()) if text else text


def redact_all(texts: Collection[str]) -> list[str]:
    return _masked_lines(texts, known_secrets())


def starred(text: str) -> str:
    """For an excerpt of code, whose columns must stay true."""
    for start, end in _spans(text, known_secrets()):
        text = text[:start] + "*" * (end - start) + text[end:]
    return text


def holds_sure_secret(text: str) -> bool:
    """One that is known by its value or by a provider's shape, and not just by its name."""
    plain = _COLOUR.sub("", text)
    return any(occurrences(plain, known_secrets())) or any(
        secret.standing is Standing.ISSUED or (secret.kind, secret.standing) == _REAL_KEY
        for secret in find_secrets(plain.encode(errors="replace"))
    )


def secrets_in(text: str) -> set[str]:
    """What `redact` would mask."""
    return {text[start:end] for start, end in _spans(text, known_secrets())}


def redact_json(value: object) -> object:
    """A copy in the same shape. A string is judged by its key too."""
    known = known_secrets()
    top = [value]
    pending: list[tuple[Any, Any, str]] = [(top, 0, "")]
    while pending:
        parent, key, name = pending.pop()
        item = parent[key]
        if isinstance(item, str):
            parent[key] = _masked_field(name, item, known)
        elif isinstance(item, dict):
            parent[key] = table = {_masked(str(k), known): child for k, child in item.items()}
            label = table.get("name", table.get("key"))
            names = {"value": label} if isinstance(label, str) else {}
            pending += ((table, k, names.get(k, k)) for k in table)
        elif isinstance(item, list | tuple) and all(isinstance(child, str) for child in item):
            is_header = name.lower() in _HEADERS
            lines = [_masked_field(name, line, known) for line in item] if is_header else item
            parent[key] = _masked_lines(lines, known)
        elif isinstance(item, list | tuple):
            parent[key] = items = list(item)
            pending += ((items, index, "") for index in range(len(items)))
    return top[0]


def _masked_field(name: str, text: str, known: Collection[str]) -> str:
    if name.lower() in _HEADERS:
        return _masked(f"{name}: {text}", known).removeprefix(f"{name}: ")
    return MASK if is_credential(name[-100:], text, name.isupper()) else _masked(text, known)


def _masked_lines(texts: Collection[str], known: Collection[str]) -> list[str]:
    """Together, since a diff or a notebook spreads a private key over a list."""
    lines = iter(_masked("\n".join(texts), known).split("\n"))
    return ["\n".join(islice(lines, text.count("\n") + 1)) for text in texts]


def _masked(text: str, known: Collection[str]) -> str:
    for _ in range(_MOST_PASSES if len(text) >= _SHORTEST_TELLING_TEXT else 0):
        parts, position = [], 0
        for start, end in _spans(text, known):
            parts += [text[position:start], re.sub(r"[^\r\n]+", MASK, text[start:end])]
            position = end
        if not parts:
            break
        text = "".join([*parts, text[position:]])
    return text


def _spans(text: str, known: Collection[str]) -> list[Span]:
    """Colour codes are read through. One that lies inside a secret is masked with it."""
    if "\x1b" not in text and "\\u001b" not in text:
        return _plain_spans(text, known)
    pieces = _COLOUR.split(text)
    ends = [*accumulate(map(len, pieces[::2]))]
    shifts = [0, *accumulate(map(len, pieces[1::2]))]
    return [
        (start + shifts[bisect_right(ends, start)], end + shifts[bisect_left(ends, end)])
        for start, end in _plain_spans("".join(pieces[::2]), known)
    ]


def _plain_spans(text: str, known: Collection[str]) -> list[Span]:
    """In order, and not touching."""
    # One byte for each character, so that offsets into any of the three are the same.
    data = text.encode("ascii", errors="replace")
    lowered = data.lower().decode()
    found = (
        *_shaped_secrets(data),
        *key_tails(data),
        *assigned_secrets(text, lowered),
        *phrased_secrets(text, lowered),
        *occurrences(text, known),
    )
    merged: list[Span] = []
    for start, end in sorted(found):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _shaped_secrets(data: bytes) -> Iterator[Span]:
    for start, end, kind, standing in find_secrets(data):
        is_sample = standing is Standing.DUMMY and kind.startswith("password")
        if not (is_sample and is_stand_in(data[start:end].decode())):
            yield start, end
