"""Comments that silence ESLint, oxlint, Biome, Deno's linter or the compiler."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from vglint.model.memo import once
from vglint.model.outline import LAST_ROW, Suppression
from vglint.model.span import Span
from vglint.syntax.comments import covered_rows
from vglint.syntax.source import Source

_LINTER = re.compile(
    r"/[/*]\s*(?P<tool>eslint|oxlint|biome|deno-lint)"
    r"(?P<verb>-disable(?:-next-line|-line)?|-enable|-ignore(?:-all|-start|-end|-file)?)?"
    r"(?:\s+(?P<rest>.*))?",
    re.DOTALL,
)
_REASON = re.compile(r"(?:^|\s)-{2,}(?:\s|$)")
_SWITCHED_OFF = re.compile(r"""([\w@/-]{1,100})["']?\s?:\s*(?:\[\s*)?["']?(?:off|0)\b""")
# The compiler reads only a comment's last line, and does not look at what follows the word.
_NEXT_LINE = re.compile(r"(?:///?\s*)@ts-(ignore|expect-error)")
_NEXT_LINE_IN_BLOCK = re.compile(r"\s*[/*]*\s*@ts-(ignore|expect-error)")
_WHOLE_FILE = re.compile(r"///?\s*@ts-(nocheck|check)(?![^\s:])", re.IGNORECASE)


class _Directive(NamedTuple):
    tool: str
    verb: str
    codes: tuple[str, ...]
    has_reason: bool


def suppressions(source: Source) -> list[Suppression]:
    return [*_for_linters(source), *compiler_directives(source)]


@once
def compiler_directives(source: Source) -> list[Suppression]:
    """Those that the compiler honours, coded `ts-ignore`, `ts-expect-error` or `ts-nocheck`."""
    if not source.has(b"@ts-"):
        return []
    found = []
    whole_file = []
    for comment in source.comments:
        text = source.text(comment)
        if "@ts-" not in text:
            continue
        pattern = _NEXT_LINE if text.startswith("//") else _NEXT_LINE_IN_BLOCK
        if match := pattern.match(text, text.rfind("\n") + 1):
            row = source.span(comment).end_row
            found.append(_for_compiler(source, comment, match, row, _next_code_row(source, row)))
        elif (match := _WHOLE_FILE.match(text)) and comment.start_byte < _start_of_code(source):
            whole_file.append(_for_compiler(source, comment, match, 1, LAST_ROW))
    # Of `@ts-check` and `@ts-nocheck`, the last one wins.
    return [one for one in whole_file[-1:] if one.codes == ("ts-nocheck",)] + found


def _for_compiler(
    source: Source, comment: Node, match: re.Match[str], first_row: int, last_row: int
) -> Suppression:
    start = comment.start_byte + len(match.string[: match.start(1)].encode()) - len("@ts-")
    span = source.span_between(start, start + len("@ts-") + len(match[1]))
    has_reason = _has_words(match.string[match.end() :])
    codes = (f"ts-{match[1].lower()}",)
    return Suppression("typescript", codes, span, first_row, last_row, has_reason)


def _next_code_row(source: Source, row: int) -> int:
    return _next_code_rows(source)[row]


@once
def _next_code_rows(source: Source) -> list[int]:
    """For each row, the next one that is neither blank nor a line comment."""
    following = [len(source.lines)] * (len(source.lines) + 1)
    for row in reversed(range(len(source.lines))):
        line = source.lines[row].lstrip()
        following[row] = row + 1 if line and not line.startswith("//") else following[row + 1]
    return following


@once
def _start_of_code(source: Source) -> int:
    code = (one for one in source.root.children if one.type not in ("comment", "hash_bang_line"))
    return next((one.start_byte for one in code), len(source.data))


def _for_linters(source: Source) -> Iterator[Suppression]:
    if not source.has(b"lint", b"biome-"):
        return
    blocks = _Blocks()
    for comment in source.comments:
        if (directive := _read(source.text(comment))) is None:
            continue
        span = source.span(comment)
        if directive.verb in ("-disable", "-ignore-start"):
            blocks.open(directive, span)
        elif directive.verb in ("-enable", "-ignore-end"):
            blocks.close(directive, span.row)
        elif rows := _rows(source, comment, directive.verb):
            yield Suppression(directive.tool, directive.codes, span, *rows, directive.has_reason)
    yield from blocks.suppressions()


def _rows(source: Source, comment: Node, verb: str) -> tuple[int, int] | None:
    span = source.span(comment)
    if verb == "-disable-line":
        return span.row, span.row
    if verb == "-disable-next-line":
        return span.end_row + 1, span.end_row + 1
    if verb == "-ignore":
        return covered_rows(source, span)
    is_honoured = not verb or comment.start_byte < _start_of_code(source)
    return (1, LAST_ROW) if is_honoured else None


def _read(comment: str) -> _Directive | None:
    match = _LINTER.fullmatch(comment.removesuffix("*/"))
    if match is None:
        return None
    tool, verb, rest = match["tool"], match["verb"] or "", match["rest"] or ""
    if verb.startswith("-ignore") != (tool in ("biome", "deno-lint")):
        return None
    if tool == "biome":
        names, _, reason = rest.partition(":")
        codes = [code for name in names.split() if (code := name.partition("(")[0]) != "lint"]
        return _Directive(tool, verb, _unprefixed(codes), _has_words(reason)) if names else None
    names, *reasons = _REASON.split(rest, maxsplit=1)
    codes = names.replace(",", " ").split() if verb else _SWITCHED_OFF.findall(names)
    if not verb and not (codes and comment.startswith("/*")):
        return None
    tool = "deno" if tool == "deno-lint" else "eslint"
    return _Directive(tool, verb, _unprefixed(codes), any(map(_has_words, reasons)))


def _unprefixed(codes: list[str]) -> tuple[str, ...]:
    """Projects mount a plugin under any prefix: `@typescript-eslint/`, `typescript/`, `ts/`."""
    return tuple(code.strip("\"'").rpartition("/")[2] for code in codes)


def _has_words(text: str) -> bool:
    return any(letter.isalpha() for letter in text)


class _Blocks:
    """Ranges that one comment opens and another closes, for all rules or for some."""

    def __init__(self) -> None:
        self._opened: list[tuple[_Directive, Span, dict[str, int]]] = []
        self._open: dict[tuple[str, str], list[dict[str, int]]] = defaultdict(list)

    def open(self, directive: _Directive, span: Span) -> None:
        last_rows = dict.fromkeys(directive.codes or ("",), LAST_ROW)
        self._opened.append((directive, span, last_rows))
        for code in last_rows:
            self._open[directive.tool, code].append(last_rows)

    def close(self, directive: _Directive, row: int) -> None:
        for code in directive.codes or [code for _, code in self._open]:
            for last_rows in self._open.pop((directive.tool, code), ()):
                last_rows[code] = row

    def suppressions(self) -> Iterator[Suppression]:
        for directive, span, last_rows in self._opened:
            for last_row in sorted(set(last_rows.values())):
                codes = tuple(code for code in directive.codes if last_rows[code] == last_row)
                yield Suppression(
                    directive.tool, codes, span, span.row, last_row, directive.has_reason
                )
