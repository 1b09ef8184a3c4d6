from collections.abc import Iterator

from vglint.api import GO, Diagnostic, Source, file_rule

_FUNCTIONS = ("func_literal", "function_declaration", "method_declaration")


@file_rule("defer-in-loop", group="go", languages=(GO,), aliases=("GO-08",))
def defer_in_loop(source: Source) -> Iterator[Diagnostic]:
    """A `defer` that piles up in a loop.

    ## Why it matters
    Deferred calls run when the function returns, not when the iteration ends, so every file or
    lock that the loop takes is held until then.

    ## Bad
    ```go
    package shop

    func closeAll(files []*os.File) {
        for _, file := range files {
            defer file.Close()
        }
    }
    ```

    ## Good
    ```go
    package shop

    func closeAll(files []*os.File) {
        for _, file := range files {
            file.Close()
        }
    }
    ```

    ## Limits
    A `defer` in a function literal belongs to that literal.
    """
    for statement in source.nodes("defer_statement"):
        scope = source.enclosing(statement, "for_statement", *_FUNCTIONS)
        if scope is not None and scope.type == "for_statement":
            yield Diagnostic(
                source.span(statement),
                "`defer` in a loop runs only when the function returns",
                "move the loop's body into a function, or make the call at the end of each turn",
            )
