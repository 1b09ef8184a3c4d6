"""Telling code from strings and comments without a tree, for files that did not parse."""

import re

from vglint.syntax.blanking import blanked

# A quote after a letter is an apostrophe in JSX text, and a slash after a value divides.
_TOKEN = re.compile(
    rb"(?P<comment>//.*|/\*(?s:.*?)(?:\*/|\Z))"
    rb"""|"(?P<double>(?:[^"\\\n]|\\(?s:.))*+)"?"""
    rb"|'(?<!\w')(?P<single>(?:[^'\\\n]|\\(?s:.))*+)'?"
    rb"|/(?<![\w)\]}<]/)(?<![\w)\]}\"'] /)(?!>)"
    rb"(?P<regex>(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*+\]?)*+)/?"
    rb"|[`{}]"
)
_TEMPLATE_TEXT = re.compile(rb"((?:[^`\\$]|\\.|\$(?!\{))*+)(\$\{|`|)", re.DOTALL)
_BRACKET = re.compile(rb"=>|[<>()\[\]{}]")
_OPENER = {b")": b"(", b"]": b"[", b"}": b"{"}


def code_only(data: bytes) -> bytes:
    """The same bytes with comments, and what is between quotes, turned to spaces."""
    code = bytearray(data)
    resumes_template: list[bool] = []
    at = 0
    while token := _TOKEN.search(data, at):
        at = token.end()
        if token.lastgroup:
            code[slice(*token.span(token.lastgroup))] = blanked(token[token.lastgroup])
        elif token[0] == b"{":
            resumes_template.append(False)
        elif (token[0] == b"`" or (resumes_template and resumes_template.pop())) and (
            text := _TEMPLATE_TEXT.match(data, at)
        ):
            code[at : text.end(1)] = blanked(text[1])
            at = text.end()
            if text[2] == b"${":
                resumes_template.append(True)
    return bytes(code)


def bracket_ends(code: bytes) -> dict[int, int]:
    """The offset just past the partner of each opening bracket, angle brackets included."""
    ends = {}
    opened: list[tuple[bytes, int]] = []
    for match in _BRACKET.finditer(code):
        bracket = match[0]
        if bracket in (b"<", b"(", b"[", b"{"):
            opened.append((bracket, match.start()))
        elif bracket != b"=>":
            while bracket != b">" and opened and opened[-1][0] == b"<":
                opened.pop()  # It was a comparison.
            if opened and opened[-1][0] == _OPENER.get(bracket, b"<"):
                ends[opened.pop()[1]] = match.end()
    return ends
