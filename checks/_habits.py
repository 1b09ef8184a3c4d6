"""What a project does all over, its maintainers have evidently accepted."""

from vglint.api import NOT_PRODUCTION, Diagnostic, Index, Severity, SourceFile, once, replace

_FILES_IN_A_HABIT = 10


def unless_a_habit(diagnostic: Diagnostic, file: SourceFile, rule: str) -> Diagnostic:
    """A note, if many files that a change leaves alone have a finding of this file rule too."""
    is_habit = (
        not file.index.is_partial
        and _files_with(file.index, rule, file.language) >= _FILES_IN_A_HABIT
    )
    return replace(diagnostic, severity=Severity.NOTE) if is_habit else diagnostic


@once
def _files_with(index: Index, rule: str, language: str) -> int:
    count = 0
    for file in index.own_files:
        if count < _FILES_IN_A_HABIT and file.language == language and not file.is_edited:
            count += rule in file.summary.diagnostics and not file.roles & NOT_PRODUCTION
    return count
