"""Statements in a row, with their joints.

The grammar hangs a redirection on a whole list and nests lists within pipelines, so its grouping
is dropped and worked out again from the operators.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

from tree_sitter import Node

from vglint.shell.command import Joint

_GROUPINGS = ("list", "pipeline", "redirected_statement", "negated_command")
_OPERATORS = {
    "&&": Joint.AND,
    "||": Joint.OR,
    "|": Joint.PIPE,
    "|&": Joint.PIPE,
    "&": Joint.BACKGROUND,
}


@dataclass
class Step:
    node: Node | None
    """None for a simple command that the grammar does not know as one."""
    is_negated: bool = False
    redirects: list[Node] = field(default_factory=list)
    """With no node, these are all the command's parts."""
    joint: Joint = Joint.THEN
    onward: frozenset[Joint] = frozenset()


def steps_of(nodes: Iterable[Node]) -> list[Step]:
    steps: list[Step] = []
    pending, is_negated = [*nodes][::-1], False
    while pending:
        node = pending.pop()
        if node.type in _GROUPINGS:
            if node.children[0].type == "file_redirect":
                steps.append(Step(None))
            pending += reversed(node.children)
        elif node.type == "file_redirect":
            steps = steps or [Step(None)]
            steps[-1].redirects.append(node)
        elif node.type in _OPERATORS and steps:
            steps[-1].joint = _OPERATORS[node.type]
        elif node.type == "!":
            is_negated = True
        elif node.is_named:
            if node.type == "test_command":
                steps.append(Step(None, is_negated, _words(node)))
            else:
                steps.append(Step(node, is_negated))
            is_negated = is_negated and bool(pending) and pending[-1].type in ("|", "|&")
    if steps and steps[-1].joint is Joint.THEN:
        steps[-1].joint = Joint.END
    _follow_statuses(steps)
    return steps


def _words(test: Node) -> list[Node]:
    """Of `[ -f name ]`, which is a command like any other to the shell."""
    words, pending = [], test.children[::-1]
    while pending:
        if (node := pending.pop()).type.endswith("_expression"):
            pending += reversed(node.children)
        else:
            words.append(node)
    return words


def _follow_statuses(steps: list[Step]) -> None:
    later: frozenset[Joint] = frozenset()
    for step in reversed(steps):
        if step.joint in (Joint.THEN, Joint.BACKGROUND):
            later = frozenset()
        step.onward = (later | {step.joint}) - {Joint.END}
        later = step.onward - {Joint.PIPE}
        if step.is_negated:
            step.onward |= {Joint.NEGATED}
