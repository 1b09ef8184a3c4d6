"""Telling code from strings and comments without a tree."""

import re

from vglint.syntax.blanking import blanked

# Each branch starts with a plain character, so that the search skips all others.
_TOKEN = re.compile(
    rb"//.*|/\*"
    rb'|r(?=[#"])(?:(?<=\br)|(?<=\b[bc]r))(#*+)"(?P<raw>(?s:.*?))(?:"\1|\Z)'
    rb'|"(?P<string>(?:[^"\\]|\\(?s:.))*+)"?'
    rb"|'(?P<character>[^'\\\n]|\\.[\w{}]{0,12})'"
)
_COMMENT_MARK = re.compile(rb"/\*|\*/")


def code_only(data: bytes) -> bytes:
    """The same bytes with comments, and what is between quotes, turned to spaces."""
    code = bytearray(data)
    at = 0
    while token := _TOKEN.search(data, at):
        at = _comment_end(data, token.start()) if token[0] == b"/*" else token.end()
        start, end = token.span(token.lastgroup) if token.lastgroup else (token.start(), at)
        code[start:end] = blanked(data[start:end])
    return bytes(code)


def _comment_end(data: bytes, start: int) -> int:
    depth = 0
    for mark in _COMMENT_MARK.finditer(data, start):
        depth += 1 if mark[0] == b"/*" else -1
        if depth == 0:
            return mark.end()
    return len(data)
