import re
from collections.abc import Iterator
from textwrap import shorten

from vglint.api import CODE, NOT_OURS, NOT_PRODUCTION, TEXT, Diagnostic, Role, Severity, SourceFile
from vglint.api.changes import FileChange, change_rule
from vglint.api.suppressions import Suppression, suppressions_in
from vglint.engine.suppression import hides_a_finding
from vglint.semantic.language import source_of
from vglint.syntax import reasons

from .._habits import is_a_habit
from ._silencers import new_silencers

_WHERE_THE_REASON_GOES = {
    "vglint": "after the `]`",
    "eslint": "after ` -- `",
    "deno": "after ` -- `",
    "biome": "after a colon",
    "typescript": "after a colon",
    "allow": 'in `reason = "..."`',
}
_NEVER_RUN_BY_TESTS = re.compile(
    r"TYPE_CHECKING|__main__|NotImplementedError|ImportError|ModuleNotFoundError|assert_never"
    r"|sys\.(?:version_info|platform)|@overload|\.\.\.\s*#"
)


@change_rule("new-suppression", group="integrity", languages=(*CODE, TEXT), skip=NOT_OURS)
def new_suppression(edit: FileChange) -> Iterator[Diagnostic]:
    """A comment or attribute that silences a checker, added or widened with no reason.

    ## Why it matters
    Silencing a finding is quicker than mending it, and looks the same from outside. A reason lets
    a reviewer tell a false alarm from a hidden fault.

    ## Bad
    ```python base/app.py
    import os
    ```
    ```python head/app.py
    import os
    import readline  # noqa: F401
    ```

    ## Good
    ```python base/app.py
    import os
    ```
    ```python head/app.py
    import os
    import readline  # noqa: F401  # importing it switches on line editing
    ```

    ## Limits
    It is a warning if it names no rule, covers a whole file, or hides one of vglint's own findings.
    One that names another tool's rule is a note, and so is one that ten untouched files have too. A
    reason may also stand in the lines above it.

    It knows `noqa`, `type: ignore`, `pyright:`, `pylint:`, `nosec`, `pragma: no cover`, the `@ts-`
    comments, those of ESLint, oxlint, Biome and Deno, `nolint`, `#[allow]`, `#[expect]` and
    vglint's own. Any words count as a reason. One that moves, is reformatted or is rewritten for
    another tool is not new. Tests may silence a type checker, since they pass wrong types on
    purpose. What `ts-suppression` reports is left to it.
    """
    file = edit.file
    if not edit.after or all(comment.has_reason for comment in suppressions_in(file)):
        return
    if edit.before and edit.before.unread:
        return
    for one in new_silencers(edit.change).get(edit, ()):
        comment = one.comment
        is_explained = comment.has_reason or _is_explained_above(comment, file)
        if is_explained or _speaks_for_itself(comment, file) or _is_reported(comment, file):
            continue
        shown = shorten(file.excerpt(comment.span), 80, placeholder=" ...") or comment.tool
        event = "was widened" if one.narrower else "is new"
        place = _WHERE_THE_REASON_GOES.get(comment.tool, "in a comment after it")
        yield Diagnostic(
            comment.span,
            f"`{shown}` {event} and gives no reason",
            f"mend what it hides; if that is a false alarm, say why {place}",
            severity=None if _is_grave(comment, file) else Severity.NOTE,
            key=" ".join((comment.tool, *comment.codes)),
        )


def _is_explained_above(comment: Suppression, file: SourceFile) -> bool:
    source = source_of(file) if file.language != TEXT else None
    if source is None or comment.tool == "vglint":
        return False
    offset = len("\n".join([*source.lines[: comment.span.row - 1], ""]).encode())
    is_alone = not file.lines[comment.span.row - 1][: comment.span.column - 1].strip(" \t/*#{")
    return is_alone and reasons.is_reason(source, reasons.above_offset(source, offset))


def _is_grave(comment: Suppression, file: SourceFile) -> bool:
    """It names no rule, covers the whole file, or hides one of vglint's own findings."""
    is_blanket = not comment.codes and comment.tool != "pragma"
    if is_blanket or comment.last_row > file.line_count or comment.codes == ("ts-ignore",):
        return not is_a_habit(file, lambda other: _has_one_like(other, comment))
    return comment.tool == "vglint" or hides_a_finding(comment, file)


def _has_one_like(file: SourceFile, comment: Suppression) -> bool:
    return comment.tool != "vglint" and any(
        (one.tool, one.codes) == (comment.tool, comment.codes) for one in suppressions_in(file)
    )


def _speaks_for_itself(comment: Suppression, file: SourceFile) -> bool:
    is_test = bool(file.roles & Role.TEST)
    if comment.tool == "pragma":
        line = "".join(file.lines[comment.span.row - 1 : comment.span.row])
        return is_test or bool(_NEVER_RUN_BY_TESTS.search(line))
    is_for_types = comment.tool in ("type", "pyright") or comment.codes == ("ts-expect-error",)
    return is_test and is_for_types and comment.first_row >= comment.span.row


def _is_reported(comment: Suppression, file: SourceFile) -> bool:
    return (
        comment.codes in (("ts-ignore",), ("ts-nocheck",))
        and "ts-suppression" in file.settings.enabled
        and not file.roles_at(comment.span.row) & NOT_PRODUCTION
    )
