import re
from collections.abc import Iterator

from vglint.api import (
    NOT_PRODUCTION,
    PYTHON,
    Diagnostic,
    Index,
    Severity,
    Source,
    SourceFile,
    Struct,
    digest,
    fact,
    file_rule,
    once,
)

from ._camel_case import snake_case
from ._chosen_names import chosen_names

_SNAKE_FUNCTION = re.compile(rb"def _*[a-z][a-z0-9]*_[a-z0-9_]*[a-z0-9]\(")
_ROOT_CLASS = re.compile(rb"\nclass (\w+)(?:\((?:object|(?:abc\.)?ABC)?\))?:")
_CODES = {
    "function": "N802",
    "method": "N802",
    "parameter": "N803",
    "variable": "N806 N816",
    "attribute": "N815",
    "key": "",
}
_FEW = 5
_FILE_WITH_ITS_OWN_STYLE = 10


class Style(Struct, frozen=True, array_like=True):
    snake_functions: int
    camel_functions: int
    root_classes: set[str]
    """Those with no base, which no outside interface can bind."""
    camel_members: set[str]
    """Names that subclasses in other files must follow."""


@fact(PYTHON, in_tests=False)
def style(source: Source) -> Style:
    chosen = [one for one in chosen_names(source) if not one.bases]
    return Style(
        len(_SNAKE_FUNCTION.findall(source.data)),
        sum(one.what in ("function", "method") for one in chosen),
        {name.decode() for name in _ROOT_CLASS.findall(b"\n" + source.data)},
        {one.name for one in chosen if one.what in ("method", "attribute", "parameter")},
    )


@once
def _project_style(index: Index) -> Style:
    styles = [
        file.fact(style)
        for file in index.own_files
        if file.language == PYTHON and not file.roles & NOT_PRODUCTION
    ]
    return Style(
        sum(one.snake_functions for one in styles),
        sum(one.camel_functions for one in styles),
        {name for one in styles for name in one.root_classes},
        {name for one in styles for name in one.camel_members},
    )


def _in_snake_case_code(diagnostic: Diagnostic, file: SourceFile) -> Diagnostic | None:
    if file.dialect == "pyi" or file.fact(style).camel_functions >= _FILE_WITH_ITS_OWN_STYLE:
        return None
    project = _project_style(file.index)
    name, *bases = diagnostic.data.split(" ")
    if bases and (name in project.camel_members or not project.root_classes.issuperset(bases)):
        return None
    snake, camel = project.snake_functions, project.camel_functions
    is_snake_case = camel <= min(_FEW, max(snake, 1)) or 4 * camel <= snake
    return diagnostic if is_snake_case else None


@file_rule(
    "naming-convention",
    group="python",
    languages=(PYTHON,),
    severity=Severity.NOTE,
    facts=(style,),
    refine=_in_snake_case_code,
)
def naming_convention(source: Source) -> Iterator[Diagnostic]:
    """A camelCase name or dict key in a code base that uses snake_case.

    ## Why it matters
    With two spellings in use, readers and agents guess wrong: they search for `user_id`, miss
    `userId`, and add a second one. For a dict key, the wrong guess fails only at run time.

    ## Bad
    ```python
    def order_total(order):
        unitPrice = order.price
        return unitPrice * order.count
    ```

    ## Good
    ```python
    def order_total(order):
        unit_price = order.price
        return unit_price * order.count
    ```

    ## Limits
    A name that something else may dictate is left alone: overrides, members of a class with a base
    from outside the project, hooks such as `setUp`, what a decorator may publish, a name that
    mirrors a string, keyword or attribute in the file, and files that use a camelCase library such
    as Qt or Twisted.

    A key is reported only in a file with no sign of JSON, HTTP or the like, in a dict that a
    function builds, and only if its neighbours are snake_case or the dict stays in the function.

    The rule is silent where camelCase is the custom: in a project where more than a fifth of the
    functions use it, or a file where ten or more do. `noqa` and ruff's `per-file-ignores` for
    `N802`, `N803`, `N806`, `N815` or `N816` are obeyed, as is pylint's `invalid-name`.
    """
    for chosen in chosen_names(source):
        codes = [*_CODES[chosen.what].split(), "N8", "N"]
        if chosen.what == "key":  # A string's text stays out of messages and the cache.
            name, subject = digest(chosen.name), "this dict key"
            advice = "normalize it in snake_case, here and wherever it is read"
        else:
            name, subject = chosen.name, f"{chosen.what} `{chosen.name}`"
            advice = f"rename it to `{snake_case(name)}`"
        yield Diagnostic(
            source.span(chosen.node),
            f"{subject} is camelCase in a snake_case code base",
            advice,
            markers=(*(f"noqa:{code}" for code in codes), "pylint:invalid-name", "pylint:C0103"),
            key=f"{chosen.what} {name}",
            data=" ".join((name, *chosen.bases)),
        )
