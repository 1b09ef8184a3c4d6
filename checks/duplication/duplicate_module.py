import re
from collections.abc import Iterator

from vglint.api import NOT_PRODUCTION, Diagnostic, Related, SourceFile
from vglint.api.changes import FileChange, change_rule
from vglint.index.change import edit_of

from ._module_names import file_title, namesakes
from ._module_overlap import (
    Subject,
    implement_one_interface,
    offerings,
    redone,
)
from ._tokens import plain_tokens
from ._variants import are_files_kept_apart

_MOST_NAMED = 3
_DEPRECATED = re.compile(r"deprecat", re.IGNORECASE)
_HEADER_ROWS = 5


@change_rule("duplicate-module", group="duplication")
def duplicate_module(edit: FileChange) -> Iterator[Diagnostic]:
    """A new file that redoes one that the project keeps.

    ## Why it matters
    An agent that is asked to improve a module often writes a second one beside it. Callers are
    then split between the two, and nobody knows which to mend.

    ## Bad
    ```python base/auth.py
    def login(name, password): ...
    def logout(session): ...
    ```
    ```python head/auth.py
    def login(name, password): ...
    def logout(session): ...
    ```
    ```python head/auth_service.py
    class AuthService:
        def login(self, name, password, code): ...
        def logout(self, session): ...
    ```

    ## Good
    ```python base/auth.py
    def login(name, password): ...
    def logout(session): ...
    ```
    ```python head/auth.py
    def login(name, password, code): ...
    def logout(session): ...
    ```

    ## Limits
    The names must be the same but for words such as `new`, `v2`, `enhanced` or `service`, and
    the files must define much the same functions and types; their bodies are not compared. Left
    alone are a file that uses the original or is used by it, a replacement whose original is
    deleted or deprecated, files that implement one interface or follow their folder's convention,
    `v2` beside `v1`, variants for a platform, and packages that cannot import each other.
    """
    if edit.before or not (new := edit.after) or not offerings(new):
        return
    overlaps = {old: redone(new, old) for old in namesakes(new) if _stands(old)}
    for old in sorted(overlaps, key=lambda old: (-len(overlaps[old]), len(old.path), old.path)):
        if _is_enough(new, old, overlaps[old]) and not _are_meant_as_two(new, old, overlaps[old]):
            yield _diagnostic(new, old, overlaps[old])
            return


def _stands(file: SourceFile) -> bool:
    is_new = file.is_edited and file.before is None
    return not is_new and not file.roles & NOT_PRODUCTION


def _is_enough(new: SourceFile, old: SourceFile, shared: set[Subject]) -> bool:
    """The less the file's name admits, the more its definitions must show."""
    title = file_title(new)
    fewest = min(len(offerings(new)), len(offerings(old)))
    if title.is_second_try and title.subject in shared:
        return True
    # `NewUser` beside `User` shares that word by its name alone.
    telling = sum(subject - {"prop"} != title.subject for subject in shared)
    if title.is_marked:
        return telling >= (1 if title.is_second_try else 2) and 3 * len(shared) >= fewest
    return telling >= 2 and 2 * len(shared) >= fewest


def _are_meant_as_two(new: SourceFile, old: SourceFile, shared: set[Subject]) -> bool:
    return (
        are_files_kept_apart(new, old)
        or (file_title(new).is_numbered and file_title(old).is_numbered)
        or _is_deprecated(old)
        or _uses(new, old, shared)
        or _uses(old, new, shared)
        or implement_one_interface(new, old)
    )


def _is_deprecated(file: SourceFile) -> bool:
    rows = {*range(1, _HEADER_ROWS + 1), *(edit.added_rows if (edit := edit_of(file)) else ())}
    return any(_DEPRECATED.search(line) for row, line in enumerate(file.lines, 1) if row in rows)


def _uses(user: SourceFile, used: SourceFile, shared: set[Subject]) -> bool:
    """A Go package's files, and those behind a barrel, use each other by name alone."""
    if any(one.target in (used.path, used.folder) for one in user.imports):
        return True
    theirs = {one.name for subject in shared if not (one := offerings(used)[subject]).parent}
    theirs -= {one.name for one in user.definitions}
    return not theirs.isdisjoint(plain_tokens("\n".join(user.lines), user.language))


def _diagnostic(new: SourceFile, old: SourceFile, shared: set[Subject]) -> Diagnostic:
    originals = [one for subject, one in offerings(old).items() if subject in shared]
    names = ", ".join(f"`{one.name}`" for one in originals[:_MOST_NAMED])
    more = f" and {len(originals) - _MOST_NAMED} more" if len(originals) > _MOST_NAMED else ""
    return Diagnostic(
        next(one.span for subject, one in offerings(new).items() if subject in shared),
        f"this new file redoes {old.path}, which already has {names}{more}",
        f"make the change in {old.path}, or delete that file if this one replaces it",
        related=tuple(
            Related(one.span, f"`{one.name}` is defined here", old.path)
            for one in originals[:_MOST_NAMED]
        ),
        key=old.path,
    )
