import re
from collections.abc import Iterator

from vglint.api import RUST, Diagnostic, Source, file_rule
from vglint.languages.rust.macros import is_quoted
from vglint.languages.rust.regions import matches_outside_tests
from vglint.languages.rust.tokens import leaf_at

_EMPTY_PANIC = re.compile(rb'panic\s*!\s*[(\[{]\s*+(?:(?:r#*)?"\s*+"#*\s*+,?\s*+)?[)\]}]')


@file_rule(
    "empty-panic",
    group="rust",
    languages=(RUST,),
    aliases=("TASTE-PANIC-MSG",),
    markers=("allow:clippy::panic", "allow:clippy::restriction"),
)
def empty_panic(source: Source) -> Iterator[Diagnostic]:
    """A `panic!` with no message.

    ## Why it matters
    Whoever meets it reads "explicit panic", and has to find this version's source to learn more.

    ## Bad
    ```rust
    pub fn check(size: usize) {
        if size > 64 {
            panic!();
        }
    }
    ```

    ## Good
    ```rust
    pub fn check(size: usize) {
        if size > 64 {
            panic!("{size} is over the limit of 64");
        }
    }
    ```

    ## Limits
    A blank message counts as none. `unreachable!()` and `assert!` explain themselves, and are not
    reported.
    """
    for match in matches_outside_tests(source, _EMPTY_PANIC):
        name = leaf_at(source, match.start())
        is_call = name.type == "identifier" and name.start_byte == match.start()
        if is_call and not is_quoted(source, name):
            yield Diagnostic(
                source.span_between(*match.span()),
                "`panic!` has no message",
                "say what went wrong, and with which value",
            )
