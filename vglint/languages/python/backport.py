"""Valid Python that the grammar fails on, rewritten in the same bytes and rows."""

import re
from dataclasses import dataclass, field

# Compiled on first use: few files need it. An unclosed string runs to the end of its row or file.
_TOKEN = (
    rb"(?s)#[^\n]*|\\\n"
    rb'|"""(?:[^"\\]|\\.|"(?!""))*+(?:""")?|"(?:[^"\\\n]|\\.)*+"?'
    rb"|'''(?:[^'\\]|\\.|'(?!''))*+(?:''')?|'(?:[^'\\\n]|\\.)*+'?"
    rb"|[\w\x80-\xff]+|\n[ \t]*|\*\*=?|[-+*/%&|^@<>=!:]=|\S"
)
_BEFORE_EXPRESSION = (b"", b"=", b"+=", b",", b"[", b";", b":", b"return", b"yield", b"in")
_BEFORE_PATTERN = (b"case", b"|", b",", b"(", b"[", b"{", b":", b"=")
_TAB_WIDTH = 8

Token = re.Match[bytes]


@dataclass
class _Bracket:
    opener: bytes
    first: int
    """The position, among the statement's tokens, of the first one inside."""
    is_subscript: bool
    holds_type_parameters: bool


@dataclass
class _Statement:
    """A logical line. Its edits are made only if its brackets close."""

    indent: int = 0
    tokens: list[Token] = field(default_factory=list)
    brackets: list[_Bracket] = field(default_factory=list)
    edits: list[tuple[int, bytes]] = field(default_factory=list)

    def back(self, distance: int) -> bytes:
        return self.tokens[-distance][0] if distance <= len(self.tokens) else b""

    def blank(self, token: Token) -> None:
        self.edits.append((token.start(), b" " * len(token[0])))


def backport(data: bytes) -> bytes:
    rewritten = bytearray(data)
    statement = _Statement()
    for token in re.finditer(_TOKEN, data + b"\n"):
        text = token[0]
        if text.startswith(b"\n") and statement.brackets:
            _indent_continuation(statement, token)
        elif text.startswith(b"\n"):
            for start, replacement in statement.edits:
                rewritten[start : start + len(replacement)] = replacement
            statement = _Statement(_width(text[1:]))
        elif not text.startswith((b"#", b"\\")):
            _normalize(statement, token)
            _advance(statement, token)
    return bytes(rewritten)


def _normalize(statement: _Statement, token: Token) -> None:
    text, previous = token[0], statement.back(1)
    bracket = statement.brackets[-1] if statement.brackets else None
    if text in (b"import", b"from") and previous == b"lazy":
        if statement.back(2) in (b"", b";", b":"):
            lazy = statement.tokens[-1]
            if b"\n" not in token.string[lazy.start() : token.start()]:
                statement.edits.append((lazy.start(), text.ljust(token.end() - lazy.start())))
    elif text == b"=" and bracket and bracket.holds_type_parameters:
        # As a union, the default is still a type that mentions its names.
        statement.edits.append((token.start(), b"|"))
    elif text == b"for" and bracket and bracket.opener == b"{":
        if bracket.first < len(statement.tokens) and statement.tokens[bracket.first][0] == b"**":
            statement.blank(statement.tokens[bracket.first])
    elif _follows_unknown_prefix(statement, text, bracket):
        statement.blank(statement.tokens[-1])


def _follows_unknown_prefix(statement: _Statement, text: bytes, bracket: _Bracket | None) -> bool:
    """A starred literal in a bare tuple or a subscript, or a plus sign in a pattern."""
    if statement.back(1) == b"*":
        return (
            text[:1] in b"([{\"'"
            and statement.back(2) in _BEFORE_EXPRESSION
            and (bracket is None or bracket.is_subscript)
        )
    return (
        statement.back(1) == b"+"
        and statement.tokens[0][0] == b"case"
        and statement.back(2) in _BEFORE_PATTERN
    )


def _advance(statement: _Statement, token: Token) -> None:
    text, previous = token[0], statement.back(1)
    if text in (b"(", b"[", b"{"):
        is_subscript = text == b"[" and (previous[:1].isalpha() or previous in (b")", b"]"))
        is_generic = text == b"[" and statement.back(2) in (b"def", b"class", b"type")
        statement.brackets.append(
            _Bracket(text, len(statement.tokens) + 1, is_subscript, is_generic)
        )
    elif text in (b")", b"]", b"}") and statement.brackets:
        statement.brackets.pop()
    statement.tokens.append(token)


def _indent_continuation(statement: _Statement, newline: Token) -> None:
    """The grammar ends a block at a row that is indented less, even inside brackets."""
    margin = newline[0][1:]
    if _width(margin) >= statement.indent:
        return
    if len(margin) * _TAB_WIDTH >= statement.indent:
        statement.edits.append((newline.start() + 1, b"\t" * len(margin)))
        return
    # With no margin to widen, a space before the row's last token makes room for a backslash.
    last = statement.tokens[-1]
    before = newline.string[max(0, last.start() - 2) : last.start()]
    if last.end() < newline.start():
        gap = newline.start() - last.end()
        if b"\n" not in newline.string[last.end() : newline.start()]:
            statement.edits.append((last.end(), b"\\".rjust(gap)))
    elif before.endswith(b" ") and len(last[0]) <= 2 and not last[0].isalnum():
        statement.edits.append((last.start() - 1, last[0] + b"\\"))


def _width(margin: bytes) -> int:
    return len(margin) + margin.count(b"\t") * (_TAB_WIDTH - 1)
