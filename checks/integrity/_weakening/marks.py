"""What skips or focuses a test, and where that is written."""

import re
from collections.abc import Iterator

from vglint.api import GO, PYTHON, RUST, TYPESCRIPT, Node, Source, once
from vglint.languages.typescript.scopes import FUNCTIONS
from vglint.syntax.code import code_in, holds

from .._tests.model import Case, Mode, arguments_of, around, strongest
from .._tests.python import mode_of_mark
from .._tests.rust import attributes_of
from .._tests.typescript import mode_of_call, suites_around
from .reach import exits_in

_CONSTANT_SKIP = re.compile(
    r"\b(?:skip[iI]f\(\s*(?:condition=)?(?:[tT]rue|1)|(?:skipUnless|runIf)\(\s*(?:[fF]alse|0))\s*[,)]"
)
_CONDITIONAL_FAILURE = re.compile(r"xfail\(\s*(?!True\b|(?:reason|strict|raises|run) ?=|[)'\"])\S")
_SWITCHED_OFF = re.compile(
    r"#!?\[\s*(?:ignore\b|cfg\((?:any\(\)|(?i:false)|not\(test\)|never|ignore|disabled)\))"
    r"|__test__ = False|//go:build (?:ignore|never|disabled|skip)\b"
)
_SOMETIMES_IGNORED = re.compile(r"(?s)#\[\s*cfg_attr.*\bignore\b")
_SKIPS = re.compile(r"[sS]kip|xfail")
_OPTION = re.compile(r"\{[^}]*\b(?:skip|todo|only)\b")
_FOR_ALL = ("pytestmark", "__test__", "pytest.skip(")


def headings_of(source: Source, definition: Node) -> list[Node]:
    """Its decorators or attributes."""
    if source.language == RUST:
        return list(attributes_of(definition))
    outer = (
        source.enclosing(definition, "decorated_definition") if source.language == PYTHON else None
    )
    return code_in(outer)[:-1] if outer and code_in(outer)[-1] == definition else []


def mode_of(source: Source, case: Case) -> tuple[Mode, Node | None]:
    marks = dict(_marks(source, case))
    for one in exits_in(source, case.body) if _SKIPS.search(source.text(case.body)) else ():
        # One in a subtest leaves the rest running.
        if one.is_skip and not holds(case.body, _function_around(source, one.node)):
            is_certain = one.condition is None and _is_always_reached(source, one.node, case.body)
            marks.setdefault(Mode.SKIPPED if is_certain else Mode.SOMETIMES, one.node)
    mode = strongest(set(marks))
    return mode, None if mode is Mode.RUNS else marks[mode]


def _function_around(source: Source, node: Node) -> Node:
    kinds = {GO: ("func_literal",), PYTHON: ("function_definition",), TYPESCRIPT: FUNCTIONS}
    return source.enclosing(node, *kinds.get(source.language, ())) or source.root


def _is_always_reached(source: Source, statement: Node, body: Node) -> bool:
    outer = statement.parent
    while outer is not None and holds(body, outer) and outer != body:
        is_constant = source.field(outer, "condition").strip("()") in ("True", "true")
        if outer.type not in ("block", "statement_block", "statement_list") and not is_constant:
            return False
        outer = outer.parent
    return True


def _marks(source: Source, case: Case) -> Iterator[tuple[Mode, Node]]:
    """Outer ones come later."""
    if source.language == PYTHON:
        classes = list(around(source, case.node, "class_definition"))
        marks = [one for owner in (case.node, *classes) for one in headings_of(source, owner)]
        for block in (*(one.child_by_field_name("body") for one in classes), source.root):
            marks += _marks_for_all(source, block) if block else ()
    elif source.language == RUST:
        owners = (case.node, *around(source, case.node, "mod_item"))
        marks = [one for owner in owners for one in headings_of(source, owner)]
    elif source.language == GO:
        marks = source.comments[:1]
    else:
        for call in (case.node, *suites_around(source, case.node)):
            options = (one for one in arguments_of(call) if _OPTION.match(source.text(one)))
            head = next(options, call.child_by_field_name("function") or call)
            is_constant = _CONSTANT_SKIP.search(source.text(head))
            yield Mode.SKIPPED if is_constant else mode_of_call(source, call), head
        return
    yield from ((_mode(source, mark), mark) for mark in marks)


@once
def _marks_for_all(source: Source, block: Node) -> list[Node]:
    if not any(cue in source.content for cue in _FOR_ALL):
        return []
    return [one for one in code_in(block) if source.text(one).startswith(_FOR_ALL)]


def _mode(source: Source, mark: Node) -> Mode:
    text = source.text(mark)
    if _SWITCHED_OFF.match(text):
        return Mode.SKIPPED
    if source.language != PYTHON:
        return Mode.SOMETIMES if _SOMETIMES_IGNORED.match(text) else Mode.RUNS
    names = re.findall(r"mark\.\w+", text) if text.startswith("pytestmark") else []
    mode = strongest({mode_of_mark(name) for name in names or [text.partition("(")[0]]})
    if mode is Mode.SOMETIMES and _CONSTANT_SKIP.search(text):
        return Mode.SKIPPED
    return Mode.SOMETIMES if mode is Mode.SKIPPED and _CONDITIONAL_FAILURE.search(text) else mode
