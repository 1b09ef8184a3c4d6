from collections import Counter
from collections.abc import Iterator

from vglint.api import (
    GO,
    NOT_PRODUCTION,
    PYTHON,
    RUST,
    TYPESCRIPT,
    Diagnostic,
    Index,
    Role,
    Severity,
    Source,
    SourceFile,
    fact,
    file_rule,
    once,
    replace,
)
from vglint.model.words import words_of

from .._fixes.removals import remove_the_print
from ._prints import go, python, rust, typescript
from ._prints.purpose import (
    Wording,
    in_context,
    is_meant,
    is_tagged_debug,
    wording,
)
from ._prints.sites import Site

_PRINTING = {
    PYTHON: python.PRINTING,
    RUST: rust.PRINTING,
    GO: go.PRINTING,
    TYPESCRIPT: typescript.PRINTING,
}
_SKIP = NOT_PRODUCTION | Role.CLI
_FILES_IN_A_HABIT = 3
_PRINTS_IN_A_HABIT = 8


@once
def _sites(source: Source) -> list[Site]:
    return list(_PRINTING[source.language].sites(source))


@fact(PYTHON, RUST, GO, in_tests=False)
def output_count(source: Source) -> int:
    return sum(wording(site) is not Wording.TELLTALE for site in _sites(source))


@once
def _printing_files(index: Index, language: str) -> Counter[str]:
    """How many files of each package or crate print, besides its commands."""
    return Counter(
        _PRINTING[language].unit(file).folder
        for file in index.own_files
        if file.language == language and not file.roles & _SKIP and file.fact(output_count)
    )


def _unless_a_command_speaks(diagnostic: Diagnostic, file: SourceFile) -> Diagnostic | None:
    style, _, name = diagnostic.data.partition(" ")
    if file.language == GO and go.package_defines(file.index, file.folder, name):
        return None
    if style == Wording.SENTENCE or (style == Wording.TERSE and not file.index.in_change):
        # Nobody has removed it, and in kept code most such prints are meant.
        diagnostic = replace(diagnostic, severity=Severity.NOTE)
    unit = _PRINTING[file.language].unit(file)
    if style == Wording.TELLTALE or not unit.serves_a_command:
        return diagnostic
    is_output = (
        style == Wording.SENTENCE
        or "cli" in words_of(file.name)
        or file.fact(output_count) >= _PRINTS_IN_A_HABIT
        or _printing_files(file.index, file.language)[unit.folder] >= _FILES_IN_A_HABIT
    )
    return None if is_output else diagnostic


@file_rule(
    "debug-print",
    group="residue",
    facts=(output_count,),
    refine=_unless_a_command_speaks,
    fix=remove_the_print,
)
def debug_print(source: Source) -> Iterator[Diagnostic]:
    """A print or debugger trap left in code whose job is not to print.

    ## Why it matters
    A stray print corrupts the output of whatever program calls the code, leaks values into logs,
    and cannot be switched off. A debugger trap stops the program until somebody answers it.

    | language | prints | reported in commands too |
    |---|---|---|
    | Python | `print`, `pprint` | `breakpoint()`, `pdb.set_trace()` and the like |
    | Rust | `println!`, `print!` | `dbg!` |
    | Go | `fmt.Print*`, `print`, `println` | `spew.Dump` and the like, `runtime.Breakpoint` |
    | TypeScript | see `console-residue` | `debugger` |

    ## Bad
    ```python
    def total(prices):
        print("prices", prices)
        return sum(prices)
    ```

    ## Good
    ```python
    def total(prices):
        logger.debug("prices %s", prices)
        return sum(prices)
    ```

    ## Limits
    A print that says `DEBUG` or dumps a value is a warning, and a whole sentence is a note. Any
    other is a warning in the change that adds it, and a note in a scan of the whole project.

    Printing is taken to be the point in commands and scripts; behind a `verbose` or `debug` switch;
    when it names a stream or explains a Go `panic`; and in a function that does little else, asks
    for input, exits, or prints five times or more.

    In a package that serves one of the project's commands, a whole sentence counts as output, with
    the prints that continue it, and so does any print once three of its files print, or the file
    prints eight times. One that says `DEBUG` or dumps a value (`{x=}`, `x: {:?}`, `%+v`) is still
    reported there. One that opens with the tag `DEBUG` is reported in commands too.

    `noqa: T201`, `noqa: T100`, `#[allow(clippy::print_stdout)]`, `#[allow(clippy::dbg_macro)]`,
    `//nolint:forbidigo` and `eslint-disable no-debugger` are obeyed.
    """
    printing = _PRINTING[source.language]
    sites = [site for site in _sites(source) if not is_meant(source, site, printing)]
    for site, style in in_context(sites):
        is_leftover = site.only_debugs or is_tagged_debug(site)
        if is_leftover:
            message, advice = f"`{site.name}` is left over from debugging", "remove it"
            if site.name == "dbg!":
                advice = "remove `dbg!`, keeping its argument if the value is used"
        else:
            message = f"`{site.name}` writes to the terminal from code that is not a command"
            advice = f"remove it, or use {printing.logger} if the message is worth keeping"
        yield Diagnostic(
            source.span(site.node),
            message,
            advice,
            skip=None if is_leftover else Role.CLI,
            markers=site.markers,
            data=f"{style} {site.name}",
        )
