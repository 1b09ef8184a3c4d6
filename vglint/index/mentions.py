"""Where a word stands in the text of a project. It is far cheaper to ask than what a name means."""

import re
from functools import lru_cache

from vglint.index.index import SourceFile
from vglint.model.memo import once


@once
def text_of(file: SourceFile) -> str:
    return file.index.read(file.path) or ""


def mentions(file: SourceFile, word: str) -> bool:
    text = text_of(file)
    return word in text and as_word(word).search(text) is not None


@lru_cache(maxsize=512)
def as_word(word: str) -> re.Pattern[str]:
    # Beginning with the word itself lets the search skip ahead.
    return re.compile(rf"{re.escape(word)}(?!\w)(?<!\w.{{{len(word)}}})")
