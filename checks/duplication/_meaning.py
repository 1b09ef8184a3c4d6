"""Whether the same words mean the same things in two places."""

import re
from collections import Counter
from collections.abc import Collection
from typing import Any

from vglint.api import GO, Definition, Index, Kind, SourceFile, once

from ..go._package import go_files
from ._member import Member, text_of
from ._tokens import plain_tokens

_LOGGERS = frozenset({"log", "logger", "_log", "_logger", "LOG", "LOGGER", "_LOGGER", "getLog"})


Scope = dict[str, tuple[SourceFile, Definition]]


def mean_the_same(one: Member[Any], other: Member[Any], names: Collection[str]) -> bool:
    """False if each side defines, or each imports, a different thing under one of these names."""
    free = {name for name in names if name.isidentifier()} - _LOGGERS - {one.name, other.name}
    here, there = _scope(one.file), _scope(other.file)
    if here is there:
        return True
    foreign = free - here.keys() - there.keys()
    # A helper that reads the same on both sides may itself use one that does not.
    helpers = (here[name] for name in free & here.keys() & there.keys())
    free |= (
        {token for helper in helpers for token in _spelling(*helper)} & here.keys() & there.keys()
    )
    free -= _LOGGERS | {one.name, other.name}
    return _agree(here, there, free) and _agree(_imported(one.file), _imported(other.file), foreign)


def _agree(here: Scope, there: Scope, names: set[str]) -> bool:
    return all(
        here[name] == there[name]
        or (_spelling(*here[name]) == _spelling(*there[name]) and not _is_state(*here[name]))
        for name in names
        if name in here and name in there
    )


def _is_state(file: SourceFile, definition: Definition) -> bool:
    """Two variables are two things, however alike."""
    line = file.lines[definition.span.row - 1]
    return bool(re.match(r"(?:export |pub\S* )?(?:let |static \w+: (?!&)|static mut )", line))


@once
def _imported(file: SourceFile) -> Scope:
    """The names that exactly one of the project's modules that the file imports defines."""
    modules = {file.index.file(one.target) for one in file.imports if one.target}
    found = [item for module in modules if module for item in _top_level(module).items()]
    counts = Counter(name for name, _ in found)
    return {name: place for name, place in found if counts[name] == 1}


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
    return {name: at for file in go_files(index, folder) for name, at in _top_level(file).items()}


@once
def _spelling(file: SourceFile, definition: Definition) -> list[str]:
    tokens = plain_tokens(text_of(file, definition), file.language)
    # Go's methods stand outside their type, but are as much a part of it.
    return [*tokens, *sorted(method_names(file, definition))] if file.language == GO else tokens


def method_names(file: SourceFile, type_: Definition) -> set[str]:
    return {one.name for one in file.definitions if one.parent == type_.qualified_name}
