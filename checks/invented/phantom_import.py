from collections.abc import Iterator

from vglint.api import NOT_OURS, PYTHON, Diagnostic, Index, Role, Severity, SourceFile, project_rule
from vglint.api.imports import Absence, Import, Reason

_SCRIPTS = Role.BENCHMARK | Role.TOOLING


@project_rule(
    "phantom-import",
    group="invented",
    severity=Severity.ERROR,
    skip=NOT_OURS,
    unsteady=True,
    markers=(
        "type:import-not-found",
        "type:import",
        "pylint:import-error",
        "pyright:reportMissingImports",
        "eslint:import/no-unresolved",
        "eslint:import/no-extraneous-dependencies",
    ),
)
def phantom_import(file: SourceFile, index: Index) -> Iterator[Diagnostic]:
    """An import of a module that is not in the standard library, the repository or a manifest.

    ## Why it matters
    The code cannot load. Worse, an invented package name may be one that an attacker has
    registered, so installing it to mend the import is no safe fix.

    ## Bad
    ```toml pyproject.toml
    [project]
    name = "shop"
    dependencies = ["flask"]
    ```
    ```python
    from flask_auth_magic import require_role
    ```

    ## Good
    ```toml pyproject.toml
    [project]
    name = "shop"
    dependencies = ["flask"]
    ```
    ```python
    from flask import Flask
    ```

    ## Limits
    No registry is asked, so a package that no manifest names is called undeclared. That is only
    a warning if it is installed or locked. An example may use any package that is known to be
    real, and gets a warning for any other. The rule is silent where it cannot know: under
    `except ImportError`, where no manifest applies or one is malformed, and where git ignores the
    target. docs/index.md says how each language is resolved.
    """
    for statement in file.imports:
        absence = statement.absence
        if absence and not (absence.reason is Reason.TRANSITIVE and file.roles & Role.EXAMPLE):
            yield _describe(statement, absence, file)


def _describe(statement: Import, absence: Absence, file: SourceFile) -> Diagnostic:
    name, manifest = f"`{absence.name}`", absence.manifest or "a manifest"
    severity = None
    if absence.reason is Reason.NO_SUCH_MODULE:
        message = f"module {name} does not exist"
        advice = "import a module that exists; `vglint find` searches the project by name"
    elif absence.reason is Reason.TRANSITIVE:
        message = f"{name} is undeclared: it is only here by chance, or through another package"
        advice, severity = f"declare it in {manifest}", Severity.WARNING
    else:
        message = f"{name} is undeclared: it is not a dependency in {manifest}"
        advice = "use a declared package, or check that this one is real and then declare it"
        # An example tells its reader what else to install, and so does a Python script.
        loose = Role.EXAMPLE | (_SCRIPTS if file.language == PYTHON else Role.NONE)
        if file.roles & loose or absence.reason is Reason.PERHAPS_TRANSITIVE:
            severity = Severity.WARNING
    if absence.suggestion:
        advice = f"did you mean `{absence.suggestion}`?"
    advice = absence.advice or advice
    return Diagnostic(statement.span, message, advice, severity=severity, key=absence.name)
