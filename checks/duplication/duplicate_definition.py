from collections.abc import Iterator

from vglint.api import (
    NOT_OURS,
    Diagnostic,
    Index,
    Related,
    Role,
    Severity,
    SourceFile,
    project_rule,
)
from vglint.semantic.faults import faults_of, span_at
from vglint.semantic.language import evaluator_of, source_of


@project_rule(
    "duplicate-definition",
    group="duplication",
    severity=Severity.ERROR,
    skip=NOT_OURS | Role.FIXTURE,
    markers=(
        "noqa:F811",
        "type:no-redef",
        "pylint:function-redefined",
        "eslint:no-redeclare",
        "eslint:no-dupe-class-members",
    ),
)
def duplicate_definition(file: SourceFile, index: Index) -> Iterator[Diagnostic]:
    """A name that is defined twice in one scope.

    ## Why it matters
    In Python and JavaScript the second silently replaces the first, so a fix to the first does
    nothing, and a test of that name never runs. In Go and Rust the build fails.

    ## Bad
    ```python
    def total(cart):
        return sum(cart)


    def total(cart):
        return len(cart)
    ```

    ## Good
    ```python
    def total(cart):
        return sum(cart)


    def size(cart):
        return len(cart)
    ```

    ## Limits
    Overloads, accessors, merged declarations, and definitions in different branches, builds or
    `cfg`s are not reported. Nor is one that is used before it is replaced, or that has a decorator
    which may register it. Variables are reported only where the build would fail. A
    notebook of several cells, or a component with several scripts, may define a name again.
    """
    advice = "keep one of them, or give this one a name of its own"
    for one in faults_of(file).redefinitions:
        if (embedded := source_of(file).embedded) and embedded.parts > 1:
            return
        first = Related(span_at(file, one.first_offset), "the first is here")
        message = f"`{one.name}` is defined twice"
        yield Diagnostic(span_at(file, one.offset), message, advice, related=(first,), key=one.name)
    for own, other, span in evaluator_of(index, file.language).clashes(file):
        first = Related(span, "the other is here", other.path)
        message = f"`{own.qualified_name}` is also defined in {other.name}"
        yield Diagnostic(own.span, message, advice, related=(first,), key=own.qualified_name)
