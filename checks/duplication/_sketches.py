"""A cheap sketch of every function, which renaming, comments and layout leave alone.

This runs on all code, so each step is one call into C for the whole body.
"""

import re
from array import array
from bisect import bisect_left
from collections.abc import Iterator
from zlib import crc32

from vglint.api import GO, PYTHON, RUST, TYPESCRIPT, Definition, Kind, Node, Source, Span, fact
from vglint.syntax.outline import definitions, regions

from ._member import Entry
from ._names import topic

_FUNCTIONS = {
    PYTHON: ("function_definition",),
    RUST: ("function_item",),
    GO: ("function_declaration", "method_declaration"),
    TYPESCRIPT: (
        "function_declaration",
        "generator_function_declaration",
        "method_definition",
        "arrow_function",
        "function_expression",
    ),
}
_CALLABLE = (Kind.FUNCTION, Kind.METHOD)
_CONSTRUCTORS = frozenset({"__init__", "constructor", "new", "init", "main"})
_TESTS = ("test_", "Test", "Benchmark")
# Members, calls and arithmetic. Other brackets come and go with annotations and formatters.
_MARK = re.compile(rb"\.(?<!\.\.)\w+|::\w+|\((?<=[\w>!]\()|==*|\+|-(?!>)|\*|/|%")
_WRAPPED = re.compile(rb"(?:memo|forwardRef|observer)(?:<[^()]*>)?\(\s*$")
_STRING = re.compile(rb'"[^"\n]*"|' rb"'(?<!\w')[^'\n]*'|`[^`]*`")
_TAG = re.compile(rb"<(?:/|(?<!\w<))(?=\w)")
_HOOK = re.compile(r"use[A-Z]")
_CALLS_HOOK = re.compile(rb"\buse[A-Z]")
# All of a small body but its variables: few marks alone would put thousands in one bucket.
_OUTLINE = re.compile(rb"\.\w+|\b(?:[A-Z\d]\w*|if|for|while|true|false)\b|[-+*/%<>!&|]|==")
_LEAST_BYTES = 90
_LEAST_HELPER_BYTES = 24
_MOST_HELPER_BYTES = 600
_LEAST_MARKS = 5
_LEAST_MARKS_UNDER_ANOTHER_NAME = 7
_LEAST_OUTLINE = 4
_WINDOW = 8


class Sketch(Entry, frozen=True, array_like=True, gc=False):
    body: Span
    marks: bytes
    """One byte of hash for each mark."""
    is_component: bool
    """A React component or hook."""
    topic: int
    """A hash of what the name says, for a helper: a short function that is no method. Else 0."""


@fact(in_tests=False)
def sketches(source: Source) -> list[Sketch]:
    found = []
    data, comments = source.data, [node.byte_range for node in source.comments]
    for position, definition, body in _bodies(source):
        name, (start, end) = definition.name, body.byte_range
        if source.language == PYTHON and data[start] in b"\"'r":
            start = _after_docstring(body)
        code = _without_comments(data, start, end, comments)
        is_component = source.language == TYPESCRIPT and _is_component(name, code)
        marks = _MARK.findall(_without_styling(code) if is_component else code)
        is_named_function = not (is_component or definition.parent or name == "default")
        is_helper = is_named_function and len(code) <= _MOST_HELPER_BYTES
        if len(marks) < _LEAST_MARKS and not is_helper:
            continue
        hashes = array("I", map(crc32, marks)).tobytes()[::4]
        keys = tuple(map(crc32, _windows(name, code, marks, hashes)))
        if about := crc32(topic(name).encode()) if is_helper else 0:
            keys += (about,)
        found.append(Sketch(position, keys, source.span(body), hashes, is_component, about))
    return found


def _windows(name: str, code: bytes, marks: list[bytes], hashes: bytes) -> tuple[bytes, ...]:
    """The whole, and what an edit may spare: the head, the tail, or the longest names."""
    if len(marks) < _LEAST_MARKS_UNDER_ANOTHER_NAME:
        named = hashes + name.lower().replace("_", "").encode()
        outline = _OUTLINE.findall(_STRING.sub(b"0", code))
        return (named, hashes + b"".join(outline)) if len(outline) >= _LEAST_OUTLINE else (named,)
    if len(marks) <= _WINDOW:
        return (hashes,)
    marks.sort(key=len)
    return hashes, b"<" + hashes[:_WINDOW], b">" + hashes[-_WINDOW:], b"".join(marks[-4:])


def _bodies(source: Source) -> Iterator[tuple[int, Definition, Node]]:
    """The functions among the file's definitions, each with its position and body."""
    nodes = source.nodes(*_FUNCTIONS[source.language])
    rows = [node.start_point[0] + 1 for node in nodes]
    tests = regions(source) if source.language == RUST else ()
    for position, one in enumerate(definitions(source)):
        may_be_wrapped = one.kind is Kind.CONSTANT and source.language == TYPESCRIPT
        if not (one.kind in _CALLABLE or may_be_wrapped) or one.name.startswith(_TESTS):
            continue
        if one.name in _CONSTRUCTORS:
            continue
        at = bisect_left(rows, one.span.row)
        if at == len(rows) or rows[at] > one.last_row:
            continue
        start = nodes[at].start_byte
        if may_be_wrapped and not _WRAPPED.search(source.data, max(0, start - 200), start):
            continue
        if source.language == RUST and _implements_a_trait(one, source.data, start):
            continue
        if tests and any(test.first_row <= rows[at] <= test.last_row for test in tests):
            continue
        body = nodes[at].child_by_field_name("body")
        least = _LEAST_BYTES if one.parent else _LEAST_HELPER_BYTES
        if body and body.end_byte - body.start_byte >= least:
            yield position, one, body


def _implements_a_trait(function: Definition, data: bytes, start: int) -> bool:
    is_public_method = function.kind is Kind.METHOD and function.exported
    return is_public_method and not data.startswith(b"pub", start)


def _after_docstring(body: Node) -> int:
    first = body.named_child(0)
    return first.end_byte if first and first.type == "string" else body.start_byte


def _without_comments(data: bytes, start: int, end: int, comments: list[tuple[int, int]]) -> bytes:
    pieces = []
    for opening, close in comments[bisect_left(comments, (start,)) : bisect_left(comments, (end,))]:
        pieces.append(data[start:opening])
        start = close
    pieces.append(data[start:end])
    return b"".join(pieces)


def _without_styling(code: bytes) -> bytes:
    """A component's structure shows in its tags, and not in the dashes of its class names."""
    return _TAG.sub(b".", _STRING.sub(b"", code))


def _is_component(name: str, code: bytes) -> bool:
    if name[:1].isupper() or name == "default":
        return b"/>" in code or b"</" in code or bool(_CALLS_HOOK.search(code))
    return bool(_HOOK.match(name))
