"""The one fact that `test-weakening` reads."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from vglint.api import RUST, TYPESCRIPT, Node, Source, digest, fact, regions, syntax_errors
from vglint_checks._nodes import holds
from vglint_checks._words import has_cue
from vglint_checks.integrity._tests.model import (
    Call,
    Case,
    Mode,
    arguments_of,
    body_of,
    callee_name,
)
from vglint_checks.integrity._tests.readers import READERS
from vglint_checks.integrity._weakening.atoms import Atoms, atoms_of, tokens_of
from vglint_checks.integrity._weakening.bindings import rows_in
from vglint_checks.integrity._weakening.checks import checks_in
from vglint_checks.integrity._weakening.claims import claims_of_call
from vglint_checks.integrity._weakening.marks import headings_of, mode_of
from vglint_checks.integrity._weakening.reach import exits_in
from vglint_checks.integrity._weakening.terms import Check, Inventory, Operands, Routine, Row

_CUES = (b"test", b"assert", b"expect", b"it(", b"it.", b"specify(")
_CASE_ATTRIBUTE = re.compile(r"#\[\s*(?:test_)?case\b")
_IDENTIFIER = re.compile(r"[\w$]+")


@fact()
def inventory(source: Source) -> Inventory:
    if not has_cue(source, *_CUES):
        return Inventory([])
    reader = READERS[source.language]
    cases = list(reader.cases(source))
    routines = [_test(source, case) for case in cases]
    routines += (
        _routine(source, node, body, name, node.child_by_field_name("name") or node)
        for name, node, body in _helpers(source, cases)
    )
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


def _test(source: Source, case: Case) -> Routine:
    if source.language == TYPESCRIPT:
        return _routine(
            source, case.node, case.body, digest(case.name), arguments_of(case.node)[0], case
        )
    return _routine(source, case.node, case.body, case.name, case.label, case)


def _routine(
    source: Source, node: Node, body: Node, name: str, label: Node, case: Case | None = None
) -> Routine:
    headings = headings_of(source, node)
    exits = list(exits_in(source, body))
    mode, mark = mode_of(source, case, exits) if case else (Mode.RUNS, None)
    checks = list(checks_in(source, body, exits))
    rows = [row for part in (*headings, node) for row in rows_in(source, part)]
    for heading in headings if source.language == RUST else ():
        if _CASE_ATTRIBUTE.match(source.text(heading)):
            rows.append(heading)
        elif "should_panic" in source.text(heading):
            checks.append(_expected_panic(source, heading))
    reader = READERS[source.language]
    calls = {callee_name(source, call): call for call in source.within(body, reader.call_kind)}
    table = [Row(source.span(row), _atoms(source, row)) for row in rows]
    outside = [one for row, one in zip(rows, table, strict=True) if not holds(body, row)]
    return Routine(
        name,
        digest(*case.suites) if case else "",
        source.span(label),
        case is not None,
        mode,
        source.span(mark) if mark else None,
        _atoms(source, body) + tuple(atom for row in outside for atom in row.atoms),
        checks,
        table,
        [Call(name, reader.is_helper_call(source, call)) for name, call in calls.items() if name],
    )


def _atoms(source: Source, node: Node) -> Atoms:
    return atoms_of(tokens_of(source.text(node), source.language))


def _expected_panic(source: Source, attribute: Node) -> Check:
    message = [token for token in tokens_of(source.text(attribute), RUST) if not token.isascii()]
    ((demand, _, expected, slack),) = claims_of_call("should_panic", [["panic"], message], list)
    operands = Operands(atoms_of(["panic"]), atoms_of(expected))
    return Check(source.span(attribute), demand, operands, operands, slack, None, ())
