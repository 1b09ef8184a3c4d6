"""Tests for the testing package and testify. A test's subtests are part of it."""

import re
from collections.abc import Iterator

from vglint.api import Node, Source
from vglint.model.words import word_set
from vglint.syntax.code import code_in, receiver, value

from .model import (
    Assertion,
    Case,
    Mode,
    Reader,
    Relation,
    body_of,
    callee_name,
    first_from,
    operands_of,
    sounds_asserting,
)

_TEST = re.compile(
    rb"\nfunc[ \t]+(?:Test(?![a-z])\w*\(\s*\w+\s+\*testing\.T\b|(\([^)]*\))\s*Test(?![a-z])\w*\(\))"
)
_SKIP = re.compile(r"[\w.()]+\.Skip(?:f|Now)?\(")
_HANDLE = re.compile(r"t|tt|tb|\w+\.T\(\)")
_FAILING = word_set("Error Errorf Fatal Fatalf Fatalln Panic Panicf panic Exit")
_TESTIFY = re.compile(r"assert|require|s|suite|\w+\.(?:Assert|Require)\(\)")
_TESTIFY_NAME = re.compile(
    r"(?:Not?)?(?:Equal\w*|True|False|Nil|Error\w*|Empty|Len|Contains|Zero|Same|Panics\w*|Regexp"
    r"|Greater\w*|Less\w*|ElementsMatch|Eventually|InDelta|IsType|JSONEq)f?"
)
_RELATIONS = {
    "True": Relation.TRUE,
    **dict.fromkeys(("False", "Nil", "NoError"), Relation.FALSE),
    **dict.fromkeys(("Equal", "EqualValues", "Exactly", "Same"), Relation.EQUAL),
}


def _find(source: Source) -> Iterator[Node]:
    if not source.has(b"Test"):
        return
    for match in _TEST.finditer(source.data):
        kind = "method_declaration" if match[1] else "function_declaration"
        function = first_from(source, match.start(), kind)
        if function is not None and function.start_byte == match.start() + 1:
            yield function


def _read(source: Source, function: Node) -> Case | None:
    label, body = function.child_by_field_name("name"), body_of(function)
    suites = tuple(re.findall(r"(\w+)\)$", source.field(function, "receiver")))
    if label is None or body is None or (suites and "suite" not in source.content.lower()):
        return None
    statements = [one for group in code_in(body) for one in code_in(group)]
    mode = Mode.SOMETIMES if _SKIP.search(source.text(body)) else Mode.RUNS
    if any(_SKIP.match(source.text(one)) for one in statements):
        mode = Mode.SKIPPED
    if suites and not statements and " " not in source.field(function, "receiver"):
        mode = Mode.SKIPPED  # That is how a suite switches off a test that it inherits.
    # The race detector judges what goroutines do, and a wait fails by the time limit.
    is_concurrent = bool(source.within(body, "go_statement")) or ".Wait()" in source.text(body)
    return Case(function, label, source.text(label), suites, body, mode, is_concurrent)


def _assertions(source: Source, body: Node) -> Iterator[Assertion]:
    for call in source.within(body, "call_expression"):
        name, operands = callee_name(source, call), operands_of(source, call)
        owner = source.field(call, "function").rpartition(".")[0]
        if _is_testify(source, call, owner) or (
            _TESTIFY.fullmatch(owner) and _TESTIFY_NAME.fullmatch(name)
        ):
            if name != "New":
                relation = _RELATIONS.get(name.removesuffix("f"), Relation.OTHER)
                has_handle = bool(operands and _HANDLE.fullmatch(operands[0]))
                yield Assertion(call, name, relation, operands[has_handle:])
        elif name in _FAILING:
            if operands and owner not in ("fmt", "errors", "http"):
                yield Assertion(call, name, Relation.OTHER, operands)
        elif sounds_asserting(name) and name != "Assert":
            yield Assertion(call, name, Relation.OTHER, operands)
    for element in source.within(body, "literal_element"):
        if source.text(element) == "t":
            yield Assertion(element, "t")


def _is_testify(source: Source, call: Node, owner: str) -> bool:
    """Its packages, or a variable that holds what their `New` gives."""
    if owner in ("assert", "require"):
        return True
    holder = receiver(call) if owner.isidentifier() and source.has(b".New(") else None
    values = map(value, source.syntax.declarers(source, holder) if holder else ())
    return any(source.text(one).startswith(("assert.New(", "require.New(")) for one in values)


def _is_swallowed(source: Source, node: Node, body: Node) -> bool:
    """Nothing can take back a call of `t.Fail`."""
    return False


def _functions(source: Source) -> Iterator[tuple[str, Node]]:
    for function in source.nodes("function_declaration", "method_declaration"):
        yield source.field(function, "name"), function


def _is_helper_call(source: Source, call: Node) -> bool:
    """Only code that is given the test's handle can fail it."""
    owner, _, name = source.field(call, "function").rpartition(".")
    function = source.enclosing(call, "function_declaration", "method_declaration")
    if function and source.field(function, "receiver").startswith(f"({owner} "):
        return name not in ("T", "Run", "Assert", "Require")
    if name == "Run" and _HANDLE.fullmatch(owner):
        return not source.within(call, "func_literal")
    return owner not in ("assert", "require") and any(
        map(_HANDLE.fullmatch, operands_of(source, call))
    )


READER = Reader(
    _find,
    body_of,
    _read,
    _assertions,
    _is_swallowed,
    _functions,
    "call_expression",
    _is_helper_call,
    re.compile(rb"\n[ \t]+(?:t\.(?:Error|Fatal)|(?:assert|require)\.\w+\(t, )"),
)
