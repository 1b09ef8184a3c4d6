from collections.abc import Iterator

from vglint.api import RUST, Diagnostic, Index, Severity, SourceFile, project_rule
from vglint.languages.rust.resolution.origins import spelt_out
from vglint.semantic.callees import Trait, has_trait
from vglint.semantic.language import value_of
from vglint.semantic.terms import Form, Op

from ._discards import Discard, discards


@project_rule(
    "discarded-result",
    group="rust",
    languages=(RUST,),
    aliases=("RS-10",),
    facts=(discards,),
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
    It is a warning for a call that writes files or commits, and a note for a function of the
    project. Sending, logging and cleaning up are taken as deliberate. So is anything in `drop`, in
    the handling of another error, or with a comment on its line or above it.
    """
    for discard in file.fact(discards):
        if level := _level(file, discard):
            name = discard.name.rpartition(".")[2].removeprefix("std::")
            yield Diagnostic(
                discard.span,
                f"the error from `{name}` is discarded",
                "pass it on with `?` or log it; if ignoring it is right, say why in a comment",
                severity=level,
                key=name,
            )


def _level(file: SourceFile, discard: Discard) -> Severity | None:
    name = spelt_out(file, discard.span.row, discard.name)
    if has_trait(f".{name}", Trait.RELEASES, Trait.BEST_EFFORT, Trait.LOGS):
        return None
    function = value_of(file, discard.callee)
    if function is None or function.form is not Form.FUNCTION or not function.namespace.is_own:
        # If a folder cannot be made, the use of it that follows will fail and say so.
        level = Severity.NOTE if "create_dir" in name else Severity.WARNING
        return level if has_trait(name, Trait.STORES) else None
    result = function.declaration.term
    while result.parts:
        is_awaited = result.op is Op.INDEX and result.parts[0].name == "Future"
        result = result.parts[is_awaited]
    return Severity.NOTE if result.name.endswith("Result") and "fmt::" not in result.name else None
