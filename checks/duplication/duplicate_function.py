from collections.abc import Iterator

from vglint.api import Diagnostic, Index, SourceFile, project_rule

from .._fixes.removals import import_the_original
from ._functions import FUNCTIONS, describe
from ._report import copies
from ._shapes import shapes


@project_rule(
    "duplicate-function",
    group="duplication",
    facts=(FUNCTIONS.entries, shapes),
    clustered=True,
    fix=import_the_original,
    markers=("nolint:dupl", "pylint:duplicate-code", "eslint:sonarjs/no-identical-functions"),
)
def duplicate_function(file: SourceFile, index: Index) -> Iterator[Diagnostic]:
    """A function that the project already has, perhaps under other names.

    ## Why it matters
    An agent that does not find a helper writes it again. The next fix reaches only one of the two.

    ## Bad
    ```python text.py
    def slugify(title, limit):
        words = title.strip().lower().split()
        slug = "-".join(word for word in words if word.isalnum())
        return slug[:limit].rstrip("-")
    ```
    ```python links.py
    def url_name(heading: str, most: int) -> str:
        parts = heading.strip().lower().split()
        name = "-".join(part for part in parts if part.isalnum())
        return name[:most].rstrip("-")
    ```

    ## Good
    ```python links.py
    from text import slugify
    ```

    ## Limits
    Local names, comments, annotations, layout and the wording of errors may differ, and in a
    longer body a statement or two may be added or changed. Short functions with much the same
    name may put the same calls, values and operators in any order. Bodies that exchange a call,
    literal or operator for another do different work. Small methods, bare calls and nested
    functions are not compared, nor is what an interface or a plugin loader asks for. Variants for
    a platform, version or `async`, migrations, deprecated code, and packages that cannot import
    each other are left alone. A scan reports the copies and not the one to keep; a change is
    reported when it adds to a group.
    """
    for function in FUNCTIONS.suspects(file):
        if not function.entry.is_component:
            yield from copies(FUNCTIONS, function, describe)
