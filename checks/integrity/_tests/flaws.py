"""Why a test, judged by its own body, cannot fail."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from vglint.api import GO, PYTHON, Node, Source
from vglint.syntax.code import code_in

from .model import (
    Assertion,
    Relation,
    arguments_of,
    body_of,
    callee_name,
)
from .readers import READERS
from .tautologies import is_tautology, is_tuple

_LISTS = ("block", "statement_block", "statement_list", "expression_statement", "else_clause")
_BRANCHES = ("if_statement", "if_expression", "elif_clause")
_COMPOUNDS = (
    *("with_statement", "try_statement", "while_statement"),
    *("for_statement", "for_in_statement", "for_expression"),
    *_BRANCHES,
)
_IDLE = re.compile(
    r"(?:pass|\.\.\.|return(?: None)?|continue|break|Ok\(\(\)\)|(?:let )?[_, ]+= [\w, ]+|void \w+"
    r"|t\.(?:Parallel|Helper)\(\)|defer .*|\"\"\".*\"\"\"|'''.*'''|\"[^\"]*\"|'[^']*');?|;",
    re.DOTALL,
)
_PRINT = re.compile(
    r"(?:p?print|e?print(?:ln)?!|dbg!|console\.\w+|fmt\.Print\w*|t\.Logf?"
    r"|log(?:ger|ging)?\.(?:info|debug|Print\w*))\("
)
_FIXED_TEXT = re.compile(r"[\w.!]+\(\s*(?:\"[^\"{]*\"|'[^'{]*')?(?: \* \d+)?\s*\)")
_BINDING = re.compile(
    r"(?:(?:const|let|var) +(?:mut +)?)?+[{\[(]? ?([a-zA-Z]\w*)[\w, ]*[}\])]? *:?=[^=>]"
)
_BLANKED = re.compile(r"(?:let +)?_\w*(?:, *_)* *=[^=]")
_RETURNED = re.compile(r"return (?:True|False|true|false|[^\n]* ===? [^\n]*);?")
_COMPARISON = re.compile(r"===?|!==?")
_CONSTRUCTOR = re.compile(r"|default|[nN]ew(?![a-z])\w*")
_CALLS = ("call", "call_expression")
_WRAPPERS = ("await", "await_expression", "expression_list")


class Flaw(Enum):
    TAUTOLOGY = auto()
    TUPLE = auto()
    NO_MATCHER = auto()
    SWALLOWED = auto()
    EMPTY = auto()
    PRINTED = auto()
    RETURNED = auto()
    COMPARED = auto()
    UNUSED = auto()
    DISCARDED = auto()
    """It ends in a call: a flaw only if that returns something and has no way to object."""


class Verdict(NamedTuple):
    flaw: Flaw
    place: Node
    assertion: Assertion | None = None


def verdict_on(source: Source, body: Node) -> Verdict | None:
    """None if a test has one sound assertion, or may be a smoke test."""
    first = None
    for assertion in READERS[source.language].assertions(source, body):
        if (flaw := flaw_of(source, assertion, body)) is None:
            return None
        first = first or Verdict(flaw, assertion.node, assertion)
    return first or _ending(source, body)


def flaw_of(source: Source, assertion: Assertion, body: Node) -> Flaw | None:
    if assertion.relation is Relation.NOTHING:
        return Flaw.NO_MATCHER
    if is_tautology(assertion, source.language):
        is_pair = source.language == PYTHON and is_tuple(assertion.operands[0])
        return Flaw.TUPLE if is_pair else Flaw.TAUTOLOGY
    is_swallowed = READERS[source.language].is_swallowed(source, assertion.node, body)
    return Flaw.SWALLOWED if is_swallowed else None


def _ending(source: Source, body: Node) -> Verdict | None:
    """What a test with no assertion does in place of one."""
    for step, is_conditional in _steps_backwards(source, body):
        code = source.text(step)
        if _IDLE.fullmatch(code) or (not is_conditional and _is_fixed_print(code)):
            continue
        if READERS[source.language].is_swallowed(source, step, body):
            return Verdict(Flaw.SWALLOWED, step)
        if _PRINT.match(code):
            return Verdict(Flaw.PRINTED, step)
        if _RETURNED.fullmatch(code):
            return Verdict(Flaw.RETURNED, step)
        if step.type == "comparison_operator" or _is_comparison(source, step):
            return Verdict(Flaw.COMPARED, step)
        if binding := _BINDING.match(code):
            return (
                Verdict(Flaw.UNUSED, step) if _is_result(source, step, binding[1], body) else None
            )
        call = _call_in(_assigned(step) if _BLANKED.match(code) else step)
        return Verdict(Flaw.DISCARDED, call) if call and _is_query(source, call) else None
    has_heading = any(one.type in _COMPOUNDS for one in code_in(body))
    return None if has_heading else Verdict(Flaw.EMPTY, body)


def _is_fixed_print(code: str) -> bool:
    return bool(_PRINT.match(code) and _FIXED_TEXT.fullmatch(code))


def _is_result(source: Source, binding: Node, name: str, body: Node) -> bool:
    """Whether a statement gives a new name to what a call returns."""
    earlier = source.data[body.start_byte : binding.start_byte]
    if re.search(rb"(?m)^[ \t]*(?:while\b|(?:let |var )?%b\b)" % name.encode(), earlier):
        return False
    later = source.data[binding.end_byte : body.end_byte]
    if re.search(rb"\bfor\b.* (?:of|in|range) %b\b" % name.encode(), later):
        return False  # To run through a stream is to exercise it.
    call = _call_in(_assigned(binding))
    return call is not None and _is_query(source, call)


def _is_query(source: Source, call: Node) -> bool:
    """Whether a call may be made for its value. To construct or to wait is an end in itself."""
    is_waited_for = source.data.startswith(b".await", call.end_byte)
    name = callee_name(source, call)
    is_class = name[:1].isupper() and source.language != GO
    return not (is_waited_for or is_class or _CONSTRUCTOR.fullmatch(name))


def _is_comparison(source: Source, step: Node) -> bool:
    return step.type == "binary_expression" and bool(
        _COMPARISON.fullmatch(source.field(step, "operator"))
    )


def _assigned(binding: Node) -> Node | None:
    if binding.type in ("lexical_declaration", "var_declaration", "variable_declaration"):
        binding = code_in(binding)[-1]
    return binding.child_by_field_name("right") or binding.child_by_field_name("value")


def _call_in(value: Node | None) -> Node | None:
    while value is not None and value.type in _WRAPPERS:
        value = value.named_children[0] if value.named_child_count else None
    return value if value is not None and value.type in _CALLS else None


def _steps_backwards(source: Source, body: Node) -> Iterator[tuple[Node, bool]]:
    """The simple statements outside handlers, and whether each is under an `if`."""
    pending = [(body, False)]
    while pending:
        node, is_conditional = pending.pop()
        if node.type in _LISTS:
            pending += ((one, is_conditional) for one in code_in(node))
        elif node.type in _COMPOUNDS:
            is_conditional |= node.type in _BRANCHES
            parts = (one for one in code_in(node) if one.type in (*_LISTS, "elif_clause"))
            pending += ((one, is_conditional) for one in parts)
        elif subtest := _subtest_body(source, node):
            pending.append((subtest, is_conditional))
        else:
            yield node, is_conditional


def _subtest_body(source: Source, step: Node) -> Node | None:
    if step.type != "call_expression" or callee_name(source, step) != "Run":
        return None
    match arguments_of(step):
        case [_, subtest] if subtest.type == "func_literal":
            return body_of(subtest)
    return None
