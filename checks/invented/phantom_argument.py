from collections.abc import Iterator

from vglint.api import Diagnostic, Index, Severity, SourceFile, project_rule
from vglint.model.text import counted
from vglint.semantic.faults import WrongCall, faults_of
from vglint.semantic.signatures import Misfit

from .._fixes.names import take_the_keyword
from ._names import NOT_RUN, advice_for_change, meant


@project_rule(
    "phantom-argument",
    group="invented",
    severity=Severity.ERROR,
    skip=NOT_RUN,
    unsteady=True,
    fix=take_the_keyword,
    markers=(
        "type:call-arg",
        "type:call-overload",
        "pylint:unexpected-keyword-arg",
        "pylint:no-value-for-parameter",
        "pylint:too-many-function-args",
        "pyright:reportCallIssue",
    ),
)
def phantom_argument(file: SourceFile, index: Index) -> Iterator[Diagnostic]:
    """A call or a literal with an unknown keyword or field, a missing one, or the wrong count.

    ## Why it matters
    It is an invented option, or a caller that a change left behind.

    ## Bad
    ```python
    import os

    os.makedirs("out", parents=True)
    ```

    ## Good
    ```python
    import os

    os.makedirs("out", exist_ok=True)
    ```

    ## Limits
    The types of arguments are not checked. A call is reported only if it fits no overload, and not
    if a decorator or a subclass may change the signature. JavaScript functions take any number of
    arguments. See docs/names.md.
    """
    for call in faults_of(file).calls:
        signature, names = call.signature, call.mismatch.names
        is_unknown = call.mismatch.misfit is Misfit.UNKNOWN_KEYWORD
        hint, real = meant(file, names[0], signature.keywords) if is_unknown else ("", "")
        advice = (advice_for_change(file), hint or f"it takes `{signature}`")
        message = _message(call)
        yield Diagnostic(
            call.span, message, "; ".join(filter(None, advice)), key=message, meant=real
        )


def _message(call: WrongCall) -> str:
    callee = f"`{call.signature.name}`" if call.signature.name else "this"
    misfit, names, most = call.mismatch
    noun, listed = "field" if call.arguments.is_literal else "parameter", "`, `".join(names)
    if misfit is Misfit.UNKNOWN_KEYWORD:
        return f"{callee} has no {noun} `{listed}`"
    if misfit is Misfit.MISSING:
        return f"{callee} is not given its {noun} `{listed}`"
    return f"{callee} takes {counted(most, 'argument')}, but is given {call.arguments.count}"
