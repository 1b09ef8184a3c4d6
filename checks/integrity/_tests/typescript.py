"""Tests for Jest, Vitest, Mocha, node:test and the runners that borrow their words."""

import re
from collections.abc import Iterator

from vglint.api import Node, Source
from vglint.languages.typescript.scopes import FUNCTIONS
from vglint.model.words import word_set
from vglint.syntax.code import code_in, holds

from ..._words import cue_offsets
from .model import (
    Assertion,
    Case,
    Mode,
    Reader,
    Relation,
    arguments_of,
    around,
    body_of,
    callee_name,
    first_from,
    operands_of,
    sounds_asserting,
    strongest,
)

_MODIFIERS = (
    r"(?:\s*\.(?:only|skip|todo|each|for|concurrent|sequential|serial|failing|fails|skipIf|runIf))*"
)
_TEST = re.compile(rf"(?:[xf]?it|x?test|specify){_MODIFIERS}\s*[(`<]".encode())
_SUITE = re.compile(
    rf"(?:[xf]?describe|test\.describe|x?context|suite){_MODIFIERS}\s*[(`<]".encode()
)
_NOT_BEFORE_A_TEST = re.compile(rb"[\w.$]")
_SKIP = re.compile(rb"^x|\.(?:skip|todo|failing|fails)\b")
_SKIP_OPTION = re.compile(r"\b(?:skip|todo)\s*:\s*(?:(true|['\"`])|(?!false))")
_SKIP_CALL = re.compile(r"(?:\w+\.)?(?:skip|todo)\((?:\)|['\"`])")
_TYPE_CHECK = re.compile(r"@ts-expect-error|\$Expect|\bsatisfies\b|\b(?:Expect|Assert)\w*<")
_THROWING = re.compile(r"(?:get|find)(?:All)?By[A-Z]|waitFor|\w+OrThrow")
_CALLBACKS = word_set("done reject")
_RELATIONS = {
    **dict.fromkeys(word_set("assert ok toBeTruthy toBeDefined true isTrue"), Relation.TRUE),
    **dict.fromkeys(word_set("toBeFalsy toBeNull toBeUndefined false isFalse"), Relation.FALSE),
    **dict.fromkeys(
        word_set("toBe toEqual toStrictEqual equal eql strictEqual deepEqual deepStrictEqual"),
        Relation.EQUAL,
    ),
}
_EXPECT = re.compile(r"(?:chai\.)?expect(?:\s*\.(?:soft|poll|element))?")
_UNFINISHED = re.compile(r"|not|resolves|rejects|to|be|to[A-Z]\w*")
_LINKS = ("member_expression", "call_expression", "non_null_expression")
_PASSIVE_CONTEXT = word_set("test diagnostic log skip todo mock after before")
_NO_HELPERS = word_set(
    "render renderHook mount shallow act require fetch setTimeout parseInt parseFloat"
    " structuredClone"
)


def _find(source: Source) -> Iterator[Node]:
    data = source.data
    for start in sorted(cue_offsets(source, b"it(", b"it.", b"test(", b"test.", b"specify(")):
        if data[start - 1 : start] in (b"x", b"f") and start:
            start -= 1
        if not (start and _NOT_BEFORE_A_TEST.match(data, start - 1)) and _TEST.match(data, start):
            call = first_from(source, start, "call_expression")
            if call is not None and call.start_byte == start:
                yield call


def _body(call: Node) -> Node | None:
    return next((body_of(one) for one in arguments_of(call)[1:] if one.type in FUNCTIONS), None)


def _read(source: Source, call: Node) -> Case | None:
    if (body := _body(call)) is None:
        return None
    suites = suites_around(source, call)
    modes = {mode_of_call(source, one) for one in (call, *suites)}
    if any(_SKIP_CALL.match(source.text(first)) for first in code_in(body)[:1]):
        modes.add(Mode.SKIPPED)
    return Case(
        call,
        call.descendant_for_byte_range(call.start_byte, call.start_byte + 1) or call,
        _title(source, call),
        tuple(_title(source, suite) for suite in reversed(suites)),
        body,
        strongest(modes),
        bool(_TYPE_CHECK.search(source.text(body))),
    )


def suites_around(source: Source, call: Node) -> list[Node]:
    outers = around(source, call, "call_expression")
    return [outer for outer in outers if _SUITE.match(source.data, outer.start_byte)]


def _title(source: Source, call: Node) -> str:
    return "".join(map(source.text, arguments_of(call)[:1])).strip("'\"`")


