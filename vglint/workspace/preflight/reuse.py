"""The symbols that new code in some files is likeliest to need, or to write a second time."""

import math
from collections.abc import Collection, Iterator, Sequence

from vglint.index.index import SourceFile
from vglint.index.search import stems_of
from vglint.index.usage import Symbol, Usage, distances, may_use
from vglint.model.memo import once
from vglint.model.outline import Kind
from vglint.model.paths import FOLDER_MODULES, folders_up
from vglint.model.roles import NOT_PRODUCTION, Role
from vglint.syntax.dialects import GO, RUST

_TEST_WORDS = stems_of("test tests spec")
# A helper is written again far more often than a type or a constant is.
_WEIGHTS = {Kind.FUNCTION: 1.0, Kind.MACRO: 1.0, Kind.CLASS: 0.6}
_OTHER_KINDS = 0.4
_NAMED_ALIKE_IF_EMPTY = 4
_STEP = 0.2
_MOST_FROM_A_FILE = 3


def topic_of(file: SourceFile) -> set[str]:
    """What a file's name says that it is about."""
    stem = file.name.partition(".")[0]
    name = file.folder.rpartition("/")[2] if stem in FOLDER_MODULES else stem
    return stems_of(name) - _TEST_WORDS


def for_files(usage: Usage, files: Sequence[SourceFile], limit: int) -> list[Symbol]:
    """What a file already defines or uses is left out, since the agent will read that."""
    scores: dict[Symbol, float] = {}
    for file in files:
        for symbol, score in _candidates(usage, file):
            scores[symbol] = max(score, scores.get(symbol, 0))
    return _best(scores, limit)


def for_folders(usage: Usage, files: Collection[SourceFile], limit: int) -> list[Symbol]:
    """What their production code uses most, or their tests if they have none."""
    inside = {file for file in files if not file.roles & NOT_PRODUCTION} or set(files)
    scores = {
        symbol: count * _weight(symbol)
        for symbol, users in usage.users.items()
        if (count := len(users & inside)) and symbol.file.is_own
    }
    return _best(scores, limit)


@once
def _stems_by_name(module: SourceFile) -> dict[str, set[str]]:
    return {one.name: stems_of(one.name) for one in module.definitions if not one.parent}


def _candidates(usage: Usage, file: SourceFile) -> Iterator[tuple[Symbol, float]]:
    topic, is_test = topic_of(file), Role.TEST in file.roles
    alike = _NAMED_ALIKE_IF_EMPTY if not file.definitions else 1
    closed = _would_close_a_cycle(usage, file)
    for module in usage.files:
        is_for_it = not module.roles & NOT_PRODUCTION or (is_test and Role.TEST in module.roles)
        if module is file or module.language != file.language or not is_for_it:
            continue
        if module in closed or not _layers_allow(file, module):
            continue
        for definition in module.definitions:
            symbol = Symbol(module, definition)
            users = usage.users.get(symbol, ())
            if definition.parent or file in users or not _is_within_reach(file, symbol):
                continue
            kin = (user for user in users if (Role.TEST in user.roles) == is_test)
            score = math.log1p(sum(_vote(user, file, module) for user in kin))
            name = _stems_by_name(module)[definition.name]
            if topic and topic <= name and not _is_a_test(symbol):
                score += alike * len(topic) / len(name) * _nearness(file, module) ** 0.25
            if score:
                yield symbol, score * _weight(symbol)


def _is_within_reach(file: SourceFile, symbol: Symbol) -> bool:
    definition = symbol.definition
    is_open = definition.exported or (file.language == GO and may_use(file, symbol))
    return is_open and definition.kind is not Kind.MODULE


def _is_a_test(symbol: Symbol) -> bool:
    return Role.TEST in symbol.file.roles_at(symbol.definition.span.row)


def _would_close_a_cycle(usage: Usage, file: SourceFile) -> set[SourceFile]:
    if file.language == RUST:
        return set()
    above = distances([file], lambda one: usage.dependants.get(one, ()))
    below = distances([file], lambda one: usage.dependencies.get(one, ()))
    direct = usage.dependants.get(file, {}).keys() - usage.dependencies.get(file, set())
    return (above.keys() - below.keys()) | direct


def _layers_allow(file: SourceFile, module: SourceFile) -> bool:
    ours, theirs = (file.index.settings.layer_of(one.path) for one in (file, module))
    return not ours or not theirs or theirs.name in (ours.name, *ours.may_import)


def _vote(user: SourceFile, file: SourceFile, module: SourceFile) -> float:
    """A user says little for a symbol if it is nearer to the symbol than to the file."""
    is_theirs = _shared_depth(module, user) > _shared_depth(file, user)
    return _nearness(file, user) * (_STEP if is_theirs else 1)


def _nearness(file: SourceFile, other: SourceFile) -> float:
    """1 in the same folder, and less for each step up from it."""
    return _STEP ** (file.path.count("/") - _shared_depth(file, other))


def _shared_depth(file: SourceFile, other: SourceFile) -> int:
    return len(set(folders_up(file.folder)).intersection(folders_up(other.folder))) - 1


def _weight(symbol: Symbol) -> float:
    return _WEIGHTS.get(symbol.definition.kind, _OTHER_KINDS)


def _best(scores: dict[Symbol, float], limit: int) -> list[Symbol]:
    """No one file may fill the list."""
    best: list[Symbol] = []
    ranked = sorted(scores, key=lambda one: (-scores[one], one.file.path, one.definition.span))
    for symbol in ranked:
        if len(best) == limit:
            break
        if sum(one.file is symbol.file for one in best) < _MOST_FROM_A_FILE:
            best.append(symbol)
    return best
