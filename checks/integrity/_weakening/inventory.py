"""The one fact that `test-weakening` reads."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from vglint.api import RUST, TYPESCRIPT, Node, Source, Span, digest, fact, replace
from vglint.syntax.code import holds
from vglint.syntax.outline import regions, syntax_errors

from ..._words import has_cue
from .._tests.model import (
    Call,
    Case,
    arguments_of,
    body_of,
    callee_name,
)
from .._tests.readers import READERS
from .bindings import rows_in, shared_by
from .checks import checks_in
from .marks import headings_of, mode_of
from .terms import (
    Check,
    Defeat,
    Demand,
    Inventory,
    Operands,
    Routine,
    Row,
)
from .tokens import Hashes, hashes_of, tokens_of

_CUES = (b"test", b"assert", b"expect", b"it(", b"it.", b"specify(")
_CASE_ATTRIBUTE = re.compile(r"#\[\s*(?:test_)?case\b")
_IDENTIFIER = re.compile(r"[\w$]+")
_MOST_REMEMBERED = 16384


class Contents(NamedTuple):
    """The parts of a `Routine` that its body decides."""

    hashes: Hashes
    setup: str
    checks: list[Check]
    calls: list[Call]


_REMEMBERED: dict[str, tuple[int, Contents]] = {}


@fact()
def inventory(source: Source) -> Inventory:
    if not has_cue(source, *_CUES):
        return Inventory([])
    reader = READERS[source.language]
    cases = list(reader.cases(source))
    helpers = list(_helpers(source, cases))
    shared = shared_by(source, [*(one.body for one in cases), *(body for _, _, body in helpers)])
    routines = [_test(source, case, shared) for case in cases]
    routines += (_routine(source, name, node, body, shared) for name, node, body in helpers)
    return Inventory(routines, is_whole=not syntax_errors(source))


def _helpers(source: Source, cases: list[Case]) -> Iterator[tuple[str, Node, Node]]:
    """The functions that are in no test and in no other function, and that hold no test."""
    starts = sorted(case.node.start_byte for case in cases)
    # The rest of a file with a test module is the product.
    modules = regions(source) if source.language == RUST else []
    functions = [*READERS[source.language].functions(source), *(("", one.node) for one in cases)]
    functions.sort(key=lambda one: (one[1].start_byte, -one[1].end_byte, one[0]))
    end = 0
    for name, node in functions:
        has_tests = bisect_left(starts, node.start_byte) != bisect_left(starts, node.end_byte)
        if node.start_byte < end or (name and has_tests):
            continue
        end, row, body = node.end_byte, node.start_point.row + 1, body_of(node)
        is_for_tests = not modules or any(one.first_row <= row <= one.last_row for one in modules)
        if body and is_for_tests and _IDENTIFIER.fullmatch(name):
            yield name, node, body


def _test(source: Source, case: Case, shared: str) -> Routine:
    name, label = case.name, case.label
    if source.language == TYPESCRIPT:
        name, label = digest(name), arguments_of(case.node)[0]
    mode, mark = mode_of(source, case)
    return replace(
        _routine(source, name, case.node, case.body, shared),
        suite=digest(*case.suites),
        span=source.span(label),
        is_test=True,
        mode=mode,
        mark=source.span(mark) if mark else None,
    )


def _routine(source: Source, name: str, node: Node, body: Node, shared: str) -> Routine:
    headings = headings_of(source, node)
    hashes, setup, checks, calls = _contents(source, body, shared)
    rows = [row for part in (*headings, node) for row in rows_in(source, part)]
    for heading in headings if source.language == RUST else ():
        if _CASE_ATTRIBUTE.match(source.text(heading)):
            rows.append(heading)
        elif "should_panic" in source.text(heading):
            checks = _expecting_panic(source, heading, checks)
    table = [Row(source.span(row), _hashes(source, row)) for row in rows]
    outside = [one for row, one in zip(rows, table, strict=True) if not holds(body, row)]
    hashes += tuple(hashed for row in outside for hashed in row.hashes)
    label = node.child_by_field_name("name") or node
    return Routine(name, source.span(label), hashes, setup, checks, calls, table)


def _contents(source: Source, body: Node, shared: str) -> Contents:
    """An edit leaves most of a file's tests as they were, so the latest bodies are remembered."""
    row, column = body.start_point
    key = digest(source.dialect, shared, str(column), source.text(body))
    if key not in _REMEMBERED:
        if len(_REMEMBERED) >= _MOST_REMEMBERED:
            _REMEMBERED.clear()
        _REMEMBERED[key] = row, _read(source, body)
    first_row, contents = _REMEMBERED[key]
    if shift := row - first_row:
        checks = [replace(one, span=_lowered(one.span, shift)) for one in contents.checks]
        return contents._replace(checks=checks)
    return contents


def _read(source: Source, body: Node) -> Contents:
    found = list(checks_in(source, body))
    start, pieces = body.start_byte, []
    for place, check in sorted(found, key=lambda one: one[0].start_byte):
        if check.demand is not Demand.INCIDENTAL:
            pieces.append(source.data[start : place.start_byte])
            start = max(start, place.end_byte)
    rest = b" ".join([*pieces, source.data[start : body.end_byte]]).decode()
    setup = hashes_of(token for token in tokens_of(rest, source.language) if token != "pass")
    checks = [check for _, check in found]
    return Contents(_hashes(source, body), digest(str(setup)), checks, _calls(source, body))


def _lowered(span: Span, rows: int) -> Span:
    return Span(span.row + rows, span.column, span.end_row + rows, span.end_column)


def _calls(source: Source, body: Node) -> list[Call]:
    reader = READERS[source.language]
    calls = {callee_name(source, call): call for call in source.within(body, reader.call_kind)}
    return [Call(name, reader.is_helper_call(source, call)) for name, call in calls.items() if name]


def _hashes(source: Source, node: Node) -> Hashes:
    return hashes_of(tokens_of(source.text(node), source.language))


def _expecting_panic(source: Source, attribute: Node, checks: list[Check]) -> list[Check]:
    """Under `#[should_panic]`, an assertion that fails lets the test pass."""
    message = [token for token in tokens_of(source.text(attribute), RUST) if not token.isascii()]
    operands, slack = Operands(hashes_of(["panic"]), hashes_of(message)), 0.0 - bool(message)
    panic = Check(source.span(attribute), Demand.RAISES, operands, operands, slack, None, ())
    return [*(replace(one, defeat=Defeat.SWALLOWED) for one in checks), panic]