def mode_of_call(source: Source, call: Node) -> Mode:
    start = call.start_byte
    opening = _TEST.match(source.data, start) or _SUITE.match(source.data, start)
    head = opening[0] if opening else b""
    options = "".join(source.text(one) for one in arguments_of(call) if one.type == "object")
    skip = _SKIP_OPTION.search(options)
    if _SKIP.search(head) or (skip and skip[1]):
        return Mode.SKIPPED
    if head.startswith(b"f") or b".only" in head or re.search(r"\bonly\s*:\s*true", options):
        return Mode.FOCUSED
    return Mode.SOMETIMES if skip or b"If" in head else Mode.RUNS


def _assertions(source: Source, body: Node) -> Iterator[Assertion]:
    for node in source.within(body, "call_expression", "throw_statement"):
        if node.type == "throw_statement":
            yield Assertion(node, "throw")
            continue
        callee, name = source.field(node, "function"), callee_name(source, node)
        owner = callee.partition(".")[0]
        if _EXPECT.fullmatch(callee):
            yield _expectation(source, node)
        elif owner == "assert" or callee.startswith("t.assert.") or callee in _RELATIONS:
            relation = _RELATIONS.get(name, Relation.OTHER)
            yield Assertion(node, name, relation, operands_of(source, node))
        elif sounds_asserting(name) or _THROWING.match(name) or _drives_a_runner(callee):
            yield Assertion(node, name, Relation.OTHER, operands_of(source, node))
        elif not _CALLBACKS.isdisjoint((callee, *operands_of(source, node))):
            yield Assertion(node, "done")
    if ".should" in source.text(body):
        for member in source.within(body, "member_expression"):
            if source.field(member, "property") == "should":
                yield Assertion(member, "should")


def _drives_a_runner(callee: str) -> bool:
    """The commands of Cypress and Playwright fail when what they seek is missing."""
    owner, _, rest = callee.partition(".")
    if owner == "t":
        return bool(rest) and rest.partition(".")[0] not in _PASSIVE_CONTEXT
    return owner in ("cy", "page", "browser", "expect", "fc") and bool(rest)


def _expectation(source: Source, expect: Node) -> Assertion:
    node, words, operands = expect, [], operands_of(source, expect)[:1]
    while (link := node.parent) and link.type in _LINKS and link.start_byte == node.start_byte:
        node = link
        if link.type == "member_expression":
            words.append(source.field(link, "property"))
        operands += operands_of(source, link)
    last = words[-1] if words else ""
    relation = Relation.OTHER if "not" in words else _RELATIONS.get(last, Relation.OTHER)
    is_called = node != expect and node.type == "call_expression"
    checks_a_type = expect.child_by_field_name("type_arguments") is not None
    if not is_called and not checks_a_type and _UNFINISHED.fullmatch(last) and _is_dropped(node):
        relation = Relation.NOTHING
    return Assertion(node, ".".join(words), relation, operands)


def _is_dropped(value: Node) -> bool:
    user = value.parent
    if user is not None and user.type == "await_expression":
        user = user.parent
    return user is not None and user.type in ("expression_statement", "arrow_function")


def _is_swallowed(source: Source, node: Node, body: Node) -> bool:
    if source.data.find(b"catch", node.end_byte, body.end_byte) < 0:
        return False
    chains = ("call_expression",) if ".catch(" in source.text(body) else ()
    for outer in around(source, node, "try_statement", *chains):
        if not holds(body, outer):
            break
        if outer.type == "try_statement":
            guarded, handler = map(outer.child_by_field_name, ("body", "handler"))
        elif callee_name(source, outer) == "catch":
            guarded = outer.child_by_field_name("function")
            handler = next((one for one in arguments_of(outer) if one.type in FUNCTIONS), None)
        else:
            continue
        if handler is not None and holds(guarded, node):
            return not any(_assertions(source, handler))
    return False


def _functions(source: Source) -> Iterator[tuple[str, Node]]:
    for function in source.nodes(*FUNCTIONS):
        if name := source.field(function, "name"):
            yield name, function
    for binding in source.nodes("variable_declarator", "pair", "public_field_definition"):
        value = binding.child_by_field_name("value")
        if value is not None and value.type in FUNCTIONS:
            yield source.field(binding, "name") or source.field(binding, "key"), value


def _is_helper_call(source: Source, call: Node) -> bool:
    owner, _, name = source.field(call, "function").rpartition(".")
    return owner == "this" if owner else name not in _NO_HELPERS and not name[:1].isupper()


READER = Reader(
    _find,
    _body,
    _read,
    _assertions,
    _is_swallowed,
    _functions,
    "call_expression",
    _is_helper_call,
    re.compile(
        rb"\n[ \t]+(?:await )?"
        rb"(?:expect\((?=.*\)\.[\w.]+\()|assert(?:\.\w+)?\(|expectTypeOf[(<]|type \w+ = Expect<)"
    ),
)
