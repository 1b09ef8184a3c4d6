"""Tests for pytest and unittest."""

import builtins
import re
from collections.abc import Iterator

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
    operands_of,
    sounds_asserting,
    strongest,
)

_TEST = re.compile(rb"def[ \t]+test")
_SUITE = re.compile(r"Test(?:s|Case)?(?![a-z])")
_SKIP = re.compile(r"\b(?:skip|xfail|expectedFailure|SkipTest|skipTest)\b")
_SKIP_IF = re.compile(r"\b(?:skipif|skipIf|skipUnless|importorskip)\b")
_NEUTRAL_DECORATOR = re.compile(
    r"@(?:[\w.]*\bmark\.(?!filterwarnings|timeout|benchmark|limit_)|[\w.]*\b(?:patch|skip)\w*\b"
    r"|freeze_time|override_settings|parameterized|staticmethod|classmethod)"
)
_HANDLER = re.compile(rb"except|suppress")
_CATCHES_FAILURE = re.compile(r"\b(?:Exception|BaseException|AssertionError)\b")
_RELATIONS = {
    **dict.fromkeys(("assertTrue", "assert_"), Relation.TRUE),
    **dict.fromkeys(("assertFalse", "assertIsNone"), Relation.FALSE),
    **dict.fromkeys(("assertEqual", "assertEquals", "assertIs"), Relation.EQUAL),
    **dict.fromkeys(("assertAlmostEqual", "assertListEqual", "assertDictEqual"), Relation.EQUAL),
}
_ALSO_FAILING = word_set("exit simplefilter filterwarnings deprecated_call")
_NO_HELPERS = word_set("patch sleep pprint raises") | frozenset(dir(builtins)) - {"exec", "super"}


def _find(source: Source) -> Iterator[Node]:
    for match in _TEST.finditer(source.data):
        function = first_from(source, match.start() - len("async "), "function_definition")
        if function is not None and function.start_byte <= match.start():
            yield function


def _read(source: Source, function: Node) -> Case | None:
    label, body = function.child_by_field_name("name"), body_of(function)
    if label is None or body is None or source.enclosing(function, "function_definition"):
        return None
    classes = list(around(source, function, "class_definition"))
    decorators = _decorators(source, function)
    if any(one.partition("(")[0].endswith("fixture") for one in decorators):
        return None
    if classes and not _is_suite(source, classes[0]):
        return None
    marks = decorators + [one for outer in classes for one in _decorators(source, outer)]
    modes = {mode_of_mark(mark.partition("(")[0]) for mark in marks}
    modes |= {
        mode_of_mark(source.text(one).partition("(")[0]) for one in code_in(body)[:2] if _acts(one)
    }
    name = source.text(label)
    judged_outside = (
        not all(map(_NEUTRAL_DECORATOR.match, decorators))
        or ">>> " in source.text(body)
        or (bool(classes) and _is_template(source, classes[0], body))
        or (bool(source.within(body, "return_statement")) and _is_mentioned(source, name))
    )
    suites = tuple(source.field(outer, "name") for outer in reversed(classes))
    return Case(function, label, name, suites, body, strongest(modes), judged_outside)


def _acts(statement: Node) -> bool:
    return statement.type in ("call", "expression_statement", "raise_statement")


def mode_of_mark(mark: str) -> Mode:
    if _SKIP.search(mark) and not mark.startswith(('"', "'")):
        return Mode.SKIPPED
    return Mode.SOMETIMES if _SKIP_IF.search(mark) else Mode.RUNS


def _is_suite(source: Source, definition: Node) -> bool:
    name, bases = source.field(definition, "name"), source.field(definition, "superclasses")
    return name.startswith("Test") or bool(_SUITE.search(f"{name} {bases}"))


def _decorators(source: Source, definition: Node) -> list[str]:
    parent = definition.parent
    if parent is None or parent.type != "decorated_definition":
        return []
    return [source.text(one) for one in parent.named_children if one.type == "decorator"]


def _is_template(source: Source, suite: Node, body: Node) -> bool:
    """An empty method may switch off an inherited test, or wait for a subclass to fill it."""
    bases = source.field(suite, "superclasses").strip("()")
    is_plain = bases.rpartition(".")[2] in ("", "object", "TestCase", "IsolatedAsyncioTestCase")
    is_shared = re.search("Base|Mixin|Abstract", source.field(suite, "name"))
    return bool(is_shared or not is_plain) and not source.within(body, "call", "assert_statement")


def _is_mentioned(source: Source, name: str) -> bool:
    """A script may run its own tests, and act on what they return."""
    return source.content.find(name) != source.content.rfind(name)


def _assertions(source: Source, body: Node) -> Iterator[Assertion]:
    for node in source.within(body, "assert_statement", "raise_statement", "call"):
        if node.type == "assert_statement":
            yield Assertion(node, "assert", Relation.TRUE, tuple(map(source.text, code_in(node))))
        elif node.type == "raise_statement":
            yield Assertion(node, "raise")
        elif sounds_asserting(name := callee_name(source, node)) or name in _ALSO_FAILING:
            relation = _RELATIONS.get(name, Relation.OTHER)
            yield Assertion(node, name, relation, operands_of(source, node))


def _is_swallowed(source: Source, node: Node, body: Node) -> bool:
    if not _HANDLER.search(source.data, *body.byte_range):
        return False
    if node.type == "raise_statement" and node.prev_named_sibling is None:
        opener = source.enclosing(node, "try_statement", "if_statement")
        if opener is not None and opener.type == "try_statement":
            return False  # It is raised in order to be caught.
    # pytest's own failures are not Exceptions.
    is_pytest = source.data.startswith(b"pytest.", node.start_byte)
    for outer in around(source, node, "try_statement", "with_statement"):
        if holds(body, outer) and holds(outer.child_by_field_name("body"), node):
            for caught, handler in _handlers(source, outer):
                is_total = not caught or "BaseException" in caught
                if is_total or (_CATCHES_FAILURE.search(caught) and not is_pytest):
                    return handler is None or not any(_assertions(source, handler))
    return False


def _handlers(source: Source, statement: Node) -> Iterator[tuple[str, Node | None]]:
    for part in statement.named_children:
        if part.type == "except_clause":
            yield " ".join(map(source.text, code_in(part)[:-1])), part
        elif part.type == "with_clause" and "suppress(" in source.text(part):
            yield source.text(part), None


def _functions(source: Source) -> Iterator[tuple[str, Node]]:
    for function in source.nodes("function_definition"):
        yield source.field(function, "name"), function


def _is_helper_call(source: Source, call: Node) -> bool:
    owner, _, name = source.field(call, "function").rpartition(".")
    if owner:
        return owner in ("self", "cls", "super()") and name not in ("subTest", "addCleanup")
    return name not in _NO_HELPERS and not name[:1].isupper()


READER = Reader(
    _find,
    body_of,
    _read,
    _assertions,
    _is_swallowed,
    _functions,
    "call",
    _is_helper_call,
    re.compile(rb"\n[ \t]+(?:assert |self\.assert\w+\(|with [\w.]+[rR]aises\w*\()"),
)
