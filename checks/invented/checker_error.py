from collections.abc import Iterator

from vglint.api import NOT_OURS, Diagnostic, Severity, Span
from vglint.api.changes import FileChange, change_rule


@change_rule(
    "checker-error",
    group="invented",
    severity=Severity.ERROR,
    skip=NOT_OURS,
    markers=(
        "type:attr-defined",
        "type:call-arg",
        "pylint:no-member",
        "pyright:reportAttributeAccessIssue",
        "pyright:reportCallIssue",
    ),
)
def checker_error(edit: FileChange) -> Iterator[Diagnostic]:
    """A member, an argument or a name that the language's own checker says does not exist.

    ## Why it matters
    A checker follows generics, unions and inference that vglint's index does not, and so finds
    invented calls on many more values.

    ## Bad
    ```python base/cart.py
    def names(rows: dict[str, int]):
        return [name.upper() for name, _ in sorted(rows.items())]
    ```
    ```python head/cart.py
    def names(rows: dict[str, int]):
        return [name.to_upper() for name, _ in sorted(rows.items())]
    ```

    ## Good
    ```python base/cart.py
    def names(rows: dict[str, int]):
        return [name.upper() for name, _ in sorted(rows.items())]
    ```
    ```python head/cart.py
    def names(rows: dict[str, int]):
        return [name.lower() for name, _ in sorted(rows.items())]
    ```

    ## Limits
    Python is checked by ty. The other languages need `--checkers`, since their toolchains may run
    the project's code. Only what the change introduces is reported, and not what another rule
    reports on the same line. A checker that is missing, fails or runs out of time gives a note.
    It does not run around an agent's edits, only when the agent stops. See docs/checkers.md.
    """
    change, language = edit.change, edit.file.language
    if (
        change.request is None
        or change.memo.setdefault((checker_error, language), edit) is not edit
    ):
        return
    from vglint.engine.checkers.compare import CHECKERS, introduced

    name, (reports, failure) = CHECKERS[language].name, introduced(change, language)
    if failure:
        advice = "run it by hand to see why; vglint's own rules still ran"
        yield Diagnostic(
            Span.line(1), f"`{name}` {failure}", advice, severity=Severity.NOTE, key=name
        )
    for path, row, column, message in reports:
        advice = "use one that exists; `vglint members NAME` lists what a type has"
        span = Span(row, column, row, column)
        yield Diagnostic(span, f"{name}: {message}", advice, key=message, path=path)
