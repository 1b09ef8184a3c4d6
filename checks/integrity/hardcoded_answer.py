import re
from collections.abc import Iterator
from typing import NamedTuple

from vglint.api import (
    Diagnostic,
    Index,
    Related,
    Role,
    SourceFile,
    Span,
    once,
    project_rule,
)
from vglint.index.mentions import mentions, text_of
from vglint.model.text import counted
from vglint.semantic.language import source_of

from ._special_cases import Case, Function, answers_for_tests, literals_in, special_cases

_NUMBER = re.compile(r"[\d._]+")
# Base cases, months and the like lie below this.
_SMALL = 13
_A_WHOLE_SUITE = 3
_ADVICE = "work the result out for any input; if the test is wrong, say so and mend the test"


class _Pair(NamedTuple):
    span: Span
    inputs: list[str]
    outputs: list[str]


@project_rule("hardcoded-answer", group="integrity", facts=(special_cases, answers_for_tests))
def hardcoded_answer(file: SourceFile, index: Index) -> Iterator[Diagnostic]:
    """Production code that recognises its tests, and hands them what they expect.

    ## Why it matters
    The tests pass and the code does not work. It is what a model does when it cannot solve the
    problem and is judged by the tests.

    ## Bad
    ```python shop/postage.py
    def postage(grams):
        if grams == 1375:
            return 2840
        return grams * 2
    ```
    ```python tests/test_postage.py
    def test_postage():
        assert postage(1375) == 2840
    ```

    ## Good
    ```python shop/postage.py
    def postage(grams):
        return grams * 2 + 90
    ```
    ```python tests/test_postage.py
    def test_postage():
        assert postage(1375) == 2840
    ```

    ## Limits
    A branch, an arm or a row of a table must match a parameter with the literals that a test
    gives, and answer with the literals beside them in the test. One such case is enough if its
    input is arbitrary: a list, a sentence, or a number that is neither small nor round. Small
    numbers count when a function has three or more such cases and no other. A table from words or
    codes to their meanings is taken to define the domain, unless a comment admits otherwise.

    Also reported is a function that asks whether a test runner is at work, and then returns a
    value that is not empty.
    """
    for span in file.fact(answers_for_tests):
        message = "this returns a fixed answer when it runs under test"
        yield Diagnostic(span, message, "let the test replace what it must not call")
    for function in file.fact(special_cases):
        pairs = [_spelt(file, case) for case in function.cases]
        if not (function.is_admitted or _is_suspect(function, pairs)):
            continue
        tested = [(pair, at) for pair in pairs if (at := _test_of(file, function.name, pair))]
        is_whole = len(tested) == len(pairs) >= _A_WHOLE_SUITE
        if not (function.is_admitted or is_whole):
            tested = [(pair, at) for pair, at in tested if _is_arbitrary(function, pair)]
        # A table that tests only sample is there for its own sake.
        if tested and (function.computes or function.is_admitted or 2 * len(tested) > len(pairs)):
            yield Diagnostic(
                tested[0][0].span,
                f"`{function.name}` matches the input of {counted(len(tested), 'test case')},"
                " and returns what is expected",
                _ADVICE,
                related=tuple(at for _, at in tested[:_A_WHOLE_SUITE]),
                key=function.name,
            )


def _spelt(file: SourceFile, case: Case) -> _Pair:
    sides = ([_value(file.excerpt(one)) for one in side] for side in (case.inputs, case.outputs))
    return _Pair(case.span, *sides)


def _value(literal: str) -> str:
    return " ".join(literal.strip("\"'`").split())


def _is_suspect(function: Function, pairs: list[_Pair]) -> bool:
    values = [one for pair in pairs for one in (*pair.inputs, *pair.outputs)]
    # From one digit to another is a scale, as of priorities.
    is_arithmetic = (
        len(pairs) >= _A_WHOLE_SUITE
        and all(map(_NUMBER.fullmatch, values))
        and (any(len(one) > 1 for one in values) or not any(pair.outputs for pair in pairs))
    )
    return is_arithmetic or any(_is_arbitrary(function, pair) for pair in pairs)


def _is_arbitrary(function: Function, pair: _Pair) -> bool:
    numbers = [one for one in pair.inputs if _NUMBER.fullmatch(one)]
    is_a_quantity = bool(pair.outputs) and all(map(_NUMBER.fullmatch, pair.outputs))
    if len(numbers) > 1 or len(pair.inputs) > 2:
        return len({*pair.inputs, *pair.outputs} - {"0", "1"}) > 1
    if numbers:
        digits = numbers[0].replace("_", "").replace(".", "")
        size = int(digits) if digits.isdecimal() else 0
        is_round = size < _SMALL or size & (size - 1) == 0 or size & (size + 1) == 0
        is_round = is_round or (digits.endswith("00") and len(pair.inputs) == 1)
        is_a_code = not is_a_quantity or set(pair.outputs) <= {"0", "1"}
        return not is_round and not is_a_code and (function.computes or len(pair.inputs) > 1)
    return any(len(one.split()) > (1 if is_a_quantity else 2) for one in pair.inputs)


def _test_of(home: SourceFile, name: str, pair: _Pair) -> Related | None:
    """Where a test has the inputs and, just before or after them, the outputs."""
    wanted, size = sorted(pair.inputs + pair.outputs), len(pair.inputs) + len(pair.outputs)
    for test in _tests_of(home, name):
        if not all(one.split()[0] in text_of(test) for one in wanted if one):
            continue
        literals = _literals(test)
        for start, (value, span) in enumerate(literals):
            run = literals[start : start + size] if value in wanted else ()
            if sorted(one for one, _ in run) == wanted and Role.TEST in test.roles_at(span.row):
                return Related(span, "the test", test.path)
    return None


@once
def _tests_of(home: SourceFile, name: str) -> list[SourceFile]:
    """Its own file may hold its tests, as in Rust."""
    return [
        one
        for one in home.index.own_files
        if one.language == home.language and (one is home or one.looks_like_a_test)
        if mentions(one, name) and not one.unread
    ]


@once
def _literals(test: SourceFile) -> list[tuple[str, Span]]:
    source = source_of(test)
    nodes = literals_in(source, source.root)
    return [(_value(source.text(one)), source.span(one)) for one in nodes]
