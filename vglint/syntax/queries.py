"""Users' tree-sitter queries: compiled with clear errors, and run under a deadline.

Predicates are taken out of a query and evaluated here. The bindings cannot time a regular
expression out, pass over a predicate that they do not know, and get `#not-any-of?` wrong.
"""

import re
import time
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, get_args

import regex
import tree_sitter
from tree_sitter import Node

from vglint.model.errors import LimitError, unknown_name
from vglint.model.span import Span
from vglint.syntax.parsing import load_grammar
from vglint.syntax.source import Source

FINDING = "finding"
"""The capture that marks what to report."""
# Each step of a query costs the square of this, and the deadline is only seen between steps.
_MOST_PARTIAL_MATCHES = 500
_STRING = r'"(?:\\.|[^"\\\n])*"'
_ARGUMENT = re.compile(rf';.*|{_STRING}|[^\s"();]+')
_PREDICATE = re.compile(rf';.*|{_STRING}|\(\s*#(?P<body>(?:;.*\n|{_STRING}|[^"();])*)\)')
_PREDICATES = ("eq?", "not-eq?", "match?", "not-match?", "any-of?", "not-any-of?")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", '"': '"', "\\": "\\"}
_PLACED_ERROR = re.compile(r"(.*) at row (\d+), column (\d+)(?:: (.*))?", re.DOTALL)
_Captures = dict[str, list[Node]]


class _Predicate(NamedTuple):
    capture: str
    is_negated: bool
    texts: tuple[str, ...] = ()
    other_capture: str = ""
    pattern: "regex.Pattern[str] | None" = None

    def holds(self, captures: _Captures, source: Source, deadline: float) -> bool:
        """It must hold of every node that the capture has."""
        wanted = self.texts or [*map(source.text, captures.get(self.other_capture, ()))]
        for text in map(source.text, captures.get(self.capture, ())):
            if (left := deadline - time.thread_time()) <= 0:
                raise TimeoutError
            fits = self.pattern.search(text, timeout=left) if self.pattern else text in wanted
            if bool(fits) == self.is_negated:
                return False
        return True


