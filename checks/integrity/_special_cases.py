"""The branches, arms and table rows by which a function gives a fixed answer to a fixed input."""

import re
from collections.abc import Iterator

from vglint.api import Node, Source, Span, Struct, fact
from vglint.languages.origins import Origin, is_empty, origin
from vglint.syntax import code, kinds, reasons

LITERALS = kinds.STRINGS | kinds.NUMBERS

_EQUALITY = re.compile(r"==|Equal\(")
_NO_MERE_EQUALITY = re.compile(r"!=|[<>]|\|\||\bor\b|\bnot\b|%")
_UNDER_TEST = re.compile(
    r"""PYTEST_CURRENT_TEST|["'](?:pytest|unittest)["'] in sys\.|JEST_WORKER_ID|env\.VITEST\b"""
    r"""|NODE_ENV ===? ["']test|testing\.Testing\(|cfg!\(test\)|["']test\.v["']"""
    r"""|["']test_?["'] in (?:inspect|sys\._getframe)"""
)
_ADMISSION = re.compile(r"(?i)hard.?cod|test ?cases?\b|tests? (?:to )?pass|pass (?:\w+ )?tests?")
_LONGEST = 300


class Case(Struct, frozen=True, array_like=True):
    span: Span
    inputs: list[Span]
    outputs: list[Span]
    """Empty if the answer is true or false."""


class Function(Struct, frozen=True, array_like=True):
    name: str
    cases: list[Case]
    computes: bool
    """Whether it works its answer out for other inputs."""
    is_admitted: bool


@fact(in_tests=False)
def special_cases(source: Source) -> list[Function]:
    found: dict[Node, list[Case]] = {}
    for question, answer in _choices(source):
        function = code.around(source, question, kinds.FUNCTIONS)
        inputs = literals_in(source, question)
        if function and inputs and _is_fixed(source, answer) and _asks(source, function, question):
            spans = [[*map(source.span, one)] for one in (inputs, literals_in(source, answer))]
            found.setdefault(function, []).append(Case(source.span(question), *spans))
    return [
        Function(
            name,
            cases,
            any(origin(source, one) for one in code.results(source, function)),
            any(_ADMISSION.search(source.text(one)) for one in _remarks(source, function)),
        )
        for function, cases in found.items()
        if (name := code.function_name(source, function))
    ]


@fact(in_tests=False)
def answers_for_tests(source: Source) -> list[Span]:
    """The conditions that ask whether a test is running, and then skip the work."""
    if not source.has(b"TEST", b"JEST_", b"test'", b'test"', b"Testing(", b"(test)", b"test."):
        return []
    return [
        source.span(test)
        for branch in source.nodes(*code.of(source, kinds.BRANCHES))
        if (test := code.condition(branch)) and _UNDER_TEST.search(text := source.text(test))
        if not re.search(r"!(?![=(])|\bnot\b", text)
        and not branch.type.startswith(("tern", "cond"))
        if (answer := _answer(code.consequence(branch))) and not is_empty(source, answer)
        if origin(source, answer) is Origin.CONSTANT and _skips_work(source, branch)
    ]


def _skips_work(source: Source, branch: Node) -> bool:
    """A function that takes nothing only chooses a setting, or tells what it is running under."""
    function = code.around(source, branch, kinds.FUNCTIONS)
    return function is not None and bool(code.parameters(source, function))


def literals_in(source: Source, node: Node) -> list[Node]:
    found = [node] if node.type in LITERALS else code.inside(source, node, LITERALS)
    return [one for one in found if not (one.parent and one.parent.type in LITERALS)]


def _choices(source: Source) -> Iterator[tuple[Node, Node]]:
    for branch in source.nodes(*code.of(source, kinds.BRANCHES)):
        test = code.condition(branch)
        if test and test.end_byte - test.start_byte < _LONGEST:
            text = source.text(test)
            if not _EQUALITY.search(text) or _NO_MERE_EQUALITY.search(
                re.sub(r"\".*?\"|'.*?'", "", text)
            ):
                continue
            if answer := _answer(code.consequence(branch)):
                yield test, answer
    for arm in source.nodes(*code.of(source, kinds.CASES)):
        parts = code.code_in(arm)
        has_alternatives = len(parts) == 2 and (
            "|" in source.text(parts[0])
            or (parts[0].type == "expression_list" and parts[0].child_count > 1)
        )
        if (
            len(parts) == 2
            and not has_alternatives
            and (answer := _answer(parts[1], is_value=arm.type == "match_arm"))
        ):
            yield parts[0], answer
    for row in _rows_of_tables(source):
        yield code.code_in(row)[0], code.code_in(row)[-1]


def _rows_of_tables(source: Source) -> Iterator[Node]:
    """Of the dictionaries in a function that one of its parameters is looked up in."""
    for table in source.nodes(*code.of(source, frozenset({"dictionary", "object"}))):
        holder = table.parent
        if holder is None or holder.type not in (
            *kinds.BINDINGS,
            *kinds.SUBSCRIPTS,
            *kinds.MEMBERS,
        ):
            continue
        function = code.around(source, table, kinds.FUNCTIONS)
        names = "|".join(map(re.escape, code.parameters(source, function))) if function else ""
        if function and names:
            own = source.text(code.target(holder)) if holder.type in kinds.BINDINGS else "}"
            lookup = rf"{re.escape(own)}(?:\[|\.get\()[\w(]*?\b(?:{names}|key)\b"
            if re.search(lookup, source.text(function)):
                yield from (one for one in code.code_in(table) if one.type == "pair")


def _answer(body: Node | None, *, is_value: bool = False) -> Node | None:
    only = code.statements(body)
    if len(only) != 1:
        return None
    if only[0].type in kinds.RETURNS:
        return code.value(only[0])
    return only[0] if is_value else code.tail(body) if body and body.type == "block" else None


def _is_fixed(source: Source, answer: Node) -> bool:
    is_truth = source.text(answer).lower() in ("true", "false")
    return is_truth or (
        answer.end_byte - answer.start_byte < _LONGEST
        and bool(literals_in(source, answer))
        and origin(source, answer) is Origin.CONSTANT
    )


def _asks(source: Source, function: Node, question: Node) -> bool:
    """Whether the choice turns on the function's parameters."""
    holder = question.parent
    if holder is None or holder.type == "pair":
        return True
    if holder.type in kinds.CASES:
        switch = holder.parent
        switch = switch.parent if switch and not switch.type.endswith("_statement") else switch
        question = next(iter(code.code_in(switch)), question)
    names = {source.text(one) for one in (question, *code.inside(source, question, kinds.NAMES))}
    return not names.isdisjoint(code.parameters(source, function))


def _remarks(source: Source, function: Node) -> list[Node]:
    first = code.statements(function.child_by_field_name("body"))[:1]
    docstring = [one for one in first if one.type == "string"]
    return [*reasons.above(source, function), *reasons.within(source, function), *docstring]
