"""The tests that cannot fail unless something that they call asserts."""

import re
from collections.abc import Iterator

from vglint.api import Node, Severity, Source, Span, Struct, digest, fact

from .flaws import Flaw, Verdict, verdict_on
from .helpers import calls_in
from .intent import level_of
from .model import Call, Case, Mode, Reader, callee_name
from .readers import READERS

_ORDINARY_OPERAND = re.compile(
    rb"(?![tT]rue|[fF]alse|not False|None|nil|null|undefined)(?!([\w.]+)\W+(?:is |to\w+\()?\1\b)"
    rb"(?!.*(?:or True|or not|\|\||>= ?0))(?:[A-Za-z_]|\"[^\"\n]*\" (?:not )?in )"
)
_MAY_DISARM = re.compile(rb"\n[ \t]*(?:try\b|/\*|with [\w.]*suppress)|catch_unwind|\.then\(")


class Suspect(Struct, frozen=True, array_like=True):
    span: Span
    key: str
    flaw: Flaw
    place: Span
    """The assertion or statement that shows the flaw."""
    calls: list[Call]
    last_call: str
    """The function whose result is discarded, if that is the flaw."""
    level: Severity | None


@fact()
def screen(source: Source) -> set[str]:
    """The `last_call` of each test that may be a suspect: one pattern clears most of them."""
    reader = READERS[source.language]
    return {
        _last_call(source, verdict)
        for test, verdict in _flawed(source, reader)
        if verdict.flaw is Flaw.DISCARDED or _unexcused(source, reader, test, verdict)
    }


@fact()
def suspects(source: Source) -> list[Suspect]:
    reader = READERS[source.language]
    return [
        Suspect(
            source.span(case.label),
            digest(*case.suites, case.name),
            verdict.flaw,
            source.span(verdict.place),
            calls_in(source, case.body),
            _last_call(source, verdict),
            level_of(source, case, verdict),
        )
        for test, verdict in _flawed(source, reader)
        if (case := _unexcused(source, reader, test, verdict))
    ]


def _flawed(source: Source, reader: Reader) -> Iterator[tuple[Node, Verdict]]:
    for test in reader.find(source):
        if not _plainly_asserts(source, reader, test) and not test.has_error:
            body = reader.body(test)
            if body and (verdict := verdict_on(source, body)):
                yield test, verdict


def _plainly_asserts(source: Source, reader: Reader, test: Node) -> bool:
    data, (start, end) = source.data, test.byte_range
    for assertion in reader.plain_assertion.finditer(data, start, end):
        if _ORDINARY_OPERAND.match(data, assertion.end()):
            return not _MAY_DISARM.search(data, start, assertion.start())
    return False


def _unexcused(source: Source, reader: Reader, test: Node, verdict: Verdict) -> Case | None:
    case = reader.read(source, test)
    if case is None or case.mode is Mode.SKIPPED or case.judged_outside:
        return None
    return case if level_of(source, case, verdict) else None


def _last_call(source: Source, verdict: Verdict) -> str:
    return callee_name(source, verdict.place) if verdict.flaw is Flaw.DISCARDED else ""
