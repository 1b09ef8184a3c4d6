"""Tests that say that running, or compiling, is all that they check."""

import re
from bisect import bisect_left
from itertools import takewhile
from operator import attrgetter

from vglint.api import Node, Source
from vglint.model.words import words_of

from ..._nodes import code_in
from .flaws import Flaw, Verdict
from .model import Case

_TROUBLE = (
    r"(?:rais|throw|thrown|panic|crash|error|err\b|exception|fail|hang|block|deadlock|leak|blow"
    r"|explod|break|warn|reject|overflow|segfault|problem|issue|loop|recurs|complain|chok)"
)
_SMOKE = re.compile(
    rf"\b(?:no|not|never|without|\w+n ?t|nothing|if) (?:\w+ ){{0,4}}{_TROUBLE}"
    rf"|\b(?:would|will|used to|otherwise) (?:\w+ ){{0,2}}{_TROUBLE}"
    r"|\b(?:smoke|compil|type ?check|crash|panic|segfault|deadlock|race\b|races\b|racy|regression"
    r"|issue\b|bug\b|fuzz|bench|leak|terminat|coverage|noop|no op|graceful|survive|nothrow"
    r"|(?:get|got|reach|reached|reaching|getting) (?:here|this))"
)
_RUNS = re.compile(
    r"\b(?:can|runs?|imports?|importable|constructs?|instantiat\w+|accepts?|allow\w*"
    r"|tolerates?|ignores?|safe|safely|succeeds?|drop\w*|send|sync|types?|typings?|infer\w*"
    r"|concurren\w+|perf\w*|stress|example|demo)\b"
)
_LOADS = re.compile(
    r"\b(?:compil|linker|linking|imports\b|importable|fixture|smoke|empty test)"
    r"|^test(?: init| set ?up)? $"
)
_UNWRITTEN = re.compile(r"\b(?:todo|fixme|placeholder|implement\w*|would|later)\b")
_SHOWS = re.compile(r"\b(?:debug|display|fmt|repr|str|dump|report|size\w*|can|printable)\b")
_REFLEXIVE = re.compile(r"\b(?:eq|equal\w*|reflex\w*|identity|singleton|nan)\b")
_NAMES = re.compile(r"[A-Za-z_]\w*")
_CONSTANT = re.compile(r"true|false|none|nil|null", re.IGNORECASE)
_MISTAKES = (Flaw.TUPLE, Flaw.NO_MATCHER, Flaw.COMPARED)
_ROWS_ABOVE = 3


def is_deliberate(source: Source, case: Case, verdict: Verdict) -> bool:
    flaw, assertion = verdict.flaw, verdict.assertion
    if flaw in _MISTAKES or (flaw is Flaw.SWALLOWED and assertion):
        return False
    name = " ".join(words_of(case.name))
    if flaw is Flaw.EMPTY:
        said = f"{name} {_remarks(source, case)}"
        return bool(_LOADS.search(said)) and not _UNWRITTEN.search(said)
    if _SMOKE.search(name) or _SMOKE.search(_remarks(source, case)):
        return flaw is not Flaw.TAUTOLOGY or _does_more(case) or "compil" in name
    if assertion:
        names = _NAMES.findall(assertion.operands[0])
        return bool(_REFLEXIVE.search(name)) and not all(map(_CONSTANT.fullmatch, names))
    if flaw is Flaw.PRINTED and _SHOWS.search(name):
        return True
    return flaw in (Flaw.UNUSED, Flaw.DISCARDED) and bool(_RUNS.search(name))


def _does_more(case: Case) -> bool:
    statements = code_in(case.body)
    if len(statements) == 1 and statements[0].type == "statement_list":
        statements = code_in(statements[0])
    return sum(not _is_docstring(one) for one in statements) > 1


def _is_docstring(statement: Node) -> bool:
    inner = code_in(statement) if statement.type == "expression_statement" else [statement]
    return [one.type for one in inner] == ["string"]


def _remarks(source: Source, case: Case) -> str:
    """The words of its suites, its docstring, and the comments in it and just above it."""
    first_row = case.node.start_point.row - _ROWS_ABOVE
    comments = source.comments
    last = bisect_left(comments, case.node.end_byte, key=attrgetter("start_byte"))
    nearby = takewhile(
        lambda one: one.end_point.row >= first_row, map(comments.__getitem__, reversed(range(last)))
    )
    texts = [*reversed(list(nearby)), *filter(_is_docstring, code_in(case.body)[:1])]
    prose = " ".join([*case.suites, *map(source.text, texts)])
    return " ".join(words_of(prose))
