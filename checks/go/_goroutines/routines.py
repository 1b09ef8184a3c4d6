"""How a function would behave as a goroutine."""

import re
from collections.abc import Iterator

from vglint.api import GO, Node, Source, Span, Struct, fact, once

from .._flow import FUNCTIONS, can_run_again, jumps_out
from .channels import is_never_closed, uses_of

_UNCONDITIONAL = re.compile(r"(?:true)?|[^;]*;\s*(?:true\s*)?;[^;]*")
_TICKER = re.compile(r"(\w+)(?:\s*(?::?=|:)\s*time\.NewTicker\(|[ \t]+\*?time\.Ticker\b)")
# Most loops have a condition or range over data, and this spares them a closer look.
_MAY_BE_ENDLESS = re.compile(
    rb"for\s*(?:\{|true\b|/[/*]|[^;{\n]*;\s*(?:true\s*)?;|[^{\n]*(?:\.C\s*\{|time\.Tick\())"
)


class Send(Struct, frozen=True, array_like=True):
    """A blocking send on a parameter that the function does nothing else with."""

    position: int
    repeats: bool


class Routine(Struct, frozen=True, array_like=True):
    endless_loop: Span | None
    sends: list[Send]


@fact(GO, in_tests=False)
def routines(source: Source) -> dict[int, Routine]:
    """The declared functions that could block for ever, by their first row."""
    loops = source.nodes("for_statement")
    clues = [one for one in loops if _MAY_BE_ENDLESS.match(source.data, one.start_byte)]
    clues += source.nodes("send_statement")
    functions = dict.fromkeys(source.enclosing(clue, *FUNCTIONS) for clue in clues)
    return {
        function.start_point.row + 1: routine_of(source, function)
        for function in functions
        if function and function.type != "func_literal"
    }


def routine_of(source: Source, function: Node) -> Routine:
    if function.has_error:
        return Routine(None, [])
    endless = (
        source.span(loop.children[0])
        for loop in source.within(function, "for_statement")
        if source.enclosing(loop, *FUNCTIONS) == function
        and never_finishes(source, loop)
        and not jumps_out(source, loop)
    )
    return Routine(next(endless, None), list(_sends(source, function)))


def never_finishes(source: Source, loop: Node) -> bool:
    """Whether only a jump can end a loop."""
    head = next((one for one in loop.named_children[:-1] if one.type != "comment"), None)
    if head is None or head.type != "range_clause":
        return bool(_UNCONDITIONAL.fullmatch(source.text(head)))
    ranged = source.field(head, "right")
    if ranged.endswith(".C"):
        # Stopping a ticker does not close its channel.
        owner = ranged.removesuffix(".C")
        return owner.rpartition(".")[2] in _tickers(source) or owner.startswith("time.NewTicker(")
    return ranged.startswith("time.Tick(") or is_never_closed(source, loop, ranged)


def repeats(source: Source, sends: list[Node]) -> bool:
    """Whether another send may follow each one. One that reports an error is taken for the last."""
    return all(
        can_run_again(source, one) and "err" not in source.text(one).lower() for one in sends
    )


@once
def _tickers(source: Source) -> set[str]:
    return {name for line in source.lines if "Ticker" in line for name in _TICKER.findall(line)}


def _sends(source: Source, function: Node) -> Iterator[Send]:
    parameters = function.child_by_field_name("parameters")
    if parameters is None or "chan" not in source.text(parameters):
        return
    names = (
        name for one in parameters.named_children for name in one.children_by_field_name("name")
    )
    for position, name in enumerate(name for name in names if name.is_named):
        uses = uses_of(source, function, name)
        if uses.sends and not (uses.receives or uses.handovers or uses.escapes):
            yield Send(position, repeats(source, uses.sends))
