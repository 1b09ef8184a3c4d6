"""Whether the same words mean the same things in two places."""

from collections.abc import Collection
from typing import Any

from vglint.api import GO, Definition, Index, Kind, SourceFile, join, once
from vglint_checks.duplication._member import Member, text_of
from vglint_checks.duplication._tokens import plain_tokens

_LOGGERS = frozenset({"log", "logger", "_log", "_logger", "LOG", "LOGGER", "_LOGGER", "getLog"})


def mean_the_same(one: Member[Any], other: Member[Any], names: Collection[str]) -> bool:
    """False if each side has its own, different definition of one of these names."""
    here, there = _scope(one.file), _scope(other.file)
    if here is there:
        return True
    return all(
        _spelling(*here[name]) == _spelling(*there[name])
        for name in set(names) - _LOGGERS - {one.name, other.name}
        if name in here and name in there
    )


Scope = dict[str, tuple[SourceFile, Definition]]


def _scope(file: SourceFile) -> Scope:
    return _go_package(file.index, file.folder) if file.language == GO else _top_level(file)


@once
def _top_level(file: SourceFile) -> Scope:
    return {
        one.name: (file, one)
        for one in file.definitions
        if not one.parent and one.kind is not Kind.MODULE
    }


@once
def _go_package(index: Index, folder: str) -> Scope:
    scope: Scope = {}
    for name in sorted(index.children(folder)):
        file = index.file(join(folder, name))
        if file and file.language == GO and not name.endswith("_test.go"):
            scope |= _top_level(file)
    return scope


@once
def _spelling(file: SourceFile, definition: Definition) -> list[str]:
    return plain_tokens(text_of(file, definition), file.language)
