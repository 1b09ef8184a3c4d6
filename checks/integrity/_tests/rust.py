"""Functions marked `#[test]`, or with a framework's attribute for the same."""

import re
from collections.abc import Iterator
from itertools import pairwise

from vglint.api import Node, Source
from vglint.model.words import word_set
from vglint.syntax.code import code_in, holds

from .model import (
    Assertion,
    Case,
    Mode,
    Reader,
    Relation,
    around,
    body_of,
    callee_name,
    first_from,
    sounds_asserting,
)

_MARK = r"#\[\s*(?:\w+::)*(?:(?:\w+_)?test|rstest|test_case)\s*[(\]]"
_TEST = re.compile(_MARK.encode())
_NEUTRAL_ATTRIBUTE = re.compile(
    r"#\[\s*(?:(?:\w+::)*test|rstest|case|cfg|cfg_attr|allow|expect|ignore|serial)\b"
)
_RELATIONS = {
    **dict.fromkeys(("assert", "debug_assert"), Relation.TRUE),
    **dict.fromkeys(("assert_eq", "debug_assert_eq"), Relation.EQUAL),
}
_HARMLESS_MACROS = word_set("print println eprint eprintln dbg format vec json matches info debug")
_PANICKING = re.compile(r"\.(?:unwrap|unwrap_err|expect|expect_err)\(|\)\?")
# Items and lint levels are there for the compiler to check, and unsafe code for Miri.
_CHECKED_BY_TOOLS = (
    "function_item",
    "struct_item",
    "impl_item",
    "inner_attribute_item",
    "unsafe_block",
)
_DISCARDED = re.compile(r"(?:let\s+_\w*\s*=\s*)?(?:\w+::)*catch_unwind\b")


def _find(source: Source) -> Iterator[Node]:
    marks = _TEST.finditer(source.data)
    functions = (first_from(source, mark.end(), "function_item") for mark in marks)
    return filter(None, dict.fromkeys(functions))


def _read(source: Source, function: Node) -> Case | None:
    label, body = function.child_by_field_name("name"), body_of(function)
    attributes = list(map(source.text, attributes_of(function)))
    if label is None or body is None or not any(re.match(_MARK, one) for one in attributes):
        return None
    mode = Mode.RUNS
    for attribute in attributes:
        if re.match(r"#\[\s*ignore\b", attribute):
            mode = Mode.SKIPPED
        elif mode is Mode.RUNS and re.match(r"(?s)#\[\s*cfg_attr.*\bignore\b", attribute):
            mode = Mode.SOMETIMES
    outcome = "".join(map(source.text, code_in(body)[-1:]))
    judged_outside = (
        not all(_NEUTRAL_ATTRIBUTE.match(one) and "should_panic" not in one for one in attributes)
        or (bool(source.field(function, "return_type")) and outcome != "Ok(())")
        or bool(source.within(body, *_CHECKED_BY_TOOLS))
    )
    suites = [source.field(module, "name") for module in around(source, function, "mod_item")]
    return Case(function, label, source.text(label), (*suites[::-1],), body, mode, judged_outside)


def attributes_of(item: Node) -> Iterator[Node]:
    previous = item.prev_sibling
    while previous is not None and (previous.is_extra or previous.type == "attribute_item"):
        if not previous.is_extra:
            yield previous
        previous = previous.prev_sibling


def _assertions(source: Source, body: Node) -> Iterator[Assertion]:
    for node in source.within(body, "macro_invocation", "try_expression", "call_expression"):
        if node.type == "try_expression":
            yield Assertion(node, "?")
        elif node.type == "call_expression":
            name = callee_name(source, node)
            if name in ("unwrap", "unwrap_err", "Err", "exit") or sounds_asserting(name):
                yield Assertion(node, name)
        else:
            # Any other macro may expand to an assertion.
            name = source.field(node, "macro").rpartition(":")[2]
            if name not in _HARMLESS_MACROS or _PANICKING.search(source.text(node)):
                relation = _RELATIONS.get(name, Relation.OTHER)
                yield Assertion(node, name, relation, _macro_arguments(source, node))


def _macro_arguments(source: Source, macro: Node) -> tuple[str, ...]:
    tokens = macro.children[-1].children
    if len(tokens) < 2:
        return ()
    borders = [tokens[0], *(token for token in tokens if token.type == ","), tokens[-1]]
    pieces = (
        source.data[left.end_byte : right.start_byte].decode().strip()
        for left, right in pairwise(borders)
    )
    return tuple(filter(None, pieces))


def _is_swallowed(source: Source, node: Node, body: Node) -> bool:
    return any(
        holds(body, statement) and _DISCARDED.match(source.text(statement))
        for statement in around(source, node, "let_declaration", "expression_statement")
    )


def _functions(source: Source) -> Iterator[tuple[str, Node]]:
    for function in source.nodes("function_item"):
        yield source.field(function, "name"), function


def _is_helper_call(source: Source, call: Node) -> bool:
    path = source.field(call, "function")
    is_method = "." in path or any(part[:1].isupper() for part in path.split("::"))
    return not is_method and not path.startswith(("std::", "core::", "panic::", "drop"))


READER = Reader(
    _find,
    body_of,
    _read,
    _assertions,
    _is_swallowed,
    _functions,
    "call_expression",
    _is_helper_call,
    re.compile(rb"\n[ \t]+assert\w*!\("),
)
