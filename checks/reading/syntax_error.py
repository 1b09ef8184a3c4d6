from collections.abc import Iterator

from vglint.api import NOT_OURS, Diagnostic, Index, Severity, SourceFile, project_rule
from vglint.syntax.outline import syntax_errors


@project_rule(
    "syntax-error", group="reading", severity=Severity.NOTE, skip=NOT_OURS, facts=(syntax_errors,)
)
def syntax_error(file: SourceFile, index: Index) -> Iterator[Diagnostic]:
    """Code that the parser could not make sense of.

    ## Why it matters
    The rest of the file is still checked, but a mistake inside this part would go unseen.

    ## Bad
    ```python
    def total(prices:
        return sum(prices)
    ```

    ## Good
    ```python
    def total(prices):
        return sum(prices)
    ```

    ## Limits
    A file gets one note, on the first such place. Valid syntax that is newer than vglint is
    reported too. This is no substitute for a compiler: the parser accepts some invalid code.
    """
    if spans := file.fact(syntax_errors):
        others = f" and {len(spans) - 1} more in the file" if len(spans) > 1 else ""
        yield Diagnostic(
            spans[0],
            f"could not parse this part{others}",
            "mend the syntax; if it is valid, only this part goes unchecked",
            key="syntax",
        )
