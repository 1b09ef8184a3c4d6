from collections.abc import Iterator

from vglint.api import NOT_OURS, PYTHON, TEXT, Diagnostic, Severity, Span
from vglint.api.changes import FileChange, change_rule
from vglint.model.resolution import Dependency
from vglint.syntax.dialects import manifest_language

_CONFIRM = "before you install it, make sure that it is real: `vglint check --base HEAD --registry`"


@change_rule("phantom-package", group="invented", languages=(TEXT, PYTHON), skip=NOT_OURS)
def phantom_package(edit: FileChange) -> Iterator[Diagnostic]:
    """A dependency that a change declares, and that nothing shows to be real.

    ## Why it matters
    Declaring an invented package quiets `phantom-import`, and the next install fetches whatever a
    squatter has published under that name.

    ## Bad
    ```text base/requirements.txt
    flask
    ```
    ```text head/requirements.txt
    flask
    reqeusts
    ```

    ## Good
    ```text base/requirements.txt
    flask
    ```
    ```text head/requirements.txt
    flask>=3
    ```

    ## Limits
    With no network, it is a warning if the name is one slip from a popular or declared package,
    or if the manifest has a lock file or an environment and the package is in neither. For a
    popular package, and where there is no such evidence, it is a note.

    With `--registry`, a package or version that the index lacks is an error, and a package under
    30 days old is a warning. See docs/dependencies.md.
    """
    if not (language := manifest_language(edit.file.path)):
        return
    # Most changes touch no manifest, and have no use for these tables.
    from vglint.packages.names import meant_instead, normalised

    from ._declared import declared_in, newly_asked, verdicts

    request, declared = edit.change.request, declared_in(edit.change.before, language)
    for one in newly_asked(edit):
        name = normalised(language, one.name)
        verdict = (
            verdicts(edit.change)[edit.file.path, one] if request and request.registry else None
        )
        meant = meant_instead(language, name, declared)
        advice = f"did you mean `{meant}`?" if meant else ""
        is_told = verdict and verdict.level is not Severity.NOTE
        if (
            verdict
            and is_told
            and verdict.level
            and (verdict.level is Severity.ERROR or name not in declared)
        ):
            level, fact = verdict
            advice = advice or "use a package and a version that are known to be sound"
        elif name in declared or (is_told and not meant):
            continue
        else:
            level, fact = _offline(edit, language, one, meant)
            fact += f"; {verdict.fact}" if verdict and verdict.fact else ""
        if level:
            message = f"`{one.name}` {fact}"
            yield Diagnostic(
                _span(edit, one), message, advice or _CONFIRM, severity=level, key=name
            )


def _offline(
    edit: FileChange, language: str, one: Dependency, meant: str
) -> tuple[Severity | None, str]:
    from vglint.packages.evidence import records_of
    from vglint.packages.names import is_popular, normalised

    from ._declared import dependencies_of

    records = list(records_of(edit.file, language))
    is_recorded = any(record.has(normalised(language, one.name)) for record in records)
    if meant:
        level = Severity.NOTE if is_recorded else Severity.WARNING
        return level, f"is new, and is one slip away from `{meant}`"
    if is_recorded:
        return None, ""
    older = [
        normalised(language, old.name) for old in dependencies_of(edit.before) if old.is_locked
    ]
    if kept := [record.name for record in records if one.is_locked and record.covers(older)]:
        level = Severity.NOTE if is_popular(language, one.name) else Severity.WARNING
        return level, f"is declared, but is not in {' or '.join(kept)}"
    return Severity.NOTE, "is new, and no lock file or environment confirms it"


def _span(edit: FileChange, one: Dependency) -> Span:
    """One column, since the rest of the line may hold an address with a password."""
    line = "".join(edit.file.lines[one.row - 1 : one.row])
    column = max(0, line.find(one.name)) + 1
    return Span(one.row, column, one.row, column)
