"""A file's imports, resolved."""

from __future__ import annotations

from collections.abc import Iterator

from vglint.index.index import SourceFile
from vglint.languages.platforms import is_supplied
from vglint.languages.typescript.packages import packages_above
from vglint.languages.typescript.resolution.imported_names import optional_requests
from vglint.languages.typescript.resolution.mocks import mocks
from vglint.languages.typescript.resolution.outcome import Outcome
from vglint.languages.typescript.resolution.platforms import NODE_MODULES
from vglint.languages.typescript.resolution.requests import Request, requests
from vglint.languages.typescript.resolution.resolver import resolve
from vglint.model.resolution import Absence, Gap, Import, Loading, Reason


def imports(file: SourceFile) -> Iterator[Import]:
    for request in file.fact(requests):
        outcome = resolve(file.index, file.folder, request.specifier)
        is_excused = outcome.absence and _is_excused(file, request, outcome.absence)
        absence = None if is_excused else outcome.absence
        yield Import(request.specifier, request.span, request.loading, _target(outcome), absence)
    for mock in file.fact(mocks):
        if not mock.is_spy:
            target = _target(resolve(file.index, file.folder, mock.specifier))
            yield Import(mock.specifier, mock.span, Loading.LAZY, target)


def gaps(file: SourceFile) -> Iterator[Gap]:
    if packages_above(file.index, file.folder):
        return
    names = (one.specifier for one in file.imports if one.target is None)
    bare = (name for name in names if name[:1] not in "./" and ":" not in name)
    if any(
        name not in NODE_MODULES
        and not is_supplied(file.index, file.folder, file.language, (), name)
        for name in bare
    ):
        yield Gap.of_manifest("package.json")


def _target(outcome: Outcome) -> str | None:
    return outcome.paths[0] if outcome.paths and not outcome.is_installed else None


def _is_excused(file: SourceFile, request: Request, absence: Absence) -> bool:
    if absence.reason is Reason.TRANSITIVE and request.loading is Loading.ERASED:
        return True  # The types of a dependency's own dependencies are part of its API.
    is_made_up = any(m.is_virtual and m.specifier == request.specifier for m in file.fact(mocks))
    return is_made_up or (request.may_be_optional and request.span in file.fact(optional_requests))
