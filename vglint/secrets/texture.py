"""Telling machine-made text from what a person typed."""

import re

_DUMMY = (
    r"(?i:example|placeholder|redacted|dummy|sample|changeme|notareal|deadbeef|abcdef|bcdefgh|qwerty)"
    r"|xxxx|XXXX|[Ff]ake|FAKE|[Yy]our|YOUR|[Tt]est|TEST|[Mm]ock|123456|(?i:abc123|a1b2c3)|(.)\1{5}"
)
_CHANGE_OF_CLASS = r"[a-z](?=[A-Z0-9])|[A-Z](?=[0-9])|[0-9](?=[A-Za-z])"


def looks_typed(text: str) -> bool:
    """Whether it has the words, runs or sequences with which people fill out a sample."""
    return re.search(_DUMMY, text) is not None


def looks_random(text: str) -> bool:
    """Whether it changes between digits, capitals and small letters more often than names do."""
    if len(text) < 16 or len(set(text)) < 8:
        return False
    changes = len(re.findall(_CHANGE_OF_CLASS, text))
    if re.search(r"\d", text):
        return changes >= max(4, len(text) / 6)
    return changes >= len(text) / 6 and sum(map(str.isupper, text)) >= len(text) / 3


def mixes_classes(text: str) -> bool:
    """Whether it has letters and also digits or symbols, as password rules ask."""
    return bool(re.search(r"[A-Za-z]", text) and re.search(r"\d|[!@#$%^&*].|[a-z]{4}[!#]", text))