class Query:
    """Raises ValueError, with the place in `text`."""

    def __init__(self, grammar: str, text: str) -> None:
        predicates = [match for match in _PREDICATE.finditer(text) if match["body"] is not None]
        bare = _PREDICATE.sub(_blank_predicate, text)
        self._query = query = _compile(grammar, bare)
        self._captures = [*map(query.capture_name, range(query.capture_count))]
        starts = [
            len(bare.encode()[: query.start_byte_for_pattern(pattern)].decode())
            for pattern in range(query.pattern_count)
        ]
        for pattern, start in enumerate(starts or [0]):
            if not self._is_always_captured(pattern, FINDING):
                raise ValueError(f"{_place(text, start)}: mark the node to report with @{FINDING}")
        self._predicates: list[list[_Predicate]] = [[] for _ in starts]
        for match in predicates:
            pattern = max(0, bisect_right(starts, match.start()) - 1)
            try:
                self._predicates[pattern].append(self._predicate(pattern, match["body"]))
            except (ValueError, regex.error) as error:
                raise ValueError(f"{_place(text, match.start())}: {error}") from None

    def _quantifier(self, pattern: int, capture: str) -> str | None:
        """None if the pattern lacks the capture."""
        try:
            return self._query.capture_quantifier(pattern, self._captures.index(capture))
        except (ValueError, SystemError):  # The second is how the bindings say so.
            return None

    def _is_always_captured(self, pattern: int, capture: str) -> bool:
        return self._quantifier(pattern, capture) in ("", "+")

    def _predicate(self, pattern: int, body: str) -> _Predicate:
        name, *words = [word for word in _ARGUMENT.findall(body) if word[0] != ";"] or [""]
        if name not in _PREDICATES:
            raise ValueError(unknown_name("predicate", name, _PREDICATES))
        captures = [word[1:] for word in words if word[0] == "@"]
        for capture in captures:
            if self._quantifier(pattern, capture) is None:
                raise ValueError(f"this pattern has no capture `@{capture}`")
        texts = tuple(_unquoted(word) for word in words if word[0] != "@")
        is_negated = name.startswith("not-")
        match name.removeprefix("not-"), captures, texts:
            case "eq?", [capture, other], []:
                return _Predicate(capture, is_negated, other_capture=other)
            case ("eq?", [capture], [_]) | ("any-of?", [capture], [_, *_]):
                return _Predicate(capture, is_negated, texts)
            case "match?", [capture], [expression]:
                return _Predicate(capture, is_negated, pattern=regex.compile(expression))
        raise ValueError(f'write it as `(#{name} @capture "text")`')

    def may_match(self, text: str) -> bool:
        """False if the text lacks words that the query demands, which spares parsing it."""
        return any(
            all(
                any(word in text for word in one.texts)
                for one in predicates
                if one.texts and not one.is_negated
                if self._is_always_captured(pattern, one.capture)
            )
            for pattern, predicates in enumerate(self._predicates)
        )

    def spans(self, source: Source, seconds: float) -> list[Span]:
        """Raises LimitError, or ParseTimeoutError."""
        if not self.may_match(source.content):
            return []
        root = source.root
        try:
            return sorted({*map(source.span, self._nodes(root, source, seconds))})
        except TimeoutError:
            raise LimitError(f"its query ran past `parse-timeout` ({seconds:g} s)") from None

    def _nodes(self, root: Node, source: Source, seconds: float) -> Iterator[Node]:
        deadline = time.thread_time() + seconds
        cursor = tree_sitter.QueryCursor(self._query, match_limit=_MOST_PARTIAL_MATCHES)
        matches = cursor.matches(root, progress_callback=lambda _: time.thread_time() > deadline)
        if time.thread_time() > deadline:
            raise TimeoutError
        if cursor.did_exceed_match_limit:
            raise LimitError("its query can match in too many ways; anchor its siblings with `.`")
        for pattern, captures in matches:
            if all(one.holds(captures, source, deadline) for one in self._predicates[pattern]):
                yield from captures.get(FINDING, [])[:1]


compile_query = lru_cache(maxsize=256)(Query)


def require_grammar(name: str) -> None:
    """Raises ValueError."""
    from tree_sitter_language_pack import SupportedLanguage

    if name not in (known := get_args(SupportedLanguage)):
        raise ValueError(unknown_name("grammar", name, known))
    try:
        load_grammar(name)
    except LookupError:
        raise ValueError(f"the installed language pack lacks the grammar `{name}`") from None


def _blank_predicate(match: re.Match[str]) -> str:
    return match[0] if match["body"] is None else re.sub(r".", " ", match[0])


def _unquoted(word: str) -> str:
    """An unknown escape keeps its backslash, so that a regular expression may have one or two."""
    if word[0] != '"':
        return word
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[0]), word[1:-1])


def _place(text: str, offset: int) -> str:
    lines = text[:offset].split("\n")
    return f"line {len(lines)}, column {len(lines[-1]) + 1}"


def _compile(grammar: str, text: str) -> tree_sitter.Query:
    language = load_grammar(grammar)
    try:
        return tree_sitter.Query(language, text)
    except tree_sitter.QueryError as error:
        if not (placed := _PLACED_ERROR.fullmatch(str(error))):
            problem = "it ends too soon" if "EOF" in str(error) else error
            raise ValueError(f"{_place(text, len(text.rstrip()))}: {problem}") from None
    problem, row, column, name = placed.groups()
    if name and problem == "Invalid node type":
        kinds = filter(language.node_kind_is_visible, range(language.node_kind_count))
        names = filter(None, map(language.node_kind_for_id, kinds))
        problem = unknown_name(f"{grammar} node", name, names)
    elif name and problem == "Invalid field name":
        fields = map(language.field_name_for_id, range(1, language.field_count + 1))
        problem = unknown_name(f"{grammar} field", name, filter(None, fields))
    elif problem == "Impossible pattern":
        problem = f"no {grammar} tree has this shape"
    place = f"line {int(row) + 1}, column {int(column) + 1}"
    raise ValueError(f"{place}: {problem[0].lower()}{problem[1:]}")
