"""Which member of a group to keep."""

from collections.abc import Sequence
from typing import Any

from vglint.api import GO, PYTHON, RUST, Index, Kind, SourceFile, once
from vglint.api.imports import Loading
from vglint.languages.python.roles import top_package

from ..go._package import go_files
from ._member import Member
from ._names import words
from ._variants import may_use

_SHARED_PLACES = frozenset(
    words("common constants consts core helper helpers lib model models shared types util utils")
)


def is_shared_place(file: SourceFile) -> bool:
    return not _SHARED_PLACES.isdisjoint(words("/".join(file.path.split("/")[-2:])))


@once
def preference(member: Member[Any]) -> tuple[bool, bool, bool, bool, int, str, int]:
    """Sorts first the member that others would most naturally import."""
    definition, file, path = member.definition, member.file, member.file.path
    return (
        definition.kind is Kind.METHOD,
        not definition.exported,
        not is_shared_place(file),
        file.language == PYTHON and top_package(file.index, file.folder) is None,
        path.count("/"),
        path,
        definition.span.row,
    )


def best_first(group: Sequence[Member[Any]]) -> list[Member[Any]]:
    """Above all, the one to keep must be within reach of the others."""

    def out_of_reach(kept: Member[Any]) -> int:
        return sum(
            not may_use(user, kept) or closes_a_cycle(user.file, kept.file) for user in group
        )

    return sorted(group, key=lambda member: (out_of_reach(member), preference(member)))


def closes_a_cycle(user: SourceFile, kept: SourceFile) -> bool:
    """Whether the module of the copy that is kept already loads the one that would use it."""
    if user.language == GO:
        return user.folder in _imported_packages(kept.index, kept.folder)
    return user.language != RUST and user is not kept and user.path in _loaded_by(kept)


@once
def _loaded_by(file: SourceFile) -> set[str]:
    pending, seen = [file], set[str]()
    for one in pending:
        targets = {i.target for i in one.imports if i.target and i.loading is Loading.EAGER} - seen
        seen |= targets
        pending += filter(None, map(file.index.file, sorted(targets)))
    return seen


@once
def _imported_packages(index: Index, folder: str) -> set[str | None]:
    return {one.target for file in go_files(index, folder) for one in file.imports}
