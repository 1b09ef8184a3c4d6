from collections.abc import Iterator

from vglint.api import NOT_OURS, PYTHON, TYPESCRIPT, Diagnostic, Index, SourceFile, project_rule

from ._missing import advice_on


@project_rule(
    "mock-drift",
    group="invented",
    languages=(PYTHON, TYPESCRIPT),
    skip=NOT_OURS,
    unsteady=True,
    aliases=("TS-14",),
)
def mock_drift(file: SourceFile, index: Index) -> Iterator[Diagnostic]:
    """A mock of something that the real module does not have.

    ## Why it matters
    The test replaces nothing, so it exercises the real thing or an API that does not exist.

    ## Bad
    ```typescript src/mail.ts
    export function deliver(to: string): void {}
    ```
    ```typescript src/signup.test.ts
    vi.mock("./mail", () => ({ sendMail: vi.fn() }));
    ```

    ## Good
    ```typescript src/mail.ts
    export function deliver(to: string): void {}
    ```
    ```typescript src/signup.test.ts
    vi.mock("./mail", () => ({ deliver: vi.fn() }));
    ```

    ## Limits
    Only targets that are written out are seen. A mock that says it creates its target, with
    `create=True` or `virtual: true`, is left alone.
    """
    for missing in file.missing_mocks:
        holder = f"`{missing.module}`" if missing.module else "the project"
        yield Diagnostic(
            missing.span,
            f"this mocks `{missing.name}`, which {holder} does not have",
            advice_on(missing, "mock what the code under test really uses, or drop this mock"),
            key=f"{missing.module} {missing.name}",
        )
