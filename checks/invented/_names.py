"""What the rules about names, members and arguments share."""

from collections.abc import Collection

from vglint.api import NOT_OURS, Role, SourceFile
from vglint.model.errors import nearest_name
from vglint.semantic.language import typed_language

NOT_RUN = NOT_OURS | Role.FIXTURE
_OPERATORS = {"__len__": "`len(...)`", "__contains__": "the `in` operator"}


def meant(file: SourceFile, name: str, known: Collection[str]) -> tuple[str, str]:
    """Advice from another language's habit or else the nearest spelling, and the name to write."""
    habits = typed_language(file).habits.get(name, "").split()
    if own := next((word for word in habits if word in known), None):
        return (f"use {_OPERATORS[own]}", "") if own in _OPERATORS else (f"use `{own}`", own)
    by_letters = {other.replace("_", "").lower(): other for other in known if other[:2] != "__"}
    nearest = nearest_name(name.replace("_", "").lower(), by_letters, 0.75)
    return (f"did you mean `{by_letters[nearest]}`?", by_letters[nearest]) if nearest else ("", "")


def advice_for_change(file: SourceFile) -> str:
    """A fault in a file that a change did not touch is that change's doing."""
    is_left_behind = file.index.earlier and not file.is_edited
    return "this change removed or altered it: update the uses that are left" * bool(is_left_behind)
