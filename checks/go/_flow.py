"""Where control can go in a Go function."""

from collections.abc import Callable, Iterator

from vglint.api import Node, Source, once
from vglint.syntax.code import holds

FUNCTIONS = ("func_literal", "function_declaration", "method_declaration")
EXITS = ("return_statement", *FUNCTIONS)
"""As a step of control, a function stands for its own closing brace."""

_SWITCHES = ("expression_switch_statement", "type_switch_statement", "select_statement")
_CASES = ("expression_case", "type_case", "communication_case", "default_case")
_JUMPS = ("break_statement", "continue_statement", "goto_statement")
_NEVER_RETURN = frozenset({"panic", "os.Exit", "runtime.Goexit", "syscall.Exit"})
_FATAL = frozenset({"Fatal", "Fatalf", "Fatalln", "Fatalw", "FailNow", "Panicf", "Panicln"})
_LOGGERS = frozenset({"log", "logger", "logrus", "klog", "glog"})
_MOST_STEPS = 2000


def can_run_again(source: Source, statement: Node) -> bool:
    """Whether some path from a statement leads back to it. False if there are too many to try."""
    return statement in reachable(source, statement)


def reachable(
    source: Source, statement: Node, may_step: Callable[[Node, Node], bool] | None = None
) -> Iterator[Node]:
    """What can run after a statement, by the steps from one to another that are allowed."""
    seen: set[Node] = set()
    pending = list(_after(source, statement))
    while pending and len(seen) < _MOST_STEPS:
        node = pending.pop()
        if node not in seen:
            seen.add(node)
            yield node
            steps = _successors(source, node)
            pending += (step for step in steps if may_step is None or may_step(node, step))


def jumps_out(source: Source, loop: Node) -> bool:
    """Whether a statement in a loop's body leaves the loop."""
    function = source.enclosing(loop, *FUNCTIONS)
    for node in source.within(loop, "return_statement", "expression_statement", *_JUMPS):
        if source.enclosing(node, *FUNCTIONS) == function:
            steps = list(_successors(source, node))
            if not steps or not holds(loop, steps[0]):
                return True
    return False


def _successors(source: Source, node: Node) -> Iterator[Node]:
    """The statements that can run next, once control has reached this one."""
    kind = node.type
    if kind in EXITS or (kind == "expression_statement" and _halts(source, node)):
        return
    if kind in _JUMPS:
        yield from _jump(source, node)
    elif kind == "if_statement":
        yield from node.children_by_field_name("consequence")
        yield from node.children_by_field_name("alternative") or _after(source, node)
    elif kind == "for_statement":
        yield from node.children_by_field_name("body")
        if _can_finish(node):
            yield from _after(source, node)
    elif kind in _SWITCHES:
        cases = _code(node, *_CASES)
        yield from cases
        if kind != "select_statement" and all(case.type != "default_case" for case in cases):
            yield from _after(source, node)
    elif kind == "fallthrough_statement":
        case = source.enclosing(node, *_CASES)
        if case and (following := _next_code(case)):
            yield following
    elif kind in ("block", *_CASES):
        yield from _code(node, "statement_list") or _after(source, node)
    elif kind in ("statement_list", "labeled_statement"):
        yield from _code(node)[:1] or _after(source, node)
    else:
        yield from _after(source, node)


def _after(source: Source, node: Node) -> Iterator[Node]:
    """The statement that runs when this one ends without a jump."""
    while (parent := node.parent) is not None and parent.type not in FUNCTIONS:
        if parent.type == "for_statement":
            yield parent
            return
        if parent.type == "statement_list" and (following := _next_code(node)):
            yield following
            return
        node = parent
    if parent is not None:
        yield parent


def _jump(source: Source, jump: Node) -> Iterator[Node]:
    if names := _code(jump, "label_name"):
        label = _labels(source).get((source.enclosing(jump, *FUNCTIONS), source.text(names[0])))
        target = next(iter(_code(label)), label) if label else None
    else:
        breakable = _SWITCHES if jump.type == "break_statement" else ()
        target = source.enclosing(jump, "for_statement", *breakable)
    if target is not None:
        yield from _after(source, target) if jump.type == "break_statement" else (target,)


@once
def _labels(source: Source) -> dict[tuple[Node | None, str], Node]:
    return {
        (source.enclosing(node, *FUNCTIONS), source.field(node, "label")): node
        for node in source.nodes("labeled_statement")
    }


def _halts(source: Source, statement: Node) -> bool:
    callee = source.field(statement.named_children[0], "function")
    owner, _, name = callee.rpartition(".")
    return callee in _NEVER_RETURN or name in _FATAL or (name == "Panic" and owner in _LOGGERS)


def _can_finish(loop: Node) -> bool:
    """Whether the loop has a condition or a range, and so can end without a `break`."""
    head = _code(loop)[:-1]
    if head and head[0].type == "for_clause":
        return head[0].child_by_field_name("condition") is not None
    return bool(head)


def _code(node: Node, *kinds: str) -> list[Node]:
    if kinds:
        return [child for child in node.named_children if child.type in kinds]
    return [child for child in node.named_children if child.type not in ("comment", "label_name")]


def _next_code(node: Node) -> Node | None:
    following = node.next_named_sibling
    while following is not None and following.type == "comment":
        following = following.next_named_sibling
    return following
