"""Secrets that the code around them presents as samples."""

import re

from vglint.api import TEXT, Source
from vglint.model.words import word_set, words_of
from vglint.secrets.secret import Secret, Standing
from vglint.syntax.literals import literal_at, uses_of

_SAMPLE_WORDS = word_set("dummy example examples fake mock sample samples test testing tests")
_BYTES_TO_PATTERN = 400
_LINES_TO_LABEL = 3


def is_sample(source: Source, secret: Secret) -> bool:
    if secret.standing is Standing.ISSUED:
        return _illustrates_a_pattern(source, secret)
    literal = literal_at(source, secret.start) if source.language != TEXT else None
    names = (use.name for use in uses_of(source, literal)) if literal else ()
    # The password of a test database that others can reach is still a password.
    return not secret.kind.startswith("password") and any(map(_says_sample, names))


def _illustrates_a_pattern(source: Source, secret: Secret) -> bool:
    """As in a redactor's table: a regular expression for the token, then an example that is
    labelled so, or is in the next cell."""
    lead = source.data[max(0, secret.start - _BYTES_TO_PATTERN) : secret.start]
    prefix = re.match(rb"(?:[a-z]+[-_])+|[A-Z]\w{3}", source.data[secret.start : secret.end])
    pattern = re.search(re.escape(prefix[0]) + rb"(?:\[|\\+[dw])", lead) if prefix else None
    label = b" ".join(lead[pattern.end() :].split(b"\n")[-_LINES_TO_LABEL:]) if pattern else b""
    is_in_its_row = pattern and b"\n" not in lead[pattern.end() :] and b"|" in label
    return bool(is_in_its_row) or _says_sample(label.decode(errors="replace"))


def _says_sample(text: str) -> bool:
    return not _SAMPLE_WORDS.isdisjoint(words_of(text))
