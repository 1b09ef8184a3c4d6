"""Valid Go that the grammar rejects, rewritten so that it parses."""

import re

import tree_sitter

from vglint.syntax.parsing import load_grammar

_ALLOCATION = re.compile(rb"\b(?:new|make)\(")
_BRACKET_OR_LITERAL = re.compile(rb"""[()]|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`""")
_METHOD_TYPE_PARAMETERS = re.compile(rb"^(func ?\([^()\n]*\) ?\w+)(\[[^()\n]*\])(?=\()", re.M)
_GROUP_ON_ONE_LINE = re.compile(rb"^([ \t]*(?:const|var)[ \t]*)\(([^;/\n]+)\)(?=[ \t]*$)", re.M)
_LONGEST_TYPE = 1000


def backport(data: bytes) -> bytes:
    data = _ALLOCATION.sub(_as_plain_call, data)
    data = _METHOD_TYPE_PARAMETERS.sub(lambda match: match[1] + b" " * len(match[2]), data)
    data = _GROUP_ON_ONE_LINE.sub(rb"\1 \2 ", data)
    return data if data.endswith(b"\n") else data + b"\n"


def _as_plain_call(match: re.Match[bytes]) -> bytes:
    """The grammar wants a type after `new(` and `make(`, and an expression after any other name."""
    call = _balanced(match.string[match.start() : match.start() + _LONGEST_TYPE])
    if call is None:
        takes_type = match.string.startswith((b"struct", b"chan"), match.end())
    else:
        parser = tree_sitter.Parser(load_grammar("go"))
        takes_type = not parser.parse(b"var _ = " + call + b"\n").root_node.has_error
    return match[0] if takes_type else match[0].upper()


def _balanced(text: bytes) -> bytes | None:
    depth = 0
    for token in _BRACKET_OR_LITERAL.finditer(text):
        depth += (token[0] == b"(") - (token[0] == b")")
        if depth == 0:
            return text[: token.end()]
    return None
