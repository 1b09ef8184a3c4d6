"""Channels that never leave one function, so that all their senders and receivers are in view."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from vglint.api import Node, Source, once
from vglint.syntax.code import holds

from .._flow import EXITS, FUNCTIONS, can_run_again, reachable

_MAKE = re.compile(r"make\(\s*chan\b[^,]*?(,\s*(?!0\s*\))\S.*|,\s*0\s*)?\)", re.DOTALL)
_BINDINGS = ("short_var_declaration", "var_spec")
_TRANSPARENT = ("block", "statement_list", "labeled_statement", "select_statement")


@dataclass
class Uses:
    """What a function does with a channel."""

    sends: list[Node] = field(default_factory=list)
    """Those that block: a send in a `select` has other ways on."""
    receives: list[Node] = field(default_factory=list)
    handovers: list[Node] = field(default_factory=list)
    """Arguments of `go` statements."""
    is_closed: bool = False
    escapes: bool = False


@dataclass
class Channel:
    name: Node
    is_buffered: bool
    uses: Uses


@once
def local_channels(source: Source, function: Node) -> dict[str, Channel]:
    channels = {}
    for binding in source.within(function, *_BINDINGS):
        names, values = binding.named_children[0], binding.named_children[-1]
        made = _MAKE.fullmatch(source.text(values))
        if made and source.enclosing(binding, *FUNCTIONS) == function:
            name = names.named_children[0] if names.named_child_count else names
            is_buffered = (made[1] or "").strip(", \t\n") not in ("", "0")
            uses = uses_of(source, function, name)
            channels[source.text(name)] = Channel(name, is_buffered, uses)
    return channels


def uses_of(source: Source, function: Node, declared: Node) -> Uses:
    """A second variable of the same name counts as an escape."""
    uses = Uses()
    for mention in mentions(source, function)[source.text(declared)]:
        parent = mention.parent
        if mention == declared or parent is None:
            continue
        outer = parent.parent or parent
        callee = source.field(outer, "function") if parent.type == "argument_list" else ""
        if parent.type == "send_statement" and parent.start_byte == mention.start_byte:
            if outer.type != "communication_case":
                uses.sends.append(parent)
        elif parent.type == "range_clause" or source.field(parent, "operator") == "<-":
            uses.receives.append(parent)
        elif callee in ("close", "len", "cap"):
            uses.is_closed |= callee == "close"
        elif callee and outer.parent and outer.parent.type == "go_statement":
            uses.handovers.append(mention)
        else:
            uses.escapes = True
    return uses


@once
def mentions(source: Source, scope: Node) -> defaultdict[str, list[Node]]:
    by_name = defaultdict(list)
    for identifier in source.within(scope, "identifier"):
        by_name[source.text(identifier)].append(identifier)
    return by_name


def is_never_closed(source: Source, inner: Node, name: str) -> bool:
    """Whether a name, as `inner` sees it, is a local channel that nothing can close."""
    function = source.enclosing(inner, *FUNCTIONS)
    while function is not None:
        if channel := local_channels(source, function).get(name):
            uses = channel.uses
            return not (uses.is_closed or uses.escapes or uses.handovers)
        function = source.enclosing(function, *FUNCTIONS)
    return False


def desertion(source: Source, launch: Node, channel: Channel, *, repeats: bool) -> Node | None:
    """Where the function that runs a `go` statement can end with a send still waiting."""
    function, uses = source.enclosing(launch, *FUNCTIONS), channel.uses
    if function is None or channel.is_buffered or uses.escapes:
        return None
    if any(not holds(launch, one) for one in uses.handovers):
        return None
    if any(source.enclosing(one, *FUNCTIONS) != function for one in uses.receives):
        return None
    loop = source.enclosing(launch, "for_statement")
    if loop and not any(holds(loop, one) for one in (channel.name, *uses.receives)):
        repeats = repeats or can_run_again(source, launch)
    found = _exit_unreceived(source, function, launch, uses.receives)
    if found is None and repeats and len(uses.receives) == 1:
        found = _exit_after_some(source, function, uses.receives[0])
    return found.children[-1].children[-1] if found and found == function else found


def _exit_unreceived(
    source: Source, function: Node, launch: Node, receives: list[Node]
) -> Node | None:
    def receives_in(node: Node | None) -> int:
        return sum(holds(node, one) for one in receives) if node else 0

    def may_step(node: Node, step: Node) -> bool:
        count = receives_in(node)
        if node.type == "select_statement" and count:
            event = step.child_by_field_name("communication")
            return not receives_in(event) and _is_unrelated(source, function, launch, event)
        if not count or node.type in _TRANSPARENT or node.type.endswith("_case"):
            return True
        # A condition around a receive may be the one around the send, so it is taken to hold.
        return holds(node, step) and receives_in(step) == count

    ends = (node for node in reachable(source, launch, may_step) if node.type in EXITS)
    return next((end for end in ends if end == function or not receives_in(end)), None)


def _is_unrelated(source: Source, function: Node, launch: Node, event: Node | None) -> bool:
    """Whether a case of a `select` can be chosen while the goroutine has yet to send."""
    awaited = source.text(event).rpartition("<-")[2].strip()
    if not awaited or awaited.endswith(".Done()"):
        return True
    return awaited not in local_channels(source, function) and awaited not in source.text(launch)


def _exit_after_some(source: Source, function: Node, receive: Node) -> Node | None:
    """Where the only receiver of many sends stops early."""
    loop = source.enclosing(receive, "for_statement", *FUNCTIONS)
    if loop is None or loop == function:
        return function
    is_counted = loop.named_children[0].type in ("for_clause", "range_clause")
    if not is_counted or source.within(loop, "select_statement") or "ok" in mentions(source, loop):
        return None
    exits = source.within(loop, "return_statement")
    return next((one for one in exits if source.enclosing(one, *FUNCTIONS) == function), None)
