from collections.abc import Iterator

from vglint.api import NOT_OURS, Diagnostic, Index, Severity, SourceFile, project_rule
from vglint.model.resolution import MissingName

from .._fixes.names import take_the_name
from ._missing import advice_on
from ._names import advice_for_change


@project_rule(
    "phantom-symbol",
    group="invented",
    severity=Severity.ERROR,
    skip=NOT_OURS,
    unsteady=True,
    fix=take_the_name,
    markers=(
        "type:attr-defined",
        "pylint:no-member",
        "pylint:no-name-in-module",
        "pyright:reportAttributeAccessIssue",
        "eslint:import/named",
        "eslint:import/namespace",
    ),
)
def phantom_symbol(file: SourceFile, index: Index) -> Iterator[Diagnostic]:
    """A name taken from a module that does not have it.

    ## Why it matters
    It is an invented API, or one that a change has just removed. In Python and JavaScript
    nothing fails until that line runs.

    ## Bad
    ```python
    import json

    order = json.parse("{}")
    ```

    ## Good
    ```python
    import json

    order = json.loads("{}")
    ```

    ## Limits
    Names are known for the repository's own modules, the four standard libraries, and installed
    Python, npm and Go packages. The members of values and types are for `phantom-member`. A module
    that makes names as it runs or compiles has unknown names: see docs/imports.md.
    """
    for missing in file.missing_names:
        yield Diagnostic(
            missing.span,
            f"`{missing.module}` has no `{missing.name}`",
            _advice(file, missing),
            key=f"{missing.module} {missing.name}",
            meant="" if missing.advice else missing.suggestion,
        )


def _advice(file: SourceFile, missing: MissingName) -> str:
    if blame := advice_for_change(file):
        return "; ".join(filter(None, (blame, advice_on(missing, ""))))
    return advice_on(missing, "use a name that it has; `vglint find` searches the project")
