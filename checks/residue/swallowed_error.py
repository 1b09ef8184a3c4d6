from collections.abc import Iterator

from vglint.api import Diagnostic, Node, Severity, Source, file_rule
from vglint.languages.origins import is_empty
from vglint.semantic.callees import Trait, has_trait
from vglint.syntax import code, kinds, reasons

from ._handlers import Handler, broad_handlers

_IDLE = ("pass_statement", "ellipsis", "continue_statement")
_LOADERS = ("require", "import", "__import__", "importlib.import_module", "import_module")
_UNWINDING = frozenset({"finally_clause", *kinds.HANDLERS})
_ADVICE = "handle, log or narrow it; if ignoring it is right, say why in a comment there"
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
    A comment in the handler makes it deliberate, unless it is a TODO. Also accepted are a `try`
    that only imports, logs or releases something, and one that returns or replaces a default, so
    that failure falls through to another answer.

    It is a warning if the `try` does something for its effect. It is a note if the `try` only
    works out a value, if it runs while another error is handled, or if the handler turns every
    failure into an empty answer.

    In Go it reports an empty `if err != nil`, and in Rust an empty `Err(_)` branch, except where
    `Err` is an ordinary answer, as from `try_recv`.

    `.catch(() => {})` and `contextlib.suppress` are not reported: they are the usual ways to say
    that a failure does not matter.
    """
    for handler in broad_handlers(source):
        is_idle = all(one.type in _IDLE for one in handler.body)
        if not (is_idle or _gives_an_empty_answer(source, handler)):
            continue
        if not reasons.has_reason(source, handler.node) and (
            level := _level(source, handler, is_idle=is_idle)
        ):
            outcome = "hides every error" if is_idle else "turns every error into an empty answer"
            span = source.span(handler.node.children[0])
            yield Diagnostic(span, f"{handler.label} {outcome}", _ADVICE, severity=level)


def _gives_an_empty_answer(source: Source, handler: Handler) -> bool:
    """`None` and `false` say that there is no answer, where `[]` passes for one."""
    is_return = len(handler.body) == 1 and handler.body[0].type in kinds.RETURNS
    given = code.value(handler.body[0]) if is_return else None
    return bool(given and given.type in kinds.LISTS | kinds.RECORDS and is_empty(source, given))


def _level(source: Source, handler: Handler, *, is_idle: bool) -> Severity | None:
    if (attempt := handler.attempt) is None:
        return Severity.WARNING
    function = code.around(source, attempt, kinds.FUNCTIONS)
    if function and source.field(function, "name") == "__del__":
        return None  # A finaliser has nobody to tell.
    body = attempt.child_by_field_name("body") or attempt
    steps = code.statements(body)
    calls = [
        one for one in code.inside(source, body, kinds.CALLS) if _is_outermost(source, one, body)
    ]
    names = [code.callee(source, one) for one in calls]
    is_harmless = [has_trait(one, Trait.RELEASES, Trait.LOGS, Trait.BEST_EFFORT) for one in names]
    is_optional = steps and (steps[0].type in kinds.IMPORTS or (names and names[0] in _LOADERS))
    if not is_idle:
        return None if is_optional else Severity.NOTE
    if is_optional or (calls and all(is_harmless)) or _has_fallback(source, attempt, steps):
        return None
    effects = [one for one, is_safe in zip(calls, is_harmless, strict=True) if not is_safe]
    is_unwinding = code.around(source, attempt, _UNWINDING) is not None
    is_acting = any(map(code.is_statement, effects)) and not is_unwinding
    return Severity.WARNING if is_acting else Severity.NOTE


def _is_outermost(source: Source, call: Node, body: Node) -> bool:
    """It is neither inside another call, nor part of a condition."""
    outer, branch = (code.around(source, call, one) for one in (kinds.CALLS, kinds.BRANCHES))
    is_tested = branch is not None and code.holds(code.condition(branch), call)
    return not is_tested and not (outer and code.holds(body, outer))


def _has_fallback(source: Source, attempt: Node, steps: list[Node]) -> bool:
    """Success leaves, or replaces a default, so what is left is the answer to failure."""
    if any(one.type == "else_clause" for one in attempt.children) or not steps:
        return True
    if code.inside(source, steps[-1], kinds.JUMPS):
        function = code.around(source, attempt, kinds.FUNCTIONS)
        return (
            function is None or code.statements(function.child_by_field_name("body"))[-1] != attempt
        )
    assigned = [*filter(None, map(code.target, code.inside(source, steps[-1], kinds.BINDINGS)))]
    declarers = (one for name in assigned for one in source.syntax.declarers(source, name))
    return any(not code.holds(attempt, one) for one in declarers)
