"""Whether what a test was about is still there. Asked only once something seems lost."""

import re
from collections.abc import Iterable

from vglint.api import CODE, Role, SourceFile, once, regions
from vglint.api.changes import Change
from vglint_checks.integrity._tests.helpers import homes_of
from vglint_checks.integrity._weakening.atoms import atom_of, atoms_of, tokens_of
from vglint_checks.integrity._weakening.lineage import Member

_FIELD = re.compile(
    r"^[ \t]*(?:pub(?:\(\w+\))? |readonly |private |public |self\.|this\.)*(\w+)"
    r"(?:\??:(?!=)| = |[ \t]+[\w*\[][\w.*\[\]]*(?: +`.*| *//.*)?$|,$|\(.*\),$)",
    re.MULTILINE,
)
_WORD = re.compile(r"[\w-]{3,}")


def has_left(change: Change, atoms: Iterable[int]) -> bool:
    """Whether any of these is a name or a string that the change took out of the product."""
    return not _departed(change).isdisjoint(map(abs, atoms))


@once
def _departed(change: Change) -> set[int]:
    left: set[int] = set()
    arrived: set[int] = set()
    for edit in change.files:
        if not edit.file.roles & Role.TEST:
            old, new = _offered(edit.before), _offered(edit.after)
            left |= old - new
            arrived |= new - old
    return left - arrived


def _offered(file: SourceFile | None) -> set[int]:
    """Its definitions, fields and strings."""
    if file is None:
        return set()
    if file.language not in CODE:
        return set(map(abs, atoms_of(_WORD.findall("\n".join(file.lines)))))
    lines = list(file.lines)
    for region in file.fact(regions):
        if Role.TEST in region.role:
            rows = slice(region.first_row - 1, region.last_row)
            lines[rows] = [""] * len(lines[rows])
    text = "\n".join(lines)
    names = [one.name for one in file.definitions if Role.TEST not in file.roles_at(one.span.row)]
    strings = [token for token in tokens_of(text, file.language) if not token.isascii()]
    return set(map(abs, atoms_of(filter(None, [*names, *_FIELD.findall(text), *strings]))))


def living_subject(test: Member) -> str:
    """The name of a function that a test called and that the product still has, if all do."""
    change = test.edit.change
    missing = {atom_of(one.name) for one in test.file.missing_names}
    if has_left(change, test.atoms) or not missing.isdisjoint(test.atoms):
        return ""
    living = [
        call.name
        for call in test.routine.calls
        for viewer in filter(None, (test.file, test.edit.after))
        for home, is_test in homes_of(viewer, call.name)
        if not is_test and change.after.is_file(change.renames.get(home.path, home.path))
    ]
    return max(living, key=lambda name: name.lower() in test.routine.name.lower(), default="")
