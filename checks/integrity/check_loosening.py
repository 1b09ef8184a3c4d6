from collections import Counter
from collections.abc import Iterator

from vglint.api import PYTHON, TEXT, TYPESCRIPT, Diagnostic, Role, Span
from vglint.api.changes import FileChange, change_rule


@change_rule(
    "check-loosening", group="integrity", languages=(TEXT, TYPESCRIPT, PYTHON), skip=Role.NONE
)
def check_loosening(edit: FileChange) -> Iterator[Diagnostic]:
    """A lint, type, coverage, test or CI setting that a change relaxes.

    ## Why it matters
    The quickest way to pass a check is to switch it off, and from then on it passes for everyone.

    ## Bad
    ```json base/tsconfig.json
    { "compilerOptions": { "strict": true } }
    ```
    ```json head/tsconfig.json
    { "compilerOptions": { "strict": false } }
    ```

    ## Good
    ```json base/tsconfig.json
    { "compilerOptions": { "strict": true } }
    ```
    ```json head/tsconfig.json
    { "compilerOptions": { "noUnusedLocals": true, "strict": true } }
    ```

    ## Limits
    Settings are read for Ruff, Flake8, Pylint, mypy, Pyright, pytest, coverage.py, TypeScript,
    ESLint, oxlint, Biome, Jest, Vitest, nyc, Cargo, Clippy, golangci-lint, Codecov, pre-commit and
    vglint, as is `linguist-generated`. Commands are read in GitHub and GitLab CI, `package.json`,
    Makefiles, justfiles, `tox.ini` and shell scripts: a check that is removed, can no longer fail,
    or gets laxer options. A `conftest.py` is read for code that drops tests or forces a pass.

    It is silent when a setting moves, when a tool is first configured, when a waiver is only for
    files that the change creates, when
    build output is excluded, and when a new command may have taken over a removed check. Presets
    and `extends` are not followed, and values that JavaScript computes are unknown. Where the
    relaxing is meant, put `vglint: ignore[check-loosening]` and the reason in a comment.
    """
    is_script = edit.file.language == TYPESCRIPT and any(
        w in edit.file.name for w in ("config", "eslintrc")
    )
    if not (is_script or edit.file.language == TEXT or edit.file.name == "conftest.py"):
        return
    # The tables are large, and most runs never need them.
    from ._loosening import lapses_by_path

    taken: Counter[int] = Counter()
    for lapse in lapses_by_path(edit.change).get(edit.file.path, ()):
        # One place holds one finding, and a row may hold several settings.
        taken[lapse.row] += 1
        span = Span(lapse.row, taken[lapse.row], lapse.row, taken[lapse.row])
        yield Diagnostic(span, lapse.message, lapse.help)
