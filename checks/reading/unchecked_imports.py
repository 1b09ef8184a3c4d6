from collections.abc import Iterator

from vglint.api import Diagnostic, Index, Severity, SourceFile, Span, once, project_rule
from vglint.model.resolution import Gap


@project_rule("unchecked-imports", group="reading", severity=Severity.NOTE, unsteady=True)
def unchecked_imports(file: SourceFile, index: Index) -> Iterator[Diagnostic]:
    """Code whose imports cannot be checked, with the reason.

    ## Why it matters
    With no manifest, with computed dependencies, or under a Go release that is newer than vglint
    knows, an invented import would pass. That must not look like a clean result.

    ## Bad
    ```python
    import requests
    ```

    ## Good
    ```python
    import json
    ```

    ## Limits
    A scan names one file for each cause. A package that is declared but not installed gets no note,
    though only its name is checked.
    """
    for gap in file.gaps:
        if index.in_change or _first_with(index, gap, file.language) is file:
            yield Diagnostic(
                Span.line(1), f"{gap.what} are not checked: {gap.why}", gap.cure, key=gap.why
            )


@once
def _first_with(index: Index, gap: Gap, language: str) -> SourceFile | None:
    files = (file for file in index.own_files if file.language == language)
    return next((f for f in files if gap in f.gaps and not f.roles & unchecked_imports.skip), None)
