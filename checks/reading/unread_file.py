from collections.abc import Iterator

from vglint.api import CODE, TEXT, Diagnostic, Index, Role, Severity, SourceFile, Span, project_rule


@project_rule(
    "unread-file",
    group="reading",
    languages=(*CODE, TEXT),
    any_file=True,
    severity=Severity.NOTE,
    skip=Role.NONE,
)
def unread_file(file: SourceFile, index: Index) -> Iterator[Diagnostic]:
    """A file that was skipped.

    ## Why it matters
    A scan that skipped code must not look clean. A file is skipped when it is binary or minified,
    cannot be opened, is larger than `max-file-size`, or takes longer than `parse-timeout` to parse.
    Code nested more than 1,000 levels deep is skipped too, and the rest of its file is checked.

    A change is also told of each new file that it marks as generated, since few rules read one.

    ## Limits
    A skipped text file of up to 32 MB is still searched for tokens and private keys. A scan
    gives no note for data and settings files, but a change does. Pictures, fonts and sound are
    never read.
    """
    if file.is_left_out:
        yield Diagnostic(
            Span.line(1),
            f"not checked: {file.unread}",
            "add the file to `exclude` if it needs no checking",
        )
    elif file.is_newly_marked and file.language != TEXT:
        yield Diagnostic(
            Span.line(1),
            "checked only for secrets: it is new, and marked as generated",
            "remove the mark, unless a generator writes this file",
        )
    elif file.partly_unread:
        yield Diagnostic(
            file.partly_unread,
            "not fully checked: the code is nested too deeply",
            "flatten the code, or add the file to `exclude`",
        )
