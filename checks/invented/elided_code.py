from collections.abc import Iterator

from vglint.api import NOT_OURS, Diagnostic, Severity, Span
from vglint.api.changes import FileChange, change_rule
from vglint.model.text import counted

from ._elisions import elided_rows


@change_rule("elided-code", group="invented", severity=Severity.ERROR, skip=NOT_OURS)
def elided_code(edit: FileChange) -> Iterator[Diagnostic]:
    """A comment that took the place of code, such as `# ... rest of the file unchanged`.

    ## Why it matters
    A model that rewrites a file may abridge it as it would in a chat. The code that the comment
    stands for is then gone. An agent's edit is refused before it is written.

    ## Bad
    ```python base/cart.py
    def add(items, item):
        items.append(item)


    def total(items):
        return sum(items)
    ```
    ```python head/cart.py
    def add(items, item):
        items.append(item)


    # ... rest of the file unchanged ...
    ```

    ## Good
    ```python base/cart.py
    def add(items, item):
        items.append(item)
    ```
    ```python head/cart.py
    def add(items, item):
        # The order of the other items stays unchanged.
        items.append(item)
    ```

    ## Limits
    The comment must be new, short and alone on its line, and must stand where at least two lines
    of code went that did not move elsewhere.
    """
    for row, lost in elided_rows(edit).items():
        yield Diagnostic(
            Span.line(row),
            f"this comment took the place of {counted(lost, 'line')} of code",
            "write that code out in full, or edit only the part that changes",
            key="elision",
        )
