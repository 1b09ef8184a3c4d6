from collections.abc import Iterator

from vglint.api import Diagnostic, Index, Severity, SourceFile, project_rule
from vglint.semantic.faults import faults_of
from vglint.semantic.language import typed_language

from .._fixes.names import add_the_import
from ._names import NOT_RUN, advice_for_change


@project_rule(
    "undefined-name",
    group="invented",
    severity=Severity.ERROR,
    skip=NOT_RUN,
    unsteady=True,
    fix=add_the_import,
    markers=(
        "noqa:F821",
        "noqa:F405",
        "type:name-defined",
        "pylint:undefined-variable",
        "pyright:reportUndefinedVariable",
        "eslint:no-undef",
    ),
)
def undefined_name(file: SourceFile, index: Index) -> Iterator[Diagnostic]:
    """A name that no scope, import, prelude or ambient declaration binds.

    ## Why it matters
    An import was forgotten, or a helper was used and never written. In Python and JavaScript
    nothing fails until that line runs.

    ## Bad
    ```python
    def home():
        return os.environ["HOME"]
    ```

    ## Good
    ```python
    import os


    def home():
        return os.environ["HOME"]
    ```

    ## Limits
    Whether a name is bound yet when it is used is not followed. A file with a syntax error is not
    checked, nor one that may get names from a place that cannot be read: see docs/names.md.
    """
    language = typed_language(file)
    for name, span in faults_of(file).names:
        habit = language.habits.get(name, "")
        literal = habit if " " not in habit and name in _LITERALS else ""
        offers = () if literal else language.importing.offers(file, name)
        # No lookalike is offered, since the definition may be the agent's next edit.
        advice = (
            advice_for_change(file)
            or (literal and f"use `{literal}`")
            or (f"add `{offers[0].statement}`" if offers else "")
            or "define it or import it; `vglint find` searches the project"
        )
        yield Diagnostic(span, f"`{name}` is not defined", advice, key=name, meant=literal)


_LITERALS = ("true", "false", "null", "nil", "undefined", "this", "self", "True", "False", "None")
