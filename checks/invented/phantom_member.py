from collections.abc import Iterator

from vglint.api import Diagnostic, Index, Severity, SourceFile, project_rule
from vglint.semantic.faults import faults_of
from vglint.semantic.language import evaluator_of

from .._fixes.names import take_the_name
from ._names import NOT_RUN, advice_for_change, meant


@project_rule(
    "phantom-member",
    group="invented",
    severity=Severity.ERROR,
    skip=NOT_RUN,
    unsteady=True,
    fix=take_the_name,
    markers=(
        "type:attr-defined",
        "type:union-attr",
        "pylint:no-member",
        "pyright:reportAttributeAccessIssue",
        "ty:unresolved-attribute",
    ),
)
def phantom_member(file: SourceFile, index: Index) -> Iterator[Diagnostic]:
    """A method, field, enum member or associated item that a value's type lacks.

    ## Why it matters
    It is an invented API, a habit from another language, or something that a change has just
    removed.

    ## Bad
    ```python
    items = []
    items.push(1)
    ```

    ## Good
    ```python
    items = []
    items.append(1)
    ```

    ## Limits
    A type is known only from `self` or `this`, a constructor, a literal, an annotation, a declared
    or plainly returned result, a field, or an element of a known container. A type that may have
    members which cannot be seen is never said to lack one: see docs/names.md.
    """
    evaluator = evaluator_of(index, file.language)
    for name, span, receiver in faults_of(file).members:
        owner = receiver.declaration.name
        is_own = receiver.namespace.is_own
        written = owner if is_own else receiver.full_name.removeprefix("builtins.")
        listing = f"; `vglint members {written}` lists what it has" if written else ""
        hint, real = meant(file, name, evaluator.member_names(receiver))
        advice = (advice_for_change(file), hint)
        yield Diagnostic(
            span,
            f"{f'`{owner}`' if owner else 'this value'} has no `{name}`",
            "; ".join(filter(None, advice)) or f"{'add it, or ' * is_own}use a real one{listing}",
            key=f"{owner} {name}",
            meant=real,
        )
