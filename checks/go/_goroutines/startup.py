"""Code that runs once as a program starts: a goroutine begun there may last as long as it."""

from collections import defaultdict

from vglint.api import GO, Node, Source, SourceFile, fact

from .._flow import FUNCTIONS

DECLARED = ("function_declaration", "method_declaration")

_ENTRY_POINTS = ("main", "init")
_ONCE = (
    b".Do(",
    b".Run(",
    b"OnceFunc(",
    b"OnceValue(",
    b"OnceValues(",
    b"Instance(",
    b"Run:",
    b"RunE:",
    b"Action:",
)
_LOOK_BEHIND = 40


def runs_once_in(source: Source, node: Node) -> str | None:
    """The function for each call of which a node runs a fixed number of times, if there is one.

    Code that runs once whoever calls it counts as part of `init`.
    """
    while around := source.enclosing(node, "for_statement", *FUNCTIONS):
        if around.type in DECLARED:
            handles_signals = "signal.Notify(" in source.text(around)
            return "init" if handles_signals else source.field(around, "name")
        if around.type == "for_statement" and around.named_child_count == 1:
            return None
        if around.type == "func_literal":
            if _is_called_once(source, around):
                return "init"
            if not source.data.startswith(b"(", around.end_byte):
                return None
        node = around
    return "init"


def _is_called_once(source: Source, function: Node) -> bool:
    """Whether a function is handed to `sync.Once`, or is the body of a command or main loop."""
    start = function.start_byte
    return source.data[max(0, start - _LOOK_BEHIND) : start].rstrip().endswith(_ONCE)


@fact(GO)
def callers(source: Source) -> dict[str, set[str | None]]:
    """For each name, the functions that call it once; None stands for any other use."""
    found: defaultdict[str, set[str | None]] = defaultdict(set)
    for name in source.within(source.root, "identifier", "field_identifier"):
        function = source.enclosing(name, *DECLARED)
        if function is None or function.child_by_field_name("name") != name:
            is_call = source.data.startswith(b"(", name.end_byte)
            if _is_called_once(source, name):
                found[source.text(name)].add("init")
            else:
                found[source.text(name)].add(runs_once_in(source, name) if is_call else None)
    return dict(found)


def is_startup(function: str | None, package: list[SourceFile], *, is_program: bool) -> bool:
    """Whether only `main` and `init` lead to a function."""
    pending, seen = [function], {function}
    while pending:
        name = pending.pop()
        if name in _ENTRY_POINTS:
            continue
        if name is None or (name[:1].isupper() and not is_program):
            return False
        users = {user for file in package for user in file.fact(callers).get(name, ())}
        if not users:
            return False
        pending += users - seen
        seen |= users
    return True
