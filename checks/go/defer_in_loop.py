import re
from collections.abc import Iterator

from vglint.api import GO, Diagnostic, Node, Related, Source, file_rule

from ._flow import FUNCTIONS, can_run_again

_RELEASES = re.compile(
    r"(?i:close|unlock|cancel|release|remove|delete|stop|free|clean|rollback|done|put|destroy|<-)"
)


@file_rule(
    "defer-in-loop",
    group="go",
    languages=(GO,),
    aliases=("GO-08",),
    markers=(
        "nolint:gocritic",
        "nolint:revive",
        "nolint:staticcheck",
        "lint:SA5003",
        "lint:SA9001",
    ),
)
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
    A `defer` in a function literal belongs to that literal. One that no path can reach twice, as
    when a `return`, `break` or `panic` always follows, is registered once and is not reported.
    Conditions are not evaluated, so a `defer` that a flag guards is reported. A resource that
    the loop stores for later use must stay open, and an optional callback holds none. A literal
    that is handed the turn's values and releases nothing is work put off on purpose.
    """
    for statement in source.nodes("defer_statement"):
        loop = source.enclosing(statement, "for_statement", *FUNCTIONS)
        if loop is None or loop.type != "for_statement" or loop.has_error:
            continue
        if can_run_again(source, statement) and not _is_meant_for_later(source, statement, loop):
            yield Diagnostic(
                source.span(statement.children[0]),
                "`defer` in a loop runs only when the function returns",
                "move the loop's body into a function, or make the call at the end of each turn",
                related=(Related(source.span(loop.children[0]), "the loop starts here"),),
            )


def _is_meant_for_later(source: Source, statement: Node, loop: Node) -> bool:
    text = source.text(statement)
    if re.match(r"defer func\(\w", text) and not _RELEASES.search(text):
        return True
    subject = re.match(r"defer (?:func\(\) \{\s*(?:_ = )?)?(\w+)([.(])", text)
    if subject is None:
        return False
    name, is_method = subject[1], subject[2] == "."
    is_stored = rf"(?:append\([\w.]+, |\] = )&?{name}(?![\w.])"
    return bool(re.search(is_stored if is_method else rf"if {name} != nil", source.text(loop)))
