from collections.abc import Iterator

from vglint.api import Diagnostic, Index, Options, SourceFile, project_rule

from ._report import copies
from ._search import Search
from ._shapes import may_match, shapes
from ._types import Type, are_copies


class AllowedTypes(Options, frozen=True):
    allow: tuple[str, ...] = ()


def _matches(one: Type, other: Type) -> bool:
    is_allowed = any(each.name in each.file.options(AllowedTypes).allow for each in (one, other))
    return not is_allowed and are_copies(one, other)


def _describe(copy: Type, kept: Type) -> str:
    likeness = "the same" if copy.entry.fields == kept.entry.fields else "much the same"
    return f"`{copy.name}` has {likeness} members as `{kept.name}` in {kept.file.path}"


_TYPES = Search(shapes, may_match, _matches, lambda one: frozenset(one.entry.fields.items()))


@project_rule(
    "duplicate-type",
    group="duplication",
    aliases=("RS-05",),
    facts=(shapes,),
    options=AllowedTypes,
    clustered=True,
)
def duplicate_type(file: SourceFile, index: Index) -> Iterator[Diagnostic]:
    """A type that is defined twice in one package or workspace.

    ## Why it matters
    A field that is added to one is missing from the other, and code grows to convert between them.

    ## Bad
    ```typescript src/cart.ts
    export interface Item { sku: string; quantity: number }
    ```
    ```typescript src/checkout.ts
    export interface Item { quantity: number; sku: string }
    ```

    ## Good
    ```typescript src/checkout.ts
    import type { Item } from "./cart";
    ```

    ## Options
    `allow` lists the names of types that are meant to be defined twice.
    `.vibeguard-duplicate-types-allowlist` adds to it.

    ## Limits
    Two types with one name must be the same, but for a field or so that one of them lacks; under
    different names they must have five or more members, all identical, and be in different files.
    Left alone are small private types, classes whose methods do different work, forms of one thing
    (`UserRow` and `UserResponse`, or a type and the way it is sent), a mirror that says it is one,
    folders that repeat a whole API, variants for a platform or version, and packages that cannot
    import each other.
    """
    for type_ in _TYPES.suspects(file):
        yield from copies(_TYPES, type_, _describe)
