from collections.abc import Iterator

from vglint.api import CODE, NOT_OURS, TEXT, Diagnostic, Index, SourceFile, project_rule
from vglint.engine.suppression import idle_suppressions

from .._fixes.removals import remove_the_suppression


@project_rule(
    "unused-suppression",
    group="residue",
    languages=(*CODE, TEXT),
    skip=NOT_OURS,
    fix=remove_the_suppression,
)
def unused_suppression(file: SourceFile, index: Index) -> Iterator[Diagnostic]:
    """A `vglint: ignore` comment that hides nothing.

    ## Why it matters
    It says that the code has a fault that it does not have, and will hide the next real one.

    ## Bad
    ```python
    total = sum(prices)  # vglint: ignore[swallowed-error] best effort
    ```

    ## Good
    ```python
    total = sum(prices)
    ```

    ## Limits
    The rules that a comment names are run for it, whether or not they are selected. A comment is
    not judged if its rule compares changes or reports groups, such as cycles, or if it is about
    imports, which may resolve on one machine and not on another.
    """
    for idle in idle_suppressions(file):
        if not idle.code:
            message, advice = "this suppression names no rule", "name one between the brackets"
        elif idle.suggestion:
            message = f"this suppression names `{idle.code}`, which is no rule"
            advice = f"did you mean `{idle.suggestion}`?"
        else:
            message = f"there is no `{idle.code}` finding here to suppress"
            advice = f"remove `{idle.code}` from the comment, or the whole comment"
        yield Diagnostic(idle.span, message, advice, key=idle.code)
