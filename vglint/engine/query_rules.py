"""Making a rule of a project's query. What it matches is a fact, cached by content and query."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from vglint.config.loading import RULES_FILE
from vglint.config.query_rules import QueryRule
from vglint.engine.keys import with_key
from vglint.engine.rule import Rule
from vglint.index.index import Index, SourceFile
from vglint.model.errors import LimitError, UsageError
from vglint.model.findings import Diagnostic
from vglint.model.memo import once
from vglint.model.roles import roles_named
from vglint.model.span import Span
from vglint.model.text import digest, printable
from vglint.syntax.dialects import CODE, DIALECTS, OTHER, TEXT, TYPESCRIPT, Dialect
from vglint.syntax.facts import Fact
from vglint.syntax.parsing import TIMED_OUT, ParseTimeoutError
from vglint.syntax.queries import compile_query, require_grammar
from vglint.syntax.source import Source, Syntax

GROUP = "project"
# So that a slow query costs a scan a few deadlines, and not one for each file.
_MOST_OVERRUNS = 3


@lru_cache(maxsize=256)
def rule_of(spec: QueryRule) -> Rule:
    """Raises UsageError."""
    key = "language"
    try:
        require_grammar(spec.language)
        key = "query"
        compile_query(spec.language, spec.query)
        key = "files"
        if not spec.patterns:
            raise ValueError(f'say which files are {spec.language}, as in `["*.{spec.language}"]`')
    except ValueError as error:
        raise UsageError(f"{RULES_FILE}: `rules.{spec.name}.{key}`: {error}") from None
    return Rule(
        name=spec.name,
        group=GROUP,
        kind="query",
        docstring=_manual(spec),
        languages=(*CODE, TEXT),
        grammar=spec.language,
        severity=spec.severity,
        skip=roles_named(spec.skip),
        check_file=lambda file, index: _check(spec, file),
    )


def spans_in(spec: QueryRule, source: Source, seconds: float) -> list[Span]:
    """Raises LimitError."""
    grammar = spec.language
    if grammar != source.language:
        source = as_grammar(source, grammar, seconds)
    elif grammar == TYPESCRIPT:
        grammar = DIALECTS[source.dialect].grammar or grammar
    try:
        query = compile_query(grammar, spec.query)
    except ValueError:
        return []  # It is about syntax that TypeScript has and TSX lacks.
    try:
        return query.spans(source, seconds)
    except ParseTimeoutError:
        raise LimitError(TIMED_OUT) from None


@once
def as_grammar(source: Source, grammar: str, seconds: float) -> Source:
    return Source(source.content, Dialect(OTHER.name, TEXT, grammar), Syntax(), seconds)


def _check(spec: QueryRule, file: SourceFile) -> Iterator[Diagnostic]:
    if file.unread or not spec.reads(file.path):
        return
    overruns = _overruns(file.index)
    if overruns[spec.name] >= _MOST_OVERRUNS:
        raise LimitError(f"it was not run, after failing on {_MOST_OVERRUNS} other files")
    try:
        spans = file.fact(_matches(spec, file.index.settings.parse_timeout))
    except LimitError:
        overruns[spec.name] += 1
        raise
    for span in spans:
        yield with_key(Diagnostic(span, _one_line(spec.message), _one_line(spec.help)), file.lines)


@once
def _overruns(index: Index) -> Counter[str]:
    return Counter()


@lru_cache(maxsize=256)
def _matches(spec: QueryRule, seconds: float) -> Fact[list[Span]]:
    def gather(source: Source) -> list[Span]:
        return spans_in(spec, source, seconds) if source.content else []

    matches = Fact(gather, (*CODE, TEXT), in_tests=True)
    matches.name = f"query.{digest(spec.language, spec.query)}"
    return matches


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _manual(spec: QueryRule) -> str:
    def fenced(language: str, code: str) -> str:
        fence = "````" if "```" in code else "```"
        return f"{fence}{language}\n{code.rstrip()}\n{fence}"

    parts = [_one_line(spec.message), "## The fix", _one_line(spec.help)]
    for heading, examples in (("## Bad", spec.bad), ("## Good", spec.good)):
        parts += [heading, *(fenced(spec.language, one) for one in examples)] if examples else []
    parts += ["## Query", f"From `{RULES_FILE}`.", fenced("scheme", spec.query)]
    return "\n".join(map(printable, "\n\n".join(parts).expandtabs(4).split("\n")))
