import re
from collections.abc import Iterator

from vglint.api import (
    NOT_PRODUCTION,
    TYPESCRIPT,
    Diagnostic,
    Node,
    Role,
    Severity,
    Source,
    SourceFile,
    file_rule,
)
from vglint.languages.typescript.scopes import FUNCTIONS, GLOBAL_OBJECTS, is_shadowed
from vglint.model.paths import join

from .._habits import unless_a_habit
from ._logging import is_logging_module, is_meant, reports_an_error

_USE = re.compile(
    rb"""console(?: as any\)|!)?\s*+(?:\??\.\s*+|(?:\?\.)?\[["'`])(log|debug)\b(?:["'`]\])?"""
)
_ACCESSES = ("member_expression", "subscript_expression")
_NAMES = ("identifier", "property_identifier")
_CALLS_ITS_ARGUMENT = ("then", "forEach")
_IN_A_SCRIPT = "script"
_ENTRY_POINTS = ("app", "index", "main", "server")


def _unless_its_job(diagnostic: Diagnostic, file: SourceFile) -> Diagnostic | None:
    is_run_by_hand = "migrations" in file.folder.split("/") or (
        diagnostic.data == _IN_A_SCRIPT
        and file.index.is_file(join(file.folder, "package.json"))
        and file.name.partition(".")[0] not in _ENTRY_POINTS
    )
    if is_run_by_hand or is_logging_module(file.path):
        return None
    return unless_a_habit(diagnostic, file, "console-residue")


@file_rule(
    "console-residue",
    group="typescript",
    languages=(TYPESCRIPT,),
    aliases=("TS-03",),
    skip=NOT_PRODUCTION | Role.CLI,
    markers=("eslint:no-console", "biome:noConsole", "biome:noConsoleLog", "deno:no-console"),
    refine=_unless_its_job,
)
def console_residue(source: Source) -> Iterator[Diagnostic]:
    """A `console.log` or `console.debug` left in production code.

    ## Why it matters
    Output that was added to chase a bug goes on to leak data into users' consoles and servers'
    logs, and cannot be switched off.

    ## Bad
    ```javascript
    export function price(cents) {
      console.log("cents", cents);
      return cents / 100;
    }
    ```

    ## Good
    ```javascript
    export function price(cents) {
      return cents / 100;
    }
    ```

    ## Limits
    A `console.log` of an error is only a note, and so is any in a project where ten other files
    have one.

    `console.error`, `warn` and `info` are taken as meant, and an alias of `console.log` is not
    followed. The rule is silent in command-line programs (a shebang, a package with `bin`, a `cli`
    file or folder, use of `process.argv`); in migrations and in loose scripts beside
    `package.json`; in files that colour text for a terminal; in files that are named for
    logging, and in functions that only print; on a server's "listening on" line; and behind a
    switch such as `debug`, `options.verbose` or `import.meta.env.DEV`. A file that logs repeatedly
    under one `[Tag]`, or under `if (verbose)`, is taken to use the console as its log. So is an
    `else` that logs what a missing callback would have been given.
    """
    for match in _USE.finditer(source.data):
        access = source.node_at(match.end() - 1, *_ACCESSES)
        if access is None or access.end_byte != match.end() or not _is_called(source, access):
            continue
        if not _is_global_console(source, match.start()) or is_meant(source, access):
            continue
        span, name = source.span_between(*match.span()), f"`console.{match[1].decode()}`"
        if reports_an_error(source, access):
            # To remove it would be to swallow the error.
            advice = "use `console.error`, or the project's logger"
            yield Diagnostic(span, f"{name} reports an error", advice, severity=Severity.NOTE)
        else:
            yield Diagnostic(
                span,
                f"{name} left in production code",
                "remove it, or use the project's logger if the message must stay",
                data=_IN_A_SCRIPT if _is_in_a_script(source, access) else "",
            )


def _is_in_a_script(source: Source, access: Node) -> bool:
    """At the top level of a file that offers nothing to other code, and is not for a browser."""
    is_module = source.has(b"export", b"document.", b"window.")
    return not is_module and source.enclosing(access, *FUNCTIONS) is None


def _is_called(source: Source, access: Node) -> bool:
    call = source.enclosing(access, "call_expression")
    function = call.child_by_field_name("function") if call else None
    if call is None or function is None:
        return False
    if function == access:
        return True
    arguments = call.child_by_field_name("arguments")
    is_callback = arguments is not None and arguments.named_children[:1] == [access]
    return is_callback and source.field(function, "property") in _CALLS_ITS_ARGUMENT


def _is_global_console(source: Source, offset: int) -> bool:
    name = source.root.descendant_for_byte_range(offset, offset + 1)
    if name is None or name.type not in _NAMES or source.text(name) != "console":
        return False
    if name.type == "identifier":
        return not is_shadowed(source, name)
    member = source.enclosing(name, "member_expression")
    owner = member.child_by_field_name("object") if member else None
    return (
        owner is not None
        and source.text(owner) in GLOBAL_OBJECTS
        and not is_shadowed(source, owner)
    )
