"""The whole briefing, as plain values. Each list is ranked, and cut to a limit."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from vglint.config.schema import Layer
from vglint.engine.registry import load_registry
from vglint.index.index import Index, SourceFile
from vglint.index.usage import Symbol, Usage
from vglint.model.roles import NOT_PRODUCTION, Role
from vglint.workspace.packages import Package, packages_of
from vglint.workspace.preflight import reuse
from vglint.workspace.preflight.coverage import Link, tests_of

T = TypeVar("T")

_SIZE_RULE = "file-too-long"


class Ranked(NamedTuple, Generic[T]):
    shown: list[T]
    total: int


class Size(NamedTuple):
    lines: int
    note_lines: int
    max_lines: int


class Subject(NamedTuple):
    file: SourceFile
    size: Size | None
    """None if no limit applies."""
    dependants: int


class Briefing(NamedTuple):
    files: Ranked[Subject]
    layers: list[Layer]
    reuse: list[tuple[Symbol, int]]
    """With the number of files that use each."""
    dependants: Ranked[tuple[SourceFile, list[str]]]
    """With the names that each uses."""
    tests: Ranked[tuple[SourceFile, Link]]
    packages: Ranked[Package]


def brief(index: Index, targets: Sequence[str], files: list[SourceFile], limit: int) -> Briefing:
    """`files` are those at or below the targets. Only a folder's are cut to the limit."""
    usage = Usage(index)
    named = [file for file in files if file.path in targets]
    below = [file for file in set(files).intersection(usage.files) if file not in named]
    chosen = {*named, *below}
    symbols = reuse.for_files(usage, named, limit) + reuse.for_folders(usage, below, limit)
    empty = [path for path in targets if path and not index.is_file(path)]
    paths = [*(file.path for file in chosen), *(f"{path}/" for path in empty)]
    layers = {layer.name for path in paths if (layer := index.settings.layer_of(path))}
    packages = packages_of(index, [file.path for file in chosen] or targets)
    packages = [package for package in packages if package.test or package.build]
    subjects = [_subject(usage, file) for file in named] + _notable(usage, below, limit)
    return Briefing(
        Ranked(subjects, len(chosen)),
        [layer for layer in index.settings.file.config.layers if layer.name in layers],
        [(one, len(usage.users.get(one, ()))) for one in dict.fromkeys(symbols)][:limit],
        _cut(_dependants(usage, chosen), limit),
        _cut([] if "" in targets else tests_of(usage, chosen), limit),
        _cut(sorted(packages, key=lambda package: package.folder.count("/")), limit),
    )


def _cut(items: list[T], limit: int) -> Ranked[T]:
    return Ranked(items[:limit], len(items))


def _subject(usage: Usage, file: SourceFile) -> Subject:
    users = (one for one in usage.dependants.get(file, ()) if Role.TEST not in one.roles)
    return Subject(file, _size(file), len(list(users)))


def _size(file: SourceFile) -> Size | None:
    rule = next(rule for rule in load_registry().rules if rule.name == _SIZE_RULE)
    is_on = rule.name in file.settings.enabled and not file.roles & rule.skip
    # The rule marks each file that it measures, and weighs the mark against the limits later.
    if not (rule.options and is_on and file.full_summary.diagnostics.get(rule.name)):
        return None
    limits: Any = file.options(rule.options)
    return Size(file.lines_outside_tests, limits.note_lines, limits.max_lines)


def _notable(usage: Usage, files: Collection[SourceFile], limit: int) -> list[Subject]:
    """The files that most depends on, then the fullest of those that are near a limit."""
    ordered = sorted(files, key=lambda file: file.path)
    subjects = [_subject(usage, file) for file in ordered if not file.roles & NOT_PRODUCTION]
    room = {
        one: one.size.max_lines - one.size.lines
        for one in subjects
        if one.size and one.size.lines > 0.9 * min(one.size.note_lines, one.size.max_lines)
    }
    fullest = sorted(room, key=room.__getitem__)[: limit // 2]
    central = sorted((one for one in subjects if one.dependants), key=lambda one: -one.dependants)
    return list(dict.fromkeys([*central[: limit - len(fullest)], *fullest]))


def _dependants(usage: Usage, files: set[SourceFile]) -> list[tuple[SourceFile, list[str]]]:
    names: dict[SourceFile, list[str]] = {}
    for file in files:
        for user, used in usage.dependants.get(file, {}).items():
            if user not in files and Role.TEST not in user.roles:
                names.setdefault(user, []).extend(used)
    demand = Counter(name for used in names.values() for name in used)
    ranked = sorted(
        names, key=lambda user: (bool(user.roles & NOT_PRODUCTION), -len(names[user]), user.path)
    )
    return [(user, sorted(set(names[user]), key=lambda n: (-demand[n], n))) for user in ranked]
