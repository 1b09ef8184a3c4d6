from collections.abc import Iterator

from vglint.api import RUST, Diagnostic, Source, file_rule

from ._unwraps import CLIPPY_MARKERS, unwraps


@file_rule(
    "unwrap-in-prod", group="rust", languages=(RUST,), aliases=("RS-03",), markers=CLIPPY_MARKERS
)
def unwrap_in_prod(source: Source) -> Iterator[Diagnostic]:
    """`unwrap` or `expect` in production code.

    ## Why it matters
    A missing value or a failed call becomes a panic, which the caller cannot handle.

    ## Bad
    ```rust
    pub fn port(raw: &str) -> u16 {
        raw.parse().unwrap()
    }
    ```

    ## Good
    ```rust
    pub fn port(raw: &str) -> Result<u16, std::num::ParseIntError> {
        raw.parse()
    }
    ```

    ## Limits
    It is only a note for `expect`, which gives a reason, for a poisoned lock, for a call on
    literals such as `Regex::new("[0-9]")`, and for a value that was just checked.

    `unwrap_err`, `expect_err` and `Option::unwrap` count, as do calls in a macro's arguments.
    Constants, `macro_rules!` bodies and `quote!` templates do not. Types are not inferred: your own
    method of the same name is recognised by its arguments, or by its receiver's declared type.
    """
    for unwrap in unwraps(source):
        yield unwrap.diagnostic(source, "in production code")
