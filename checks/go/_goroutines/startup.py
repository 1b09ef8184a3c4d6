"""Code that runs once as a program starts: a goroutine begun there may last as long as it."""

from collections import defaultdict

from vglint.api import GO, Node, Source, SourceFile, fact
from vglint_checks.go._flow import FUNCTIONS

DECLARED = ("function_declaration", "method_declaration")

_ENTRY_POINTS = ("main", "init")
_ONCE = (".Do", "sync.OnceFunc", "sync.OnceValue", "sync.OnceValues")
_COMMAND_FIELDS = ("Run", "RunE", "Action")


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


def _is_called_once(source: Source, literal: Node) -> bool:
    holder = literal.parent.parent if literal.parent else None
    if holder is None:
        return False
    if holder.type == "keyed_element":
        return source.field(holder, "key") in _COMMAND_FIELDS
    return source.field(holder, "function").endswith(_ONCE)


@fact(GO)
def callers(source: Source) -> dict[str, set[str | None]]:
    """For each name, the functions that call it once; None stands for any other use."""
    found: defaultdict[str, set[str | None]] = defaultdict(set)
    for name in source.nodes("identifier", "field_identifier"):
        function = source.enclosing(name, *DECLARED)
        if function is None or function.child_by_field_name("name") != name:
            is_call = source.data.startswith(b"(", name.end_byte)
            if source.data.endswith(b".Do(", 0, name.start_byte):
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
