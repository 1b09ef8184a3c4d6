from collections.abc import Iterator

from vglint.api import GO, PYTHON, RUST, TYPESCRIPT, Diagnostic, Source, file_rule

from ._handlers import go, python, rust, typescript
from ._handlers.excuses import is_deliberate

_IDLE_HANDLERS = {
    PYTHON: python.idle_handlers,
    TYPESCRIPT: typescript.idle_handlers,
    GO: go.idle_handlers,
    RUST: rust.idle_handlers,
}
_MARKERS = (
    *("noqa:S110", "noqa:S112", "noqa:E722", "noqa:BLE001", "nosec:B110", "nosec:B112"),
    *("pylint:bare-except", "pylint:broad-except", "pylint:broad-exception-caught"),
    *("pylint:W0702", "pylint:W0703", "pylint:W0718"),
    *("eslint:no-empty", "biome:noEmptyBlockStatements", "nolint:staticcheck", "lint:SA9003"),
)


@file_rule("swallowed-error", group="residue", aliases=("U-17",), markers=_MARKERS)
def swallowed_error(source: Source) -> Iterator[Diagnostic]:
    """A handler that catches every error and does nothing with it.

    ## Why it matters
    The program carries on as if the step had worked. Typos and outages vanish along with the
    error that the author had in mind, and show up later as missing data with no trace of a cause.

    ## Bad
    ```python
    def refund(store, order):
        try:
            store.save(order)
        except Exception:
            pass
    ```

    ## Good
    ```python
    def refund(store, order):
        try:
            store.save(order)
        except AlreadySavedError:
            pass
    ```

    ## Limits
    A comment in the handler makes it deliberate, unless it is a TODO. Also accepted are optional
    imports, probes, best-effort clean-up, and a `try` that returns or replaces a default, so that
    failure falls through to another answer.

    In Go it reports an empty `if err != nil`, and in Rust an empty `Err(_)` branch, except where
    `Err` is an ordinary answer, as from `try_recv`.

    `.catch(() => {})` and `contextlib.suppress` are not reported: they are the usual ways to say
    that a failure does not matter.
    """
    for handler in _IDLE_HANDLERS[source.language](source):
        if not is_deliberate(source, handler):
            yield Diagnostic(
                source.span(handler.head),
                f"{handler.label} hides every error",
                handler.help,
            )
