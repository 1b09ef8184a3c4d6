"""What a language's checker reports after a change, and did not before."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from vglint.engine.affected import affected_files
from vglint.engine.checkers import toolchains, ty
from vglint.engine.checkers.checker import CheckerError, Report, Run
from vglint.index.change import Change
from vglint.index.index import Index, SourceFile
from vglint.model.memo import once
from vglint.model.roles import NOT_OURS
from vglint.snapshot.mirror import mirrored
from vglint.syntax.dialects import (
    EMBEDDING,
    GO,
    PYTHON,
    RUST,
    TYPESCRIPT,
    dialect_of,
    manifest_language,
)

_TY_SECONDS = 5
_MOST_FILES = 200


class Checker(NamedTuple):
    name: str
    check: Callable[[Run], Iterable[Report]]


CHECKERS = {
    PYTHON: Checker("ty", ty.check),
    TYPESCRIPT: Checker("tsc", toolchains.tsc),
    GO: Checker("go vet", toolchains.vet),
    RUST: Checker("cargo check", toolchains.cargo),
}


class Outcome(NamedTuple):
    reports: Sequence[Report] = ()
    failure: str = ""


def is_checked(file: SourceFile) -> bool:
    is_wanted = "checker-error" in file.settings.enabled and not file.roles & NOT_OURS
    return is_wanted and file.is_own and not file.unread and file.dialect not in EMBEDDING


@once
def introduced(change: Change, language: str) -> Outcome:
    """The earlier side is checked only if the later one has reports."""
    allowed = change.request and (
        _TY_SECONDS if language == PYTHON else change.request.toolchain_seconds
    )
    if not allowed:
        return Outcome()
    edited = [edit.after for edit in change.files if edit.after]
    files = [
        one
        for one in (*edited, *affected_files(change))
        if one.language == language and is_checked(one)
    ]
    deadline, origins = (
        time.monotonic() + allowed,
        {new: old for old, new in change.renames.items()},
    )
    try:
        new, failure = _reports(
            change.after, language, [one.path for one in files[:_MOST_FILES]], deadline
        )
        suspects = {origins.get(one.path, one.path) for one in new} | {
            edit.before.path
            for edit in change.files
            if new and edit.before and edit.before.language == language
        }
        old, old_failure = _reports(
            change.before, language, sorted(suspects & {*change.before.paths}), deadline
        )
    except CheckerError as error:
        return Outcome(failure=str(error))
    except OSError as error:
        return Outcome(failure=f"could not be run ({error.strerror or type(error).__name__})")
    # Where the earlier side could not be checked, any report may be old.
    is_unknown = old_failure and old_failure != failure
    return Outcome([] if is_unknown else _without_old(change, new, old), old_failure or failure)


def _reports(index: Index, language: str, paths: list[str], deadline: float) -> Outcome:
    def matters(path: str) -> bool:
        dialect = dialect_of(path)
        is_source = dialect is not None and dialect.language == language
        return is_source or manifest_language(path) == language or path.endswith((".sum", ".lock"))

    if not paths:
        return Outcome()
    # Cargo goes by the times of files, so each must look new.
    copied = [*filter(matters, index.paths)] if language == RUST else paths
    with mirrored(index.snapshot, copied, matters) as root:
        run = Run(index, root, paths, deadline, [])
        found = sorted({one for one in CHECKERS[language].check(run) if one.path in paths})
    return Outcome(found, "".join(run.failures[:1]))


def _without_old(change: Change, new: Sequence[Report], old: Sequence[Report]) -> list[Report]:
    """An old report is known by its line's text, or failing that by its message, in any file."""
    fresh = list(new)
    for key in (_line, _message):
        standing = Counter(key(change.before, one) for one in old)
        taken: Counter[str] = Counter()
        pending, fresh = fresh, []
        for one in pending:
            if taken[known := key(change.after, one)] < standing[known]:
                taken[known] += 1
            else:
                fresh.append(one)
        old = [one for one in old if not _take(taken, key(change.before, one))]
    return fresh


def _take(taken: Counter[str], key: str) -> bool:
    taken[key] -= 1
    return taken[key] >= 0


def _line(index: Index, report: Report) -> str:
    return "".join("".join(index.files[report.path].lines[report.row - 1 : report.row]).split())


def _message(_: Index, report: Report) -> str:
    return report.message
