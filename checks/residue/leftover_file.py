import re
from collections.abc import Iterator

from vglint.api import CODE, NOT_OURS, TEXT, Diagnostic, Role, Severity, SourceFile, Span
from vglint.api.changes import FileChange, change_rule
from vglint.index.mentions import mentions
from vglint.model.paths import join
from vglint.model.words import word_set, words_of

_BACKUP = re.compile(
    r"[._ -](?:bak|backup|bkp|orig|old|copy|broken|tmp)[\d_-]*(?=\.\w+$|$)|~$", re.I
)
_FROM_A_TOOL = re.compile(r"\.(?:bak|backup|orig|rej|swp|log)$|^nohup\.out$")
_THROWAWAY = word_set("debug tmp temp scratch repro reproduce")
_ONE_OFF = word_set("test check verify fix quick try simple")
_REPORT = word_set(
    "summary report complete completed completion fix fixes applied progress results findings"
)


@change_rule(
    "leftover-file", group="residue", languages=(*CODE, TEXT), any_file=True, skip=NOT_OURS
)
def leftover_file(edit: FileChange) -> Iterator[Diagnostic]:
    """A backup, a throwaway script or a report of the work, which a change adds.

    ## Why it matters
    It was of use while the work went on. Once committed, it goes stale and misleads whoever
    finds it by a search.

    ## Bad
    ```python base/shop/cart.py
    LIMIT = 10
    ```
    ```python head/shop/cart.py
    LIMIT = 20
    ```
    ```python head/shop/cart_old.py
    LIMIT = 10
    ```

    ## Good
    ```python base/shop/cart.py
    LIMIT = 10
    ```
    ```python head/shop/cart.py
    LIMIT = 20
    ```

    ## Limits
    A file is judged by its name and place, and only if no other file names it.

    - A backup is named as the file beside it, with `.bak`, `_old` or the like. Logs count too.
    - A script starts with `debug_`, `tmp_` or the like, and lies in the project's root. One that
      starts with `test_`, `check_` or `fix_` there is a note.
    - A report has a name such as `FIX_SUMMARY.md`, and lies in the root.

    Where the folder already has two files of the same sort, it is a note.
    """
    file = edit.file
    if edit.before or not (found := _sort_of(file)) or _is_named_elsewhere(file):
        return
    what, level = found
    earlier = edit.change.before
    others = (earlier.file(join(file.folder, name)) for name in earlier.children(file.folder))
    is_usual = sum(_sort_of(one) == found for one in others if one) > 1
    yield Diagnostic(
        Span.line(1),
        f"this new file looks like {what}, and nothing refers to it",
        "delete it, or keep it out of the repository",
        severity=Severity.NOTE if is_usual else level,
        key="leftover",
    )


def _sort_of(file: SourceFile) -> tuple[str, Severity] | None:
    original = _BACKUP.sub("", file.name)
    if original != file.name and original in file.index.children(file.folder):
        return f"a copy of `{original}`", Severity.WARNING
    if _FROM_A_TOOL.search(file.name):
        return None if Role.TEST in file.roles else ("a backup or a log", Severity.WARNING)
    stem, _, suffix = file.name.rpartition(".")
    words = words_of(stem)
    if file.folder or not words:
        return None
    if suffix in ("md", "txt") and not _REPORT.isdisjoint(words):
        return "a report of the work", Severity.WARNING if words[1:] else Severity.NOTE
    # Go and Rust compile every file of a package without anyone naming it.
    if suffix in ("py", "js", "mjs", "cjs", "ts", "sh") and "." not in stem:
        if words[0] in _THROWAWAY:
            return "a throwaway script", Severity.WARNING
        has_a_suite = any(map(file.index.is_folder, ("tests", "test")))
        if words[0] in _ONE_OFF and words[1:] and has_a_suite:
            return "a throwaway script", Severity.NOTE
    return None


def _is_named_elsewhere(file: SourceFile) -> bool:
    """One leftover that names another does not keep it."""
    is_by_stem = file.language in CODE or file.name.endswith(".md")
    word = file.name.rpartition(".")[0] if is_by_stem else file.name
    return any(
        one is not file and mentions(one, word) and not _sort_of(one)
        for one in file.index.own_files
    )
