"""From one file's bytes to its summary: one parse, then every file rule and fact."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeVar

import msgspec

from vglint.engine.keys import with_key
from vglint.engine.registry import load_registry
from vglint.engine.rule import FileCheck
from vglint.index.summary import Summary
from vglint.languages.registry import language_named, source_of
from vglint.model.errors import describe_crash
from vglint.model.findings import Diagnostic
from vglint.model.outline import Suppression
from vglint.model.roles import Role
from vglint.model.span import Span, mask
from vglint.model.text import decode
from vglint.syntax import outline
from vglint.syntax.comments import own_suppressions
from vglint.syntax.dialects import DIALECTS, TEXT, TYPESCRIPT, UNKNOWN, Dialect
from vglint.syntax.facts import Fact
from vglint.syntax.generated import says_generated
from vglint.syntax.parsing import TIMED_OUT, ParseTimeoutError
from vglint.syntax.source import Source

T = TypeVar("T")
_Steps = list[tuple[str, Callable[[Source], T]]]

_LONG_LINE = re.compile(r"^.{500,}", re.MULTILINE)
_CRAMMED_CODE = re.compile(r"\)\{|=>\S|;(?:var|let|const|return|if\(|function)")


class Job(NamedTuple):
    key: str
    data: bytes
    dialect: Dialect
    parse_seconds: float
    as_test: bool
    """Leaves out the rules and facts that have no use for tests."""
    unread: str = ""
    """Why the file is only searched for secrets, whatever its name says."""

    @property
    def work(self) -> tuple[str, bool]:
        """What decides the rules and facts to run."""
        return self.dialect.name, self.as_test


def summarise(jobs: Sequence[Job], *, defers: bool = False) -> list[tuple[Summary, Source | None]]:
    """The jobs must have the same `work`.

    Each step runs on all of them before the next, while its code is in the processor's cache.
    """
    opened = list(map(_open, jobs))
    readable = [(summary, source) for summary, source in opened if source]
    checks, facts = _work_for(*jobs[0].work, defers)
    for summary, foreign in _attempts("suppressions", _foreign_suppressions, readable):
        summary.suppressions += foreign
    for name, gather in facts:
        for summary, encoded in _attempts(name, gather, readable):
            summary.facts[name] = encoded
    for name, check in checks:
        for summary, found in _attempts(name, check, readable):
            summary.diagnostics[name] = found
    for summary, source in readable:
        _give_keys(summary, source)
        source.memo.clear()  # It may point back at the source, and scans collect no cycles.
    return opened


def _open(job: Job) -> tuple[Summary, Source | None]:
    text = decode(job.data)
    if "\0" in text[:8192]:
        return Summary(unread="it is binary"), None
    source = source_of(text, job.dialect, job.parse_seconds)
    if source.embedded and source.embedded.problem:
        return _only_searched(job, source.embedded.problem)
    if source.language == TYPESCRIPT and _is_minified(source):
        return _only_searched(job, "it is minified")
    summary = Summary(line_count=source.line_count, unread=job.unread)
    try:
        if source.language != TEXT and source.too_deep:
            summary.partly_unread = source.span(source.too_deep[0])
    except ParseTimeoutError:
        return _only_searched(job, TIMED_OUT)
    summary.generated = says_generated(source)
    summary.suppressions = list(own_suppressions(source))
    return summary, source


def _only_searched(job: Job, reason: str) -> tuple[Summary, None]:
    ((summary, _),) = summarise([job._replace(dialect=UNKNOWN, as_test=False, unread=reason)])
    return summary, None


def _attempts(
    name: str, step: Callable[[Source], T], files: list[tuple[Summary, Source]]
) -> Iterator[tuple[Summary, T]]:
    """What a step finds in each file where it finds anything. A failure goes in the summary."""
    for summary, source in files:
        try:
            if found := step(source):
                yield summary, found
        except RecursionError:
            summary.partly_unread = summary.partly_unread or Span.line(1)
        except Exception as error:
            summary.crashes[name] = describe_crash(error)


def _give_keys(summary: Summary, source: Source) -> None:
    if found := summary.diagnostics:
        summary.secrets = [one.span for listed in found.values() for one in listed if one.secret]
        lines = mask(source.lines, summary.secrets) if summary.secrets else source.lines
        summary.diagnostics = {
            name: [with_key(one, lines) for one in listed] for name, listed in found.items()
        }


def _foreign_suppressions(source: Source) -> list[Suppression]:
    return list(source.syntax.suppressions(source))


def _listed(check: FileCheck) -> Callable[[Source], list[Diagnostic]]:
    return lambda source: list(check(source))


def _encoded(fact: Fact[Any]) -> Callable[[Source], msgspec.Raw]:
    return lambda source: msgspec.Raw(msgspec.msgpack.encode(fact(source)))


@cache
def _work_for(
    dialect: str, as_test: bool, defers: bool
) -> tuple[_Steps[list[Diagnostic]], _Steps[msgspec.Raw]]:
    """All rules run, selected or not, so that one summary serves every config."""
    language = DIALECTS[dialect].language
    rules = [rule for rule in load_registry().rules if rule.any_file or dialect != UNKNOWN.name]
    checks = [
        (rule.name, _listed(rule.check_source))
        for rule in rules
        if rule.check_source and rule.is_for(dialect) and not (as_test and Role.TEST in rule.skip)
    ]
    facts: list[Fact[Any]] = [outline.definitions, outline.regions]
    facts += language_named(language).facts
    facts += (fact for rule in rules if rule.kind != "change" for fact in rule.facts)
    return checks, [
        (fact.name, _encoded(fact))
        for fact in dict.fromkeys(facts)
        if language in fact.languages
        and (fact.in_tests or not as_test)
        and not (defers and fact.is_deferred)
    ]


def _is_minified(source: Source) -> bool:
    """Most of the text is in long lines of crammed code. Long lines of data do not count."""
    if len(source.content) < 100 * source.line_count:
        return False
    long_lines = "".join(_LONG_LINE.findall(source.content))
    return 2 * len(long_lines) > len(source.content) and len(_CRAMMED_CODE.findall(long_lines)) > 9
