import re
from collections.abc import Iterator

from vglint.api import (
    RUST,
    Diagnostic,
    Node,
    Related,
    Severity,
    Source,
    SourceFile,
    file_rule,
    replace,
)
from vglint.languages.rust.cargo import packages_around
from vglint.syntax import reasons

from ._guards import Hold, holds, is_released
from ._locks import Lock, locks_by_function

_BEFORE_2024 = "before 2024"
_RUNS_LATER = ("closure_expression", "async_block")
_CALLS_AT_ONCE = re.compile(
    rb"\.(?:(?:try_)?for_each|retain|any|all|find|position|fold|\w+_else|\w*insert_with|and_modify)"
    rb"\(\s*\Z"
)
_GATE = re.compile(r"(?i)(?:^|_)(?:lock|mutex)(?:_|$)|gate|serial")
# Bounds the work in a generated function of thousands of locks.
_MOST_LOCKS_BACK = 50


def _in_this_edition(diagnostic: Diagnostic, file: SourceFile) -> Diagnostic | None:
    if diagnostic.data != _BEFORE_2024:
        return diagnostic
    packages = packages_around(file.index, file.folder)
    return diagnostic if packages and "" < packages[0].edition < "2024" else None


@file_rule(
    "nested-locks",
    group="rust",
    languages=(RUST,),
    aliases=("RS-01",),
    markers=("allow:clippy::if_let_mutex", "allow:clippy::significant_drop_in_scrutinee"),
    refine=_in_this_edition,
)
def nested_locks(source: Source) -> Iterator[Diagnostic]:
    """A lock taken while the guard of another is still held.

    ## Why it matters
    Two threads that take two locks in opposite orders wait for each other for ever. One thread
    that takes the same lock twice needs no help to do so.

    ## Bad
    ```rust
    pub fn record(names: &Mutex<Vec<String>>, total: &Mutex<usize>) {
        let names = names.lock();
        *total.lock() = names.len();
    }
    ```

    ## Good
    ```rust
    pub fn record(names: &Mutex<Vec<String>>, total: &Mutex<usize>) {
        let count = names.lock().len();
        *total.lock() = count;
    }
    ```

    ## Limits
    It is a warning to take one lock twice, or two that the file also takes in the opposite order.
    Any other nesting is a note, unless a comment on either lock gives a reason, or the first only
    keeps others out (`_guard = gate.lock()`).

    A guard ends with its scope, or where it is dropped or moved. `try_lock` never waits, so
    it can only be the first lock. `read()` and `write()` count when the file declares the receiver
    as a `RwLock`, or uses it as one. A lock that is taken several times under one guard is reported
    once.
    """
    nestings = [*_nestings(source)]
    orders = {(first.name, second.name) for first, _, second in nestings}
    for first, hold, second in nestings:
        is_reversed = first.name != second.name and (second.name, first.name) in orders
        can_deadlock = first.receiver == second.receiver or is_reversed
        if first.receiver == second.receiver or not _is_planned(source, first, hold, second):
            level = None if can_deadlock else Severity.NOTE
            yield replace(_diagnostic(source, first, hold, second), severity=level)


def _nestings(source: Source) -> Iterator[tuple[Lock, Hold, Lock]]:
    code, functions = locks_by_function(source)
    for locks in functions:
        held = [(lock, list(holds(code, lock.call))) for lock in locks]
        reported = set()
        for at, second in enumerate(locks):
            overlaps = [
                (first, hold)
                for first, stretches in reversed(held[max(0, at - _MOST_LOCKS_BACK) : at + 2])
                for hold in stretches
                if hold.start <= second.method.start_byte < hold.end
                and second.waits
                and _runs_in(code, second.call, hold)
                and not is_released(source, hold, second.call)
            ]
            overlaps.sort(
                key=lambda pair: (pair[1].before_2024, pair[0].receiver != second.receiver)
            )
            for first, hold in overlaps[:1]:
                if (pair := (first.call, second.receiver, hold.before_2024)) not in reported:
                    reported.add(pair)
                    yield first, hold, second


def _is_planned(source: Source, first: Lock, hold: Hold, second: Lock) -> bool:
    """A lock that guards no data is there to be held over other work, and so over other locks."""
    if _GATE.search(first.name) and (hold.variable[:1] == "_" or "_guard" in hold.variable):
        return True
    return any(reasons.has_reason(source, lock.call) for lock in (first, second))


def _runs_in(code: Source, call: Node, hold: Hold) -> bool:
    """A closure or an async block that is made while a guard is held may run after it."""
    scope = code.enclosing(call, *_RUNS_LATER)
    while scope is not None and (start := scope.start_byte) >= hold.start:
        is_called = _CALLS_AT_ONCE.search(code.data, max(0, start - 100), start)
        if scope.type == "async_block" or not is_called:
            return False
        scope = code.enclosing(scope, *_RUNS_LATER)
    return True


def _diagnostic(source: Source, first: Lock, hold: Hold, second: Lock) -> Diagnostic:
    if first.receiver == second.receiver:
        message = f"{_shown(second)} is locked again while its guard is held, which can deadlock"
    else:
        message = f"{_shown(second)} is locked while the guard of {_shown(first)} is held"
    if hold.variable:
        advice = f"copy out what you need and `drop({hold.variable})` first"
    else:
        advice = "copy what you need from the first lock in a `let` statement of its own"
    return Diagnostic(
        source.span(second.method),
        message,
        advice,
        related=(Related(source.span(first.method), "the first lock is taken here"),),
        data=_BEFORE_2024 if hold.before_2024 else "",
    )


def _shown(lock: Lock) -> str:
    return f"`{lock.name}`" if lock.name else "a lock"
