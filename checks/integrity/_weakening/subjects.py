"""Whether what a test was about is still there. Asked only once something seems lost."""

import re
from collections.abc import Collection, Iterator
from enum import IntEnum

from vglint.api import CODE, Kind, Role, SourceFile, Span, once
from vglint.api.changes import Change, FileChange
from vglint.syntax.outline import regions

from .._tests.helpers import homes_of
from .matching import Member, matching_of
from .strength import is_exact
from .tokens import Hashes, hash_of, hashes_of, tokens_of

_FIELD = re.compile(
    r"^[ \t]*(?:pub(?:\(\w+\))? |readonly |private |public |self\.|this\.)*(\w+)"
    r"(?:\??:(?!=)| = |[ \t]+[\w*\[][\w.*\[\]]*(?: +`.*| *//.*)?$|,$|\(.*\),$)",
)
_STRING = re.compile(r"[\"'`]([^\"'`]*)[\"'`]")
_TELLING = 8
_DEPRECATION = re.compile(r"[dD]eprecat")
_NOTICE_ROWS = 4
_WORD = re.compile(r"[\w-]{3,}")


def has_left(test: Member, hashes: Collection[int]) -> bool:
    """Whether any of these is a name or a string that is no longer in the product.

    It went in this change, or in an earlier one that left the test importing it.
    """
    if not _departed(test.edit.change).isdisjoint(map(abs, hashes)):
        return True
    return not test.file.index.is_partial and not _missing(test.file).isdisjoint(hashes)


def quoted_words(test: Member, span: Span) -> Hashes:
    """A string in a test may hold one from the product, as a command line holds a flag."""
    strings = _STRING.findall(test.file.excerpt(span))
    return hashes_of(word for word in _WORD.findall(" ".join(strings)) if len(word) >= _TELLING)


@once
def _missing(file: SourceFile) -> set[int]:
    return set(hashes_of(one.name for one in file.missing_names if one.name))


@once
def _departed(change: Change) -> set[int]:
    left: set[int] = set()
    arrived: set[int] = set()
    deprecated: set[int] = set()
    for edit in change.files:
        if not edit.file.roles & Role.TEST:
            old, new = _offered(edit.before), _offered(edit.after)
            left |= old - new
            arrived |= new - old
            deprecated |= set(hashes_of(_deprecated(edit)))
    return (left - arrived) | deprecated


def _deprecated(edit: FileChange) -> Iterator[str]:
    """The names that are newly on their way out."""
    file = edit.after
    for row, line in enumerate(file.lines if file else (), start=1):
        if file and _DEPRECATION.search(line) and row in edit.added_rows:
            # The notice is in the definition, or in a comment or decorator above it.
            rows = range(row, row + _NOTICE_ROWS)
            below = (one for one in file.definitions if one.span.row in rows)
            if definition := next(below, None) or file.definition_at(row):
                yield definition.name


def _offered(file: SourceFile | None) -> set[int]:
    """Its definitions, fields and strings."""
    if file is None:
        return set()
    if file.language not in CODE:
        return set(map(abs, hashes_of(_WORD.findall("\n".join(file.lines)))))
    lines = list(file.lines)
    for region in file.fact(regions):
        if Role.TEST in region.role:
            rows = slice(region.first_row - 1, region.last_row)
            lines[rows] = [""] * len(lines[rows])
    text = "\n".join(lines)
    names = [one.name for one in file.definitions if Role.TEST not in file.roles_at(one.span.row)]
    strings = [token for token in tokens_of(text, file.language) if not token.isascii()]
    return set(map(abs, hashes_of(filter(None, [*names, *_fields(file, lines), *strings]))))


def _fields(file: SourceFile, lines: list[str]) -> Iterator[str]:
    """Keys, parameters and variants count too, but local variables do not."""
    local_rows = {
        row
        for one in file.definitions
        if one.kind in (Kind.FUNCTION, Kind.METHOD)
        for row in range(one.first_row, one.last_row + 1)
    }
    for row, line in enumerate(lines, start=1):
        if field := _FIELD.match(line):
            is_variable = field[0].endswith(" = ") and "." not in field[0]
            if not (is_variable and row in local_rows):
                yield field[1]


def is_subject_alive(test: Member) -> bool:
    """Whether the product still has what a deleted test used, and no new test took it over."""
    if has_left(test, test.hashes):
        return False
    if test.file.index.is_partial:
        return True
    return bool(living := _living_callees(test)) and not _is_superseded(test, living)


def subject_of(test: Member) -> str:
    """The function that a test is named after or asserts about, if there is one."""
    living = _living_callees(test)
    named = [name for name in living if name.lower() in test.routine.name.lower()]
    called = {check.meant.subject[:1] for check in test.routine.checks}
    return max(named or [one for one in living if (hash_of(one),) in called], key=len, default="")


def _living_callees(test: Member) -> list[str]:
    change = test.edit.change
    return [
        call.name
        for call in test.routine.calls
        for viewer in filter(None, (test.file, test.edit.after))
        for home, is_test in homes_of(viewer, call.name)
        if not is_test and change.after.is_file(change.renames.get(home.path, home.path))
    ]


def _is_superseded(test: Member, callees: list[str]) -> bool:
    """The product changed, and a new test beside it asks something exact of the same functions."""
    change = test.edit.change
    if all(edit.file.roles & Role.TEST for edit in change.files):
        return False
    matching = matching_of(change)
    return any(
        new not in matching.originals
        and new.hashes.issuperset(hashes_of(callees))
        and any(map(is_exact, new.routine.checks))
        for new in matching.after[test.edit]
    )


class Reach(IntEnum):
    """How near a change to the product comes to a test."""

    NONE = 0
    MODULE = 1
    """It edits a file that the test imports, or its own package."""
    FUNCTION = 2
    """It edits a function or a type that the test names."""


def reach_of_change(test: Member) -> Reach:
    reach, imported = Reach.NONE, {one.target for one in test.file.imports}
    for edit in test.edit.change.files:
        file = edit.file
        if file.language == test.file.language and not file.roles & Role.TEST and edit.before:
            if not test.hashes.isdisjoint(_edited_names(edit)):
                return Reach.FUNCTION
            is_near = (
                not imported.isdisjoint((file.path, file.folder)) or file.folder == test.file.folder
            )
            reach = Reach.MODULE if is_near and _edited_names(edit) else reach
    return reach


@once
def _edited_names(edit: FileChange) -> set[int]:
    """The definitions of the product whose code differs, comments and layout aside."""
    old, new = (
        {
            (
                one.name,
                hashes_of(
                    tokens_of(
                        "\n".join(file.lines[one.first_row - 1 : one.last_row]), file.language
                    )
                ),
            )
            for one in file.definitions
            if one.kind is not Kind.MODULE and Role.TEST not in file.roles_at(one.span.row)
        }
        if file
        else set()
        for file in (edit.before, edit.after)
    )
    return set(hashes_of(name for name, _ in old - new))
