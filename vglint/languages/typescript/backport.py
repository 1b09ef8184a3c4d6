"""Rewriting valid syntax that the pinned grammar fails on, keeping offsets and newlines.

Only the tree changes: text is still read from the file, so a renamed word keeps its spelling.
"""

import re
import time
from collections.abc import Iterator

from vglint.languages.typescript.masking import bracket_ends, code_only
from vglint.syntax.blanking import Edit, Rewrites, as_name, blanked, edited, rewritten
from vglint.syntax.parsing import ParseTimeoutError, parse_until

_TRIAL_SECONDS = 2
_NAME = rb"[\w$]++"
_STRING = rb"""["'] *+["']"""
_IMPORT_TYPE = rb"(import\(\s*+" + _STRING + rb"\s*+(?:,[^()]{0,200})?\))"
_TYPE_WORD = rb"(any|bigint|boolean|never|number|object|readonly|string|symbol|unknown)"


def _word(word: bytes) -> bytes:
    """A whole word, in a pattern that starts with a literal, which is far quicker to find."""
    return word + rb"(?<![\w$]" + word + rb")"


def _as_type_name(text: bytes) -> bytes:
    return b"import_" + blanked(text[len(b"import_") :])


# Each pattern is matched against code alone, and its group is what is rewritten.
_REWRITES: Rewrites = {
    blanked: (
        rb"export\s++(type)\s*+\*",
        rb"export\s*+(?:type\s*+)?(?:\*(?:\s*+as\s++[\w$]++)?|\{[^{}]*+\})\s*+from\s*+"
        + _STRING
        + rb" *+((?:with|assert)\s*+\{[^{}]*+\})",
        rb"(export)\s++import\s++(?:type\s++)?" + _NAME + rb"\s*+=\s*+require\(",
        rb"export\s++default\s++(abstract)\s++class\s*+(?:\{|extends\b|implements\b)",
        _word(b"import") + rb"\s++(defer(?=\s*+\*)|source(?=\s++[\w$]++\s++from\b))",
        _word(b"import") + rb"(\.defer|\.source)\(",
        rb"[<,]\s*+(in\s++out|in|out)\s++" + _NAME + rb"(?=\s*+(?:[,>=]|extends\b))",
        _word(b"static") + rb" ++(accessor|declare) ++[\w$#\[]",
        _word(b"abstract") + rb" ++(override accessor|accessor|override) ++[\w$#\[]",
        _word(b"override") + rb" ++(accessor|abstract) ++[\w$#\[]",
        rb"(static) ++(?:readonly ++)?\[" + _NAME + rb" ?:",
        rb"(await) ++using ++" + _NAME + rb"(?: ?:| ++of\b)",
        rb"\n[ \t]++(global) ?\{",
    ),
    as_name: (
        *(
            b"(" + _word(word) + rb")(?= ?[?!]?[:=(.,;)]|\[| is\b| [?&|]| ?\})"
            for word in (b"abstract", b"accessor", b"asserts", b"unique", b"using")
        ),
        b"(" + _word(b"type") + rb")(?=(?:\s++as\s++[\w$]++)?\s*+[,}])",
        # At the start of a line, the grammar takes any of these for an operator.
        rb"\n[ \t]*+(in|instanceof)(?:[\d_$]|\??:)",
        rb"[\[,]\s*+(?:\.\.\.)?" + _TYPE_WORD + rb"\??:",
        rb"\(" + _TYPE_WORD + rb"\) ?=>",
    ),
    _as_type_name: (
        rb"keyof\s++" + _IMPORT_TYPE,
        _IMPORT_TYPE + rb"(?!\s*+\.(?:then|catch|finally)\b)"
        rb"(?=(?:\.[\w$]++)++[<\[]|[^();=]{0,200}>\()",
    ),
    lambda _: b"const": (b"(" + _word(b"using") + b") ++" + _NAME + rb"(?: ?:| ++of\b)",),
    lambda _: b"function default": (
        rb"export (default function) ?[(<][^{\n]{0,500};",
        # With no semicolon, a signature ends with its line, unless a body or more type follows.
        rb"export (default function) ?[(<][^{\n]{0,500}(?<=[\w)\]>])\r?\n(?!\s*+[{|&?:)])",
    ),
}

_GENERIC_AT_LINE_START = re.compile(rb"\n[ \t]++<(?=[\w$]| *+\n)")
_ENDS_A_MEMBER = re.compile(rb"""(?:[\])}"'`]|(?<!=)>|[:|&>?]\s*+(?:\w++ )?[\w$.-]++)\Z""")
_OPENING = re.compile(rb"\s*+\(")
_ANNOTATION = re.compile(rb"\s*+:")
_TEMPLATE_OPENING = re.compile(rb"`(\n*+)[^\r\n`$\\\x80-\xff]{2}")
# A template that is a type can hold no escape.
_ESCAPED_BACKTICK = re.compile(rb"(?<!\\)\\`")
_BAD_ESCAPE = re.compile(rb"\\(?:x(?![0-9a-fA-F]{2})|u(?![0-9a-fA-F]{4}|\{[0-9a-fA-F]++\}))")


def backport(data: bytes) -> bytes:
    code = code_only(data)
    older = edited(data, [*rewritten(code, _REWRITES), *_around_generics(data, code)])
    # Tagged templates may hold any escape; elsewhere the change is lost in a string.
    older = _BAD_ESCAPE.sub(rb"\\_", older)
    older = _ESCAPED_BACKTICK.sub(b"__", older)
    return edited(older, list(_jsx_ampersands(older)))


def _around_generics(data: bytes, code: bytes) -> Iterator[Edit]:
    if b">`" not in code and not _GENERIC_AT_LINE_START.search(code):
        return
    ends = bracket_ends(code)
    yield from _separated_call_signatures(code, ends)
    for start, end in ends.items():
        # tag<T>`text` becomes tag<T>()`xt`, so that its type arguments stay types.
        is_type_list = code[start] == ord("<") and code[start - 1 : start].strip()
        if is_type_list and (opening := _TEMPLATE_OPENING.match(data, end)):
            yield end, b"(" + opening[1] + b")`"


def _separated_call_signatures(code: bytes, ends: dict[int, int]) -> Iterator[Edit]:
    """Without a `;` before it, `<T>(a: T): R` is read as arguments of the type above."""
    previous = 0
    for match in _GENERIC_AT_LINE_START.finditer(code):
        start = match.end() - 1
        before, previous = code[previous:start], start
        opening = _OPENING.match(code, ends[start]) if start in ends else None
        closed = ends.get(opening.end() - 1) if opening else None
        is_signature = closed and _ANNOTATION.match(code, closed)
        if is_signature and _ENDS_A_MEMBER.search(before.rstrip()[-200:]):
            yield start - 1, b";"


def _jsx_ampersands(data: bytes) -> Iterator[Edit]:
    """`|` is valid wherever `&` is, so a trial parse with it shows which ones are mere text."""
    if b"&" not in data or not (b"</" in data or b"/>" in data):
        return
    try:
        root = parse_until(data.replace(b"&", b"|"), "tsx", time.thread_time() + _TRIAL_SECONDS)
    except ParseTimeoutError:
        return
    for match in re.finditer(rb"&", data):
        node = root.descendant_for_byte_range(*match.span())
        if node and node.type in ("jsx_text", "string_fragment"):
            yield match.start(), b"|"
