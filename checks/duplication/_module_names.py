"""What a file's name says once the words that only tell it from its original are gone."""

import re
from collections import defaultdict
from typing import NamedTuple

from vglint.api import Index, SourceFile, once

from ._names import words

# These mean "the same again", and nothing else.
SECOND_TRY = frozenset(words("better enhanced improved refactored revised reworked rewritten"))
# These may as well name another thing: `NewUser`, `CopyButton`, `AdvancedSettings`.
_PERHAPS_SECOND_TRY = frozenset(
    words(
        "advanced backup clean complete copy extended final fix fixed modern new optimised"
        " optimized real rewrite robust simple simplified smart unified updated working"
    )
)
_PADDING = frozenset(words("common helper impl lib manager module service tool util utility"))
_ANY_FOLDER = _PADDING | frozenset(words("app component core hook internal pkg shared src"))
_NAMED_BY_FOLDER = ({"init"}, {"index"}, {"mod"})
_NUMBERED = re.compile(r"v(\d+)|([a-z]*)([2-9])")
# Here the number is part of the name.
_STANDARDS = frozenset(words("argon ec h http ip ipv log mat mp oauth pop s sha socks utf vec"))
_VERSION = "v#"
_NUMBER = "#"


class Title(NamedTuple):
    subject: frozenset[str]
    extras: frozenset[str]

    @property
    def is_second_try(self) -> bool:
        return not self.extras.isdisjoint({*SECOND_TRY, _VERSION})

    @property
    def is_numbered(self) -> bool:
        return not self.extras.isdisjoint({_VERSION, _NUMBER})

    @property
    def is_marked(self) -> bool:
        return bool(self.extras - _PADDING)


def title_of(name: str) -> Title:
    subject, extras = set(), set()
    for word in map(_singular, words(name)):
        numbered = _NUMBERED.fullmatch(word)
        if numbered and numbered[1] != "1" and numbered[2] not in _STANDARDS:
            extras.add(_VERSION if numbered[1] else _NUMBER)
            word = _singular(numbered[2] or "")
        if word in _PADDING or word in SECOND_TRY or word in _PERHAPS_SECOND_TRY:
            extras.add(word)
        elif word:
            subject.add(word)
    return Title(frozenset(subject), frozenset(extras))


def _singular(word: str) -> str:
    return f"{word[:-3]}y" if word.endswith("ies") else word.removesuffix("s") or word


@once
def file_title(file: SourceFile) -> Title:
    stem = file.name.rpartition(".")[0]
    title = title_of(stem)
    if title.subject not in _NAMED_BY_FOLDER:
        return title
    folder = title_of(file.folder.rpartition("/")[2])
    return Title(folder.subject, folder.extras | title.extras)


def namesakes(file: SourceFile) -> list[SourceFile]:
    """The other files on its subject, in its folder or one that differs by `lib` or the like.

    Any other folder says how the two differ, as in `postgres/store.go` and `mysql/store.go`.
    """
    alike = _by_subject(file.index, file.language).get(file_title(file).subject, ())
    return [other for other in alike if other is not file and _area(other) == _area(file)]


@once
def _by_subject(index: Index, language: str) -> dict[frozenset[str], list[SourceFile]]:
    files = defaultdict(list)
    for file in index.own_files:
        if file.language == language:
            files[file_title(file).subject].append(file)
    return files


@once
def _area(file: SourceFile) -> frozenset[str]:
    is_named_by_folder = title_of(file.name.rpartition(".")[0]).subject in _NAMED_BY_FOLDER
    folder = file.folder.rpartition("/")[0] if is_named_by_folder else file.folder
    return frozenset(map(_singular, words(folder))) - _ANY_FOLDER - file_title(file).subject
