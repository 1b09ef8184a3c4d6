"""The findings that work in several steps passes through. They wait until the agent stops."""

from vglint.guard.context import Context
from vglint.guard.edits.ledger import RAISED, REQUEST
from vglint.guard.edits.operations import Replace
from vglint.guard.events import Edit
from vglint.index.change import edit_of
from vglint.index.index import Index
from vglint.model.findings import Finding
from vglint.model.text import digest

_OF_NAMES = ("undefined-name", "phantom-member", "phantom-argument")


def is_under_way(context: Context, finding: Finding, index: Index) -> bool:
    if not context.runs("stop") or context.session.get(REQUEST) is None:
        return False
    return _is_awaited(context, finding, index) or _is_left_for_later(context, finding, index)


def _is_awaited(context: Context, finding: Finding, index: Index) -> bool:
    """Whether the agent has heard of this missing module from a file that still waits for it."""
    raised = context.session.get(RAISED) if finding.rule == "phantom-import" else {}
    told = {
        path for _, path in raised.values() if digest(finding.rule, path, finding.key) in raised
    }
    others = filter(None, map(index.file, told - {finding.path}))
    absences = (statement.absence for file in others for statement in file.imports)
    return any(absence and absence.name == finding.key for absence in absences)


def _is_left_for_later(context: Context, finding: Finding, index: Index) -> bool:
    """An agent reworks a file from the top, so its imports change before the code that used them.

    Code that the edit wrote is always told, and so is the first use that lost its definition.
    """
    action, edit = context.event.action, edit_of(index.files[finding.path])
    if finding.rule not in _OF_NAMES or not (edit and edit.before and isinstance(action, Edit)):
        return False
    is_in_part = all(isinstance(operation, Replace) for operation in action.operations)
    if not is_in_part or finding.span.row in edit.added_rows:
        return False
    was_defined = any(one.name == finding.key for one in edit.before.definitions)
    was_told = any(path == finding.path for _, path in context.session.get(RAISED).values())
    return was_told or (finding.rule == "undefined-name" and not was_defined)
