from collections.abc import Iterator

from vglint.api import (
    GO,
    NOT_PRODUCTION,
    PYTHON,
    TYPESCRIPT,
    Definition,
    Diagnostic,
    Kind,
    Role,
    Severity,
    SourceFile,
    once,
)
from vglint.api.changes import Change, FileChange, change_rule
from vglint.model.words import words_of

_RUNS = (Kind.FUNCTION, Kind.METHOD, Kind.CLASS)
_PEERS_ASKED = 12
_FEWEST_PEERS = 3


@change_rule("unwired-code", group="residue", markers=("allow:dead_code", "nolint:unused"))
def unwired_code(edit: FileChange) -> Iterator[Diagnostic]:
    """A function, type or module that a change adds, and that nothing but its tests uses.

    ## Why it matters
    The feature or the fix is written and tested, and the product never runs it.

    ## Bad
    ```python base/shop/orders.py
    def place(order):
        order.save()
    ```
    ```python head/shop/orders.py
    def _check_stock(order):
        order.reserve()


    def place(order):
        order.save()
    ```

    ## Good
    ```python base/shop/orders.py
    def place(order):
        order.save()
    ```
    ```python head/shop/orders.py
    def _check_stock(order):
        order.reserve()


    def place(order):
        _check_stock(order)
        order.save()
    ```

    ## Limits
    Any other mention of the name counts as a use, except in a comment, an import, prose or a test.
    Left alone are what is decorated, a default export, a subclass, a method that a trait or a
    library's class may call, and what resembles older code that nothing names either.

    A type is a note. So is a name that another project could import, and then only if the project
    itself uses most of the older names beside it. An agent hears of these when it stops, and not
    while it works.
    """
    file = edit.after
    if file is None or file.dialect in ("pyi", "d.ts", "ipynb"):
        return
    known = _defined_before(edit.change)
    kinds = (*_RUNS, Kind.ENUM, Kind.INTERFACE)
    added = [one for one in file.definitions if one.kind in kinds and one.name not in known]
    if not added:
        return
    # They load the semantic layer, which most changes have no need of here.
    from ._outside_users import is_called_from_outside
    from ._uses import Use, is_loaded, use_of

    idle = {one: use for one in added if (use := use_of(file, one)) is not Use.REAL}
    if file.language in (PYTHON, TYPESCRIPT) and (idle or not edit.before) and not is_loaded(file):
        if not edit.before and _is_an_orphan(file):
            yield _about_the_module(file, added[0])
            return
        # Something out of sight loads the file, and so may use what it exports.
        idle = {one: use for one, use in idle.items() if not one.exported or one.parent}
    owners = {one.name for one in idle if not one.parent}
    for one, use in idle.items():
        if one.parent in owners or is_called_from_outside(file, one):
            continue
        if level := _level(file, one, known):
            who = "only tests use" if use is Use.IN_TESTS else "nothing uses"
            yield Diagnostic(
                one.span,
                f"{who} the new `{one.qualified_name}`",
                "use it where the product needs it, or remove it",
                severity=level,
                key=one.qualified_name,
            )


@once
def _defined_before(change: Change) -> set[str]:
    return {one.name for edit in change.files if edit.before for one in edit.before.definitions}


def _level(file: SourceFile, definition: Definition, known: set[str]) -> Severity | None:
    """Older definitions of the same sort show whether the project is their only user."""
    from ._outside_users import is_called_from_outside, may_be_published
    from ._uses import Use, use_of

    peers = [*_peers(file, definition, known)][:_PEERS_ASKED]
    peers = [(home, one) for home, one in peers if not is_called_from_outside(home, one)]
    idle = [one for home, one in peers if use_of(home, one) is not Use.REAL]
    is_usual = 3 * len(idle) > len(peers)
    if may_be_published(file, definition):
        return Severity.NOTE if not is_usual and len(peers) >= _FEWEST_PEERS else None
    verb = words_of(definition.name)[:1]
    is_dynamic = definition.parent and file.language in (PYTHON, TYPESCRIPT)
    if is_dynamic and any(words_of(one.name)[:1] == verb for one in idle):
        return None  # The name may be put together as the program runs: `on_` and an event.
    return Severity.WARNING if definition.kind in _RUNS and not is_usual else Severity.NOTE


def _peers(
    file: SourceFile, new: Definition, known: set[str]
) -> Iterator[tuple[SourceFile, Definition]]:
    for home in [file, *_neighbours(file)] if file.language == GO or not file.before else [file]:
        for one in home.definitions:
            is_alike = one.exported == new.exported and bool(one.parent) == bool(new.parent)
            if is_alike and one.kind in _RUNS and (one.name in known or not home.is_edited):
                yield home, one


def _neighbours(file: SourceFile) -> list[SourceFile]:
    paths = (f"{file.folder}/{name}".lstrip("/") for name in file.index.children(file.folder))
    return [
        one
        for one in filter(None, map(file.index.file, sorted(paths)))
        if one is not file and one.language == file.language and not one.roles & NOT_PRODUCTION
    ]


def _is_an_orphan(file: SourceFile) -> bool:
    """Where older files beside it are not imported either, something loads them by their place."""
    from ._outside_users import may_be_published
    from ._uses import is_loaded

    older = [
        one
        for one in _neighbours(file)
        if (one.before or not one.is_edited) and not one.name.startswith(("__", "index.", "main."))
    ]
    namesakes = filter(None, map(file.index.file, file.index.named(file.name)[:_PEERS_ASKED]))
    return (
        len(older) > 1
        and Role.CLI not in file.roles
        and not any(may_be_published(file, one) for one in file.definitions if not one.parent)
        and all(is_loaded(one) for one in namesakes if one is not file)
        and 4 * sum(map(is_loaded, older[:_PEERS_ASKED])) > 3 * len(older[:_PEERS_ASKED])
    )


def _about_the_module(file: SourceFile, first: Definition) -> Diagnostic:
    return Diagnostic(
        first.span,
        f"nothing in the product imports the new `{file.name}`",
        "use it where the product needs it, or remove it",
        key="module",
    )
