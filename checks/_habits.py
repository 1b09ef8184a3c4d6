"""What a project does all over, its maintainers have evidently accepted."""

from collections.abc import Callable
from itertools import islice

from vglint.api import NOT_PRODUCTION, Diagnostic, Severity, SourceFile, replace

_FILES_IN_A_HABIT = 10


def is_a_habit(file: SourceFile, shows_it: Callable[[SourceFile], bool]) -> bool:
    """Whether many production files of its language, which a change leaves alone, show it too."""
    others = (
        one
        for one in file.index.own_files
        if one.language == file.language and not one.is_edited
        if shows_it(one) and not one.roles & NOT_PRODUCTION
    )
    return any(islice(others, _FILES_IN_A_HABIT - 1, None))


def unless_a_habit(diagnostic: Diagnostic, file: SourceFile, rule: str) -> Diagnostic:
    """A note, if a finding of this file rule is a habit."""
    key = (unless_a_habit, rule, file.language)
    if key not in file.index.memo:
        file.index.memo[key] = is_a_habit(file, lambda one: rule in one.summary.diagnostics)
    return replace(diagnostic, severity=Severity.NOTE) if file.index.memo[key] else diagnostic
