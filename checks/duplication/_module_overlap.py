"""The definitions that two files have in common by more than convention."""

import re
from collections import defaultdict
from zlib import crc32

from vglint.api import NOT_PRODUCTION, Definition, Index, Kind, SourceFile, once

from ._member import text_of
from ._module_names import file_title, title_of
from ._shapes import shapes
from ._variants import is_frozen

Subject = frozenset[str]

_HEAD = re.compile(r"\([^()]*\):|(?:<[^{]*>)?\s+(?:extends|implements)\s[^{]*")
_BASE = re.compile(r"\b(?!Generic\b)[A-Z]\w+")
_COUNTED = frozenset({Kind.FUNCTION, Kind.METHOD, Kind.CLASS, Kind.INTERFACE, Kind.ENUM})
# The language, or its standard library, asks for these.
_STOCK = frozenset(
    {"constructor", "default", "drop", "fmt", "from", "init", "main", "Error", "Props", "String"}
)


@once
def offerings(file: SourceFile) -> dict[Subject, Definition]:
    """Its functions, methods and types, by what their names say: `parse_v2` is `parse`."""
    found: dict[Subject, Definition] = {}
    for one in file.definitions:
        is_own_choice = one.name not in _STOCK and not one.name.endswith("__")
        if one.kind in _COUNTED and is_own_choice:
            subject = title_of(one.name).subject
            if subject and not file.roles_at(one.first_row) & NOT_PRODUCTION:
                found.setdefault(subject, one)
    return found


def redone(new: SourceFile, old: SourceFile) -> set[Subject]:
    ours, theirs = offerings(new), offerings(old)
    return {
        subject
        for subject in ours.keys() & theirs.keys()
        if not _is_convention(old, theirs[subject].name)
        and not _are_of_unrelated_types(ours[subject], theirs[subject])
    }


def _is_convention(file: SourceFile, name: str) -> bool:
    """Whether the files beside it have one too, as each route has its `handler`."""
    definers = _definers(file.index, file.language, file.folder)[name]
    return sum(file_title(other).subject != file_title(file).subject for other in definers) > 1


@once
def _definers(index: Index, language: str, folder: str) -> dict[str, set[SourceFile]]:
    files = defaultdict(set)
    for file in index.own_files:
        if file.folder == folder and file.language == language and not is_frozen(file):
            for one in offerings(file).values():
                files[one.name].add(file)
    return files


def _are_of_unrelated_types(one: Definition, other: Definition) -> bool:
    are_methods = bool(one.parent and other.parent)
    return are_methods and title_of(one.parent).subject != title_of(other.parent).subject


def implement_one_interface(one: SourceFile, other: SourceFile) -> bool:
    """Whether a common base class, or an interface or trait, explains their common methods."""
    if not (common := _methods(one) & _methods(other)):
        return False
    # A `_v2` inherits what its original did, so there a common base class explains nothing.
    are_siblings = not file_title(one).is_second_try and not _bases(one).isdisjoint(_bases(other))
    return are_siblings or any(
        2 * len(asked & common) >= max(len(common), len(asked))
        for asked in _interfaces(one.index, one.language)
    )


def _methods(file: SourceFile) -> set[int]:
    """Hashed as a shape's members are."""
    interfaces = {one.name for one in file.definitions if one.kind is Kind.INTERFACE}
    return {
        crc32(one.name.encode())
        for one in offerings(file).values()
        if one.kind is Kind.METHOD and one.parent not in interfaces
    }


def _bases(file: SourceFile) -> set[str]:
    """What its classes with methods extend. A mere record or exception says nothing."""
    owners = {one.parent for one in offerings(file).values()}
    classes = (one for one in file.definitions if one.kind is Kind.CLASS and one.name in owners)
    heads = (_HEAD.match(text_of(file, one)) for one in classes)
    return {name for head in heads if head for name in _BASE.findall(head[0])}


@once
def _interfaces(index: Index, language: str) -> list[set[int]]:
    return [
        set(shape.fields)
        for file in index.own_files
        if file.language == language and not file.is_plainly_a_test
        for shape in file.fact(shapes)
        if file.definitions[shape.position].kind is Kind.INTERFACE
    ]
