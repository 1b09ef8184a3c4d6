from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from vglint.api import (
    CODE,
    NOT_OURS,
    PYTHON,
    TEXT,
    Diagnostic,
    Index,
    Options,
    Role,
    Severity,
    SourceFile,
    project_rule,
)
from vglint.api.imports import Absence, Import, Reason
from vglint.index.mentions import mentioning
from vglint.syntax.dialects import NOTEBOOK

from .._fixes.names import mend_the_path

_SCRIPTS = Role.BENCHMARK | Role.TOOLING


class Provided(Options, frozen=True):
    provided: tuple[str, ...] = ()
    """Modules that a platform or a bundler supplies, such as `host` or `@acme/*`."""


@project_rule(
    "phantom-import",
    group="invented",
    severity=Severity.ERROR,
    skip=NOT_OURS,
    languages=(*CODE, TEXT),
    options=Provided,
    unsteady=True,
    fix=mend_the_path,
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
    A package that no manifest names is called undeclared. That is only a warning if it is
    installed or locked, or in a notebook. An example may use any package that is known to be real,
    and gets a warning for any other. In a change, it is a note if the project already imported the
    package, or if an unknown one is imported under `except ImportError`.

    Modules in strings count too: JSDoc's imports, `import_module` of a literal, `pytest_plugins`,
    entry points, and Django's `INSTALLED_APPS` and `MIDDLEWARE`. The rule is silent where no
    manifest applies or one is malformed, and where git ignores the target. docs/imports.md says how
    each language is resolved.
    """
    for statement in _imports(file):
        absence = statement.absence
        if not absence or (absence.reason is Reason.TRANSITIVE and file.roles & Role.EXAMPLE):
            continue
        patterns = (one + end for one in file.options(Provided).provided for end in ("", "[./:]*"))
        if not any(fnmatchcase(statement.specifier, pattern) for pattern in patterns):
            yield _describe(statement, absence, file)


def _imports(file: SourceFile) -> Iterable[Import]:
    if file.name != "pyproject.toml":
        return file.imports
    from vglint.languages.python.resolution.imports import entry_points

    return entry_points(file.index, file.path)


def _was_imported(file: SourceFile, name: str) -> bool:
    """Whether the project did without declaring it before a change. Something must supply it."""
    earlier = file.index.earlier
    return earlier is not None and any(
        statement.absence
        and statement.absence.name == name
        and statement.absence.reason is not Reason.OPTIONAL
        for one in mentioning(earlier, file.language, [name])
        if not one.roles & NOT_OURS
        for statement in one.imports
    )


def _describe(statement: Import, absence: Absence, file: SourceFile) -> Diagnostic:
    name, manifest = f"`{absence.name}`", absence.manifest or "a manifest"
    severity = None
    if absence.reason is Reason.NO_SUCH_MODULE:
        message = f"module {name} does not exist"
        advice = (
            "write it, or import a module that exists; `vglint find` searches the project by name"
        )
    elif absence.reason is Reason.TRANSITIVE:
        message = f"{name} is undeclared: it is only here by chance, or through another package"
        advice, severity = f"declare it in {manifest}", Severity.WARNING
    else:
        message = f"{name} is undeclared: it is not a dependency in {manifest}"
        advice = (
            "use a declared package, or check that this one is real and then declare it;"
            " if a platform supplies it, list it in this rule's `provided`"
        )
        # An example tells its reader what else to install, and so does a Python script.
        loose = Role.EXAMPLE | (_SCRIPTS if file.language == PYTHON else Role.NONE)
        if (
            file.roles & loose
            or file.dialect == NOTEBOOK
            or absence.reason is Reason.PERHAPS_TRANSITIVE
        ):
            severity = Severity.WARNING
    if absence.reason is Reason.OPTIONAL or (
        absence.manifest and _was_imported(file, absence.name)
    ):
        severity = Severity.NOTE
    if absence.suggestion:
        advice = f"did you mean `{absence.suggestion}`?"
    advice, meant = absence.advice or advice, "" if absence.advice else absence.suggestion
    return Diagnostic(
        statement.span, message, advice, severity=severity, key=absence.name, meant=meant
    )
