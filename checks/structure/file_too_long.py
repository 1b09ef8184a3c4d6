import re
from collections.abc import Iterator

from vglint.api import Diagnostic, Options, Severity, Source, SourceFile, Span, file_rule, replace
from vglint.api.changes import FileChange

_DECLARATIONS = ("pyi", "d.ts")
_TRANSLATIONS = re.compile(
    r"(?:^|/)(?:locales?|i18n|l10n|langs?|translations?)/(?:\w+/)?[a-z]{2}(?:[-_][A-Za-z]{2,4})?[./]"
)
_TOO_LONG = Diagnostic(
    Span.line(1), "", "move one self-contained part into a file of its own", key="size"
)


class SizeLimits(Options, frozen=True):
    note_lines: int = 400
    max_lines: int = 800
    max_growth: int = 100
    """Adding this many lines to a file that is already over the limit is a warning."""


def _against_limits(diagnostic: Diagnostic, file: SourceFile) -> Diagnostic | None:
    limits = file.options(SizeLimits)
    lowest = min(limits.note_lines, limits.max_lines)
    if _TRANSLATIONS.search(file.path):
        return None
    if file.line_count <= lowest or (lines := file.lines_outside_tests) <= lowest:
        return None
    outside_tests = " outside its tests" if lines < file.line_count else ""
    size = f"this file has {lines:,} lines{outside_tests}"
    if lines > limits.max_lines:
        return replace(diagnostic, message=f"{size}; the limit is {limits.max_lines:,}")
    return replace(diagnostic, message=f"{size}; aim for {limits.note_lines:,} at most")


def _growth(edit: FileChange) -> Iterator[Diagnostic]:
    """Only growth counts, and a note is given once, as the file passes `note-lines`."""
    if (
        edit.after is None
        or edit.after.dialect in _DECLARATIONS
        or _TRANSLATIONS.search(edit.after.path)
    ):
        return
    limits, lines = edit.after.options(SizeLimits), edit.after.lines_outside_tests
    previous = edit.before.lines_outside_tests if edit.before else 0
    if lines <= previous or (edit.before and edit.before.unread):
        return
    if lines > limits.max_lines:
        growth = f"grows from {previous:,} to" if edit.before else "has"
        message = f"this file {growth} {lines:,} lines; the limit is {limits.max_lines:,}"
        if previous <= limits.max_lines or edit.change.is_strict:
            yield replace(_TOO_LONG, message=message, severity=Severity.ERROR)
        elif lines - previous >= limits.max_growth:
            yield replace(_TOO_LONG, message=message, severity=Severity.WARNING)
    elif previous <= limits.note_lines and (note := _against_limits(_TOO_LONG, edit.after)):
        yield note


@file_rule(
    "file-too-long",
    group="structure",
    severity=Severity.NOTE,
    aliases=("U-16",),
    markers=("eslint:max-lines", "pylint:too-many-lines", "pylint:C0302"),
    options=SizeLimits,
    refine=_against_limits,
    in_change=_growth,
)
def file_too_long(source: Source) -> Iterator[Diagnostic]:
    """A source file that has outgrown one job.

    ## Why it matters
    Agents add to the file that they have open, and read long files only in part, so they miss what
    is already there. In a scan, a file over `note-lines` gets a note. In a change, crossing
    `max-lines` is an error. A file that was already over is old debt: it is a warning only to add
    `max-growth` lines at once. Under the guard's `strict` profile, any such growth is an error.

    ## Limits
    Every line counts, comments and blanks too, but for inline tests. Declaration files (`.pyi`,
    `.d.ts`) and translations (`locales/de.ts`) mirror something else and are not measured.
    """
    if source.dialect not in _DECLARATIONS:
        yield _TOO_LONG
