import re
from collections import defaultdict
from collections.abc import Iterator

from vglint.api import (
    GO,
    Definition,
    Diagnostic,
    Index,
    Kind,
    Related,
    SourceFile,
    once,
    project_rule,
)
from vglint.languages.go.evaluator import type_name

from ._goroutines.launches import Callee, Launch, launches
from ._goroutines.routines import Routine, routines
from ._goroutines.startup import is_startup
from ._package import go_files

_ROWS_TO_LOOKUP = 15


@project_rule(
    "goroutine-leak", group="go", languages=(GO,), aliases=("GO-02",), facts=(launches, routines)
)
def goroutine_leak(file: SourceFile, index: Index) -> Iterator[Diagnostic]:
    """A goroutine whose loop has no way out, or whose send nobody may receive.

    ## Why it matters
    Nothing collects a blocked goroutine. Each call leaves one more behind, with all that it holds.

    ## Bad
    ```go
    package shop

    func Watch(ticker *time.Ticker, poll func()) {
        go func() {
            for range ticker.C {
                poll()
            }
        }()
    }
    ```

    ## Good
    ```go
    package shop

    func Watch(ctx context.Context, ticker *time.Ticker, poll func()) {
        go func() {
            for {
                select {
                case <-ctx.Done():
                    return
                case <-ticker.C:
                    poll()
                }
            }
        }()
    }
    ```

    ## Limits
    The goroutine is a literal, or a function or method of the same package. Any `return`, `panic`
    or jump out of a loop is a way out, however unlikely. Sends are judged only on unbuffered
    channels that stay in the function that makes them. A goroutine is meant to last as long as the
    process if it starts under `sync.Once`, once for each key of a cache, beside `signal.Notify`, or
    in code of its package that only `main`, `init` or a command's `Run` reaches.
    """
    for launch in file.fact(launches):
        if leak := _endless_loop(file, launch) or _stranded_send(file, launch):
            is_program = ("main", "") in _functions(index, file.folder)
            if not is_startup(launch.once_in, go_files(index, file.folder), is_program=is_program):
                yield leak


def _endless_loop(file: SourceFile, launch: Launch) -> Diagnostic | None:
    run = [("this goroutine", file, launch.routine)]
    run += ((f"`{callee.name}`", *_resolve(file, callee)) for callee in launch.callees)
    for subject, home, routine in run:
        if routine and routine.endless_loop and not _feeds_a_cache(file, launch):
            return Diagnostic(
                launch.span,
                f"the loop in {subject} has no way out, so the goroutine never ends",
                "`return` from the loop on `<-ctx.Done()` or when a stop channel closes",
                related=(Related(routine.endless_loop, "the loop", home.path),),
            )
    return None


def _feeds_a_cache(file: SourceFile, launch: Launch) -> bool:
    """It starts once for each key: just after a store into a map that was found to lack it."""
    above = "\n".join(file.lines[max(0, launch.span.row - _ROWS_TO_LOOKUP) : launch.span.row - 1])
    stored = re.search(r"\t([\w.]+\[\w+\]) = \w+\s*\Z", above)
    return bool(stored and re.search(rf"= {re.escape(stored[1])}; \w+ \{{\s*return\b", above))


def _stranded_send(file: SourceFile, launch: Launch) -> Diagnostic | None:
    routine = launch.routine
    if routine is None and launch.callees:
        routine = _resolve(file, launch.callees[0])[1]
    for desertion in launch.desertions:
        if desertion.position is None or any(
            send.position == desertion.position and send.repeats >= desertion.needs_repeats
            for send in (routine.sends if routine else ())
        ):
            return Diagnostic(
                launch.span,
                f"this goroutine blocks for ever if nobody receives from `{desertion.channel}`",
                f"give `{desertion.channel}` a buffer with room for every send",
                related=(Related(desertion.exit, "the receiver can leave here"),),
            )
    return None


def _resolve(file: SourceFile, callee: Callee) -> tuple[SourceFile, Routine | None]:
    """Only a sole definition is known to be the one that runs."""
    receiver: str | None = ""
    if callee.receiver is not None:
        package, _, receiver = type_name(file, callee.receiver).rpartition(".")
        # Whatever its receiver, a method with a private name is declared in this package.
        if not callee.name[:1].isupper():
            is_declared = (callee.name, receiver) in _functions(file.index, file.folder)
            receiver = receiver if receiver and is_declared else None
        elif not receiver or any(one.specifier == package for one in file.imports):
            return file, None
    match _functions(file.index, file.folder).get((callee.name, receiver)):
        case [(home, definition)]:
            return home, home.fact(routines).get(definition.first_row)
    return file, None


@once
def _functions(
    index: Index, folder: str
) -> dict[tuple[str, str | None], list[tuple[SourceFile, Definition]]]:
    """By name and receiver's type. Every method is also listed under the type None."""
    found: defaultdict[tuple[str, str | None], list[tuple[SourceFile, Definition]]]
    found = defaultdict(list)
    for file in go_files(index, folder):
        for definition in file.definitions:
            if definition.kind in (Kind.FUNCTION, Kind.METHOD):
                found[definition.name, definition.parent].append((file, definition))
            if definition.kind is Kind.METHOD:
                found[definition.name, None].append((file, definition))
    return dict(found)
