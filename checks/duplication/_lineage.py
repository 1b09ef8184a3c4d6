"""What a definition was before a change.

No hash of a copy survives both a new name and an edit, so a copy is known by its forerunner.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable
from enum import IntEnum
from typing import Any

from vglint.api import SourceFile, once
from vglint.api.changes import Change
from vglint.index.change import edit_of

from ._member import Member, member_of
from ._search import CROWD, Search


class Novelty(IntEnum):
    AS_BEFORE = 0
    """Though it may have moved, or have a new name."""
    EDITED = 1
    NEW = 2


def identity(member: Member[Any], search: Search[Any]) -> str:
    """The same on both sides of a change: the place and name that it had before."""
    first = _forerunner(member, search) or member
    return f"{first.file.path}:{first.definition.qualified_name}"


def novelty(member: Member[Any], search: Search[Any]) -> Novelty:
    if (old := _forerunner(member, search)) is None:
        return Novelty.NEW
    is_same = search.exact_form(old) == search.exact_form(member)
    return Novelty.AS_BEFORE if is_same else Novelty.EDITED


def _forerunner(member: Member[Any], search: Search[Any]) -> Member[Any] | None:
    if (edit := edit_of(member.file)) is None:
        return member
    return _forerunners(edit.change, search, member.file.language).get(member)


@once
def _forerunners(
    change: Change, search: Search[Any], language: str
) -> dict[Member[Any], Member[Any]]:
    """Pairs the definitions in the changed files one to one, the surest pairs first."""

    def members(file: SourceFile | None) -> list[Member[Any]]:
        return [member_of(file, entry) for entry in file.fact(search.entries)] if file else []

    def path(member: Member[Any]) -> str:
        is_old = member.file.index is change.before
        return (is_old and change.renames.get(member.file.path)) or member.file.path

    def pair(sign: Callable[[Member[Any]], Hashable], *, must_resemble: bool = False) -> None:
        waiting = defaultdict(list)
        for one in old if new else ():
            waiting[sign(one)].append(one)
        for one in list(new) if old else ():
            candidates = waiting[sign(one)]
            for candidate in candidates[:CROWD]:
                if not must_resemble or search.may_match(one.entry, candidate.entry):
                    pairs[one] = candidate
                    candidates.remove(candidate)
                    del old[candidate], new[one]
                    break

    edits = [edit for edit in change.files if edit.file.language == language and edit.file.is_own]
    old = dict.fromkeys(one for edit in edits for one in members(edit.before))
    new = dict.fromkeys(one for edit in edits for one in members(edit.after))
    pairs: dict[Member[Any], Member[Any]] = {}
    pair(lambda one: (path(one), one.definition.qualified_name))
    pair(lambda one: one.name, must_resemble=True)
    new = dict.fromkeys(filter(search.twins, new))  # The rest are not worth reading.
    pair(lambda one: (path(one), search.exact_form(one)))
    pair(search.exact_form)
    pair(lambda one: one.name)
    pair(path, must_resemble=True)
    return pairs
