from collections.abc import Iterator

from vglint.api import RUST, Diagnostic, Index, SourceFile, project_rule

from ._discards import discards
from ._results import fails_in_earnest, fallible_rows


@project_rule(
    "discarded-result",
    group="rust",
    languages=(RUST,),
    aliases=("RS-10",),
    facts=(discards, fallible_rows),
    markers=(
        "allow:unused_must_use",
        "allow:clippy::let_underscore_must_use",
        "allow:clippy::unused_result_ok",
    ),
)
def discarded_result(file: SourceFile, index: Index) -> Iterator[Diagnostic]:
    """A `Result` that matters, thrown away.

    ## Why it matters
    `let _ =` quiets the compiler's warning, and the program goes on as if the work were done.

    ## Bad
    ```rust
    pub fn save(text: &str) {
        let _ = std::fs::write("orders.json", text);
    }
    ```

    ## Good
    ```rust
    pub fn save(text: &str) -> std::io::Result<()> {
        std::fs::write("orders.json", text)
    }
    ```

    ## Limits
    `_ =`, `let _result =`, `.ok();` and `drop(..)` count too; a bare call is left to the compiler.
    The callee must be a function of the project, or one that writes files or a database. A method
    is known by its receiver's declared type, or else by a name that always returns a `Result`.
    Sending, logging, drawing and cleaning up are taken as deliberate. So is anything in `drop`, in
    the handling of another error, or with a comment that gives a reason.
    """
    for discard in file.fact(discards):
        if fails_in_earnest(file, discard):
            yield Diagnostic(
                discard.span,
                f"the error from `{discard.callee}` is discarded",
                "pass it on with `?` or log it; if ignoring it is right, say why in a comment",
                key=discard.callee,
            )
