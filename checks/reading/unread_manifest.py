from collections.abc import Iterator

from vglint.api import NOT_OURS, TEXT, Diagnostic, Index, Severity, SourceFile, Span, project_rule


@project_rule(
    "unread-manifest", group="reading", languages=(TEXT,), severity=Severity.NOTE, skip=NOT_OURS
)
def unread_manifest(file: SourceFile, index: Index) -> Iterator[Diagnostic]:
    """A manifest that is malformed.

    ## Why it matters
    What it declares is unknown, so the imports of the code below it go unchecked.

    ## Bad
    ```json package.json
    { "dependencies": { "zod": "^3" }
    ```

    ## Good
    ```json package.json
    { "dependencies": { "zod": "^3" } }
    ```

    ## Limits
    Only what vglint reads of a manifest is checked.
    """
    if file.manifest and file.manifest.problem:
        yield Diagnostic(
            Span.line(file.manifest.problem_row),
            f"{file.name} cannot be read: {file.manifest.problem}",
            "mend it; until then, the imports that depend on it go unchecked",
            key="manifest",
        )
