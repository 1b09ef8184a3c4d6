from collections.abc import Iterator

from vglint.api import TYPESCRIPT, Diagnostic, Source, file_rule
from vglint.languages.typescript.suppressions import compiler_directives

_ADVICE = {
    "ts-ignore": (
        "`@ts-ignore` hides every type error on the next line",
        "mend the error, or use `@ts-expect-error` with a reason",
    ),
    "ts-nocheck": (
        "`@ts-nocheck` switches off type checking for the whole file",
        "remove it, and mark each error that must stay with `@ts-expect-error` and a reason",
    ),
}


@file_rule(
    "ts-suppression",
    group="typescript",
    languages=(TYPESCRIPT,),
    aliases=("TS-02",),
    markers=(
        "eslint:ban-ts-comment",
        "eslint:ban-ts-ignore",
        "eslint:prefer-ts-expect-error",
        "biome:noTsIgnore",
        "deno:ban-ts-comment",
    ),
)
def ts_suppression(source: Source) -> Iterator[Diagnostic]:
    """A `@ts-ignore` or `@ts-nocheck` comment.

    ## Why it matters
    A type error is often the only sign that a name was invented. `@ts-ignore` hides it, and stays
    on to hide the next one; `@ts-expect-error` fails as soon as it is no longer needed.

    ## Bad
    ```typescript
    // @ts-ignore
    export const locale = navigator.userLanguage;
    ```

    ## Good
    ```typescript
    // @ts-expect-error: only old browsers have it
    export const locale = navigator.userLanguage;
    ```

    ## Limits
    Only comments that the compiler honours count: the directive must open the comment, or the last
    line of a block comment, and `@ts-nocheck` must be a line comment above all code. JavaScript
    files count whether or not `checkJs` is on. A comment that disables `ban-ts-comment` is obeyed.
    """
    for directive in compiler_directives(source):
        if advice := _ADVICE.get(directive.codes[0]):
            yield Diagnostic(directive.span, *advice)
