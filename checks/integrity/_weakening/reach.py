"""Whether a test's code runs: what leaves early, and the conditions on the way."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from vglint.api import GO, PYTHON, RUST, TYPESCRIPT, Node, Source
from vglint.syntax.code import code_in, holds

from .._tests.model import around

BRANCHES = {
    PYTHON: "if_statement",
    TYPESCRIPT: "if_statement",
    GO: "if_statement",
    RUST: "if_expression",
}
NEVER = re.compile(
    r"\(?(?:[fF]alse|0|None|!true|not True)(?: (?:and|&&) .*)?\)?|.* (?:and|&&) [fF]alse\)?"
)
ALWAYS = re.compile(r"\(?(?:[tT]rue|1|!false|not False)\)?")
_EXIT = re.compile(
    rb"(?<![\w.])((?:return(?: None| Ok\(\(\)\))?|continue)[ \t]*+(?=[;}#\n]|//|$)"
    rb"|(?:pytest\.(?:skip|xfail)|self\.skipTest|raise [\w.]*SkipTest"
    rb"|(?:t|s\.T\(\)|suite\.T\(\))\.Skip(?:f|Now)?|(?:this|t|ctx|context)\.skip)\()",
    re.MULTILINE,
)
_BLOCKS = ("block", "statement_block", "statement_list")
_STATEMENTS = ("return_statement", "return_expression", "continue_statement", "continue_expression")


class Exit(NamedTuple):
    """A `return`, a `continue` or a call that skips."""

    node: Node
    end: int
    """That of the code that it passes over."""
    condition: Node | None
    is_skip: bool


def exits_in(source: Source, body: Node) -> Iterator[Exit]:
    for match in _EXIT.finditer(source.data, *body.byte_range):
        node = body.named_descendant_for_byte_range(*match.span(1))
        is_skip = match[1].endswith(b"(")
        if node is None or node.start_byte != match.start(1):
            continue
        statement, block = node, node.parent
        while block is not None and block.type not in (*_BLOCKS, BRANCHES[source.language]):
            statement, block = block, block.parent
        if block is None or not (is_skip or node.type in _STATEMENTS or statement == node):
            continue
        branch = source.enclosing(statement, BRANCHES[source.language])
        if branch is not None and _is_only_under(branch, block):
            condition = branch.child_by_field_name("condition")
            is_certain = ALWAYS.fullmatch(source.text(condition))
            outer = _block_around(branch) or body
            yield Exit(statement, outer.end_byte, None if is_certain else condition, is_skip)
        else:
            yield Exit(statement, block.end_byte, None, is_skip)


def _is_only_under(branch: Node, block: Node) -> bool:
    consequence = branch.child_by_field_name("consequence")
    return block in (branch, consequence) or (
        block.type == "statement_list" and block.parent == consequence
    )


def _block_around(node: Node) -> Node | None:
    outer = node.parent
    while outer is not None and outer.type not in _BLOCKS:
        outer = outer.parent
    return outer


def conditions_on(source: Source, node: Node, body: Node) -> Iterator[Node]:
    """Those of the `if`s around a node that have no `else`, or that can never hold."""
    for branch in around(source, node, BRANCHES[source.language]):
        if not holds(body, branch):
            return
        condition = branch.child_by_field_name("condition")
        if condition is not None and holds(branch.child_by_field_name("consequence"), node):
            has_else = branch.child_by_field_name("alternative") is not None
            if not has_else or NEVER.fullmatch(source.text(condition)):
                yield condition


def trigger_of(source: Source, failure: Node, body: Node) -> Node | None:
    """The `if` whose condition alone decides whether a call such as `t.Fatal` is made."""
    branch = source.enclosing(failure, BRANCHES[source.language])
    if branch is None or not holds(body, branch):
        return None
    consequence = branch.child_by_field_name("consequence")
    steps = code_in(consequence)
    if steps and steps[0].type == "statement_list":
        steps = code_in(steps[0])
    at = bisect_left(steps, failure.start_byte, key=attrgetter("start_byte"))
    is_step = at < len(steps) and steps[at].start_byte == failure.start_byte
    return branch if is_step or consequence == failure else None
