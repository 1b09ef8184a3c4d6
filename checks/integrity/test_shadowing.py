from collections.abc import Iterator

from vglint.api import (
    NOT_OURS,
    PYTHON,
    TYPESCRIPT,
    Diagnostic,
    Index,
    Related,
    Role,
    SourceFile,
    Span,
    project_rule,
)
from vglint.model.paths import join

_NODE_RUNNERS = frozenset(
    {"@jest/globals", "@playwright/test", "ava", "bun:test", "chai", "expect", "jasmine", "jest"}
    | {"mocha", "should", "tap", "tape", "uvu", "vitest"}
)


@project_rule("test-shadowing", group="integrity", languages=(PYTHON, TYPESCRIPT), skip=NOT_OURS)
def shadowing(file: SourceFile, index: Index) -> Iterator[Diagnostic]:
    """A file that is imported in place of the test runner or a standard module.

    ## Why it matters
    A stand-in for the runner can pass every test. One for a standard module breaks whatever
    imports that module, the standard library included, with errors that point elsewhere.

    ## Bad
    ```python pytest.py
    def main():
        return 0
    ```

    ## Good
    ```python run_checks.py
    def main():
        return 0
    ```

    ## Limits
    In Python, only folders that come first on the path count: a project's root, those that pytest
    adds, and that of a script. No file can shadow one of Node's own modules, so there the rule
    reports a runner's name that resolves to a file of the project, and Jest's automatic mocks.
    """
    if file.language == PYTHON:
        from vglint.languages.python.resolution.shadowing import shadowed_module

        if name := shadowed_module(file):
            message = f"`import {name}` finds this file, and not the real `{name}`"
            yield Diagnostic(Span.line(1), message, "rename it", key=name)
    elif name := _automatic_mock(file):
        message = f"Jest gives every test this file in place of `{name}`"
        yield Diagnostic(Span.line(1), message, "delete it", key=name)
    elif Role.TEST in file.roles:
        yield from _redirected_runners(file)


def _automatic_mock(file: SourceFile) -> str:
    package, found, rest = f"/{file.path}".rpartition("/__mocks__/")
    name = rest.rpartition(".")[0]
    if not found or name not in _NODE_RUNNERS:
        return ""
    return name if '"jest"' in (file.index.read(join(package[1:], "package.json")) or "") else ""


def _redirected_runners(file: SourceFile) -> Iterator[Diagnostic]:
    for statement in file.imports:
        name, target = statement.specifier, file.index.file(statement.target or "")
        if name in _NODE_RUNNERS and target and not _may_be_genuine(target):
            yield Diagnostic(
                statement.span,
                f"`{name}` resolves to {target.path}, and not to the real package",
                "remove the alias or the local package that takes its name",
                related=(Related(Span.line(1), f"stands in for `{name}`", target.path),),
                key=name,
            )


def _may_be_genuine(target: SourceFile) -> bool:
    """Types alone change nothing, and the repository may be the runner's own."""
    if target.dialect == "d.ts" or target.is_vendored:
        return True
    manifest = next(target.index.above(target.folder, "package.json"), "")
    text = target.index.read(manifest) or ""
    return '"repository"' in text and any(f'"name": "{name}"' in text for name in _NODE_RUNNERS)
