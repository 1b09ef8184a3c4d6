"""Parts of a project that repeat each other by design."""

from collections.abc import Iterator

from vglint.api import TYPESCRIPT, Index, SourceFile, once
from vglint.index.tables import Table
from vglint.languages.homes import depends_on, home_of
from vglint.model.paths import folders_up

from ._names import words
from ._shapes import Shape, may_match, shapes

_WIRE = frozenset(words("contract contracts dto dtos ffi proto protocol responses rpc wire"))
# One or two shared types are an oversight. This many are a second API, or both ends of a protocol.
_LEAST_BETWEEN_FOLDERS = 6
_LEAST_BETWEEN_PROGRAMS = 3


def is_across_the_wire(one: SourceFile, other: SourceFile) -> bool:
    """What is sent must stay as it is when the code behind it changes."""
    if _is_walled_in(one, other) or _is_walled_in(other, one):
        return True
    first, second = set(words(one.path)), set(words(other.path))
    return one.folder != other.folder and not _WIRE.isdisjoint(first ^ second)


def _is_walled_in(file: SourceFile, outsider: SourceFile) -> bool:
    """A part of a package, such as its web page, whose `rootDir` lets it import nothing outside."""
    if file.language != TYPESCRIPT or home_of(file) != home_of(outsider):
        return False
    config = next(file.index.above(file.folder, "tsconfig.json"), "")
    is_outside = not outsider.path.startswith(config.removesuffix("tsconfig.json"))
    return is_outside and '"rootDir": "."' in (file.index.read(config) or "").replace("./", ".")


def are_independent(one: SourceFile, other: SourceFile) -> bool:
    """Whether they are in two packages, of which neither uses the other."""
    return home_of(one) != home_of(other) and not (depends_on(one, other) or depends_on(other, one))


def are_parallel(one: SourceFile, other: SourceFile) -> bool:
    if one.folder == other.folder:
        return _are_dialects(one, other)
    if are_independent(one, other):
        places = sorted(home_of(file).folder for file in (one, other))
        return _shared_types(one.index, one.language, True, *places) >= _LEAST_BETWEEN_PROGRAMS
    places = sorted((one.folder, other.folder))
    return _shared_types(one.index, one.language, False, *places) >= _LEAST_BETWEEN_FOLDERS


@once
def _are_dialects(one: SourceFile, other: SourceFile) -> bool:
    """Each gives its own meaning to many of the same names, and so a few agree by chance."""
    first, second = ({s.keys[0]: s.fields for s in file.fact(shapes)} for file in (one, other))
    differing = sum(first[name] != second[name] for name in first.keys() & second.keys())
    return differing >= _LEAST_BETWEEN_PROGRAMS


@once
def _shared_types(index: Index, language: str, by_package: bool, one: str, other: str) -> int:
    first, second = (_types_in(index, language, by_package, place) for place in (one, other))
    return sum(may_match(first[name], second[name]) for name in first.keys() & second.keys())


@once
def _types_in(index: Index, language: str, by_package: bool, place: str) -> dict[int, Shape]:
    return {
        shape.keys[0]: shape
        for file, _ in _with_types.find(index, language, place)
        if (home_of(file).folder if by_package else file.folder) == place
        for shape in file.fact(shapes)
    }


@Table
def _with_types(file: SourceFile) -> Iterator[tuple[str, None]]:
    """By each folder above it."""
    if not file.looks_like_a_test and file.fact(shapes):
        yield from ((folder, None) for folder in folders_up(file.folder))
