"""Rewriting a script into the part of bash that tree-sitter's grammar reads rightly.

The grammar fails on a heredoc that is followed by `;` or by another one, and misreads, with no
error, line continuations, backticks, `$a/$b-c`, `\\rm`, and the lines after a long pipeline.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple

from vglint.shell.command import TooComplexError

HERE = "999"
"""The descriptor that marks a heredoc or here-string, once it is spelt `999<'text'`."""
MAX_DEPTH = 40
MAX_TOKENS = 20_000

_ANYWHERE = r"""
    (?P<continuation> \\\n )
  | (?P<backticks> `(?:[^`\\]|\\.)*+` )
  | (?P<variable> \$(?:[A-Za-z_]\w*|[0-9@*\#?$!-]) )
"""
_IN_TEXT = re.compile(
    _ANYWHERE
    + r"""
  | (?P<opener> \$\(\(? | \$\{ )
  | (?P<quote> \\?" )
  | (?P<dollar> \$ )
  | (?P<unclosed> ` )
  | (?P<plain> \\.? | [^\\`$"]+ )
""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_IN_CODE = re.compile(
    _ANYWHERE
    + r"""
  | (?P<escape> \\.? )
  | (?P<literal> '[^']*' | \$'(?:[^'\\]|\\.)*+' )
  | (?P<unclosed> \$?' | ` )
  | (?P<opener> \$?\(\(? | \$\{ | \$?" )
  | (?P<closer> [)}] )
  | (?P<dollar> \$ )
  | (?P<hash> \# )
  | (?P<here_string> <<< )
  | (?P<heredoc> <<(?P<dash>-?) [ \t]*+ (?P<end> (?:'[^'\n]*'|"[^"\n]*"|[^\s;&|<>()'"])++ ) )
  | (?P<newline> \n )
  | (?P<operator> \|\| | \|&? | ; | && | <> )
  | (?P<timing> (?<![^\s;&|(]) time [ \t]++ (?=[{(]|for\ |while\ ) )
  | (?P<plain> [ \t]+ | [^\\'`$"()}\#<\s|;&]+ | . )
""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_HEREDOC = "<<"
_CODE = ("", "(", "$(")
_AWAITS_MORE = ("|", "|&", "&", "{", "in")


class UnclosedError(Exception):
    """A quote or a substitution never ends."""


@dataclass
class _Level:
    opener: str
    is_piping: bool = False


class _Heredoc(NamedTuple):
    slot: int
    end: str
    strips_tabs: bool


def normalize(text: str) -> str:
    return _Normalizer(text.replace("\r\n", "\n"), "", 0).run()


def _single_quoted(text: str) -> str:
    if "'" not in text:
        return f"'{text}'"
    return "$'" + text.replace("\\", r"\x5c").replace("'", r"\x27") + "'"


class _Normalizer:
    """Each kind of token has a method of its name, which gives the new spelling."""

    def __init__(self, text: str, opener: str, depth: int) -> None:
        self._text, self._at, self._depth = text, 0, depth
        self._levels = [_Level(opener)]
        self._heredocs: list[_Heredoc] = []
        self._out: list[str] = []
        self._last = ""

    def run(self) -> str:
        while token := self._pattern().match(self._text, self._at):
            if self._depth + len(self._levels) > MAX_DEPTH:
                raise TooComplexError(f"it is nested more than {MAX_DEPTH} deep")
            if len(self._out) > MAX_TOKENS:
                raise TooComplexError(f"it has more than {MAX_TOKENS:,} tokens")
            self._at = token.end()
            spelling = getattr(self, f"_{token.lastgroup}")(token)
            self._out.append(spelling)
            self._last = spelling.strip() or self._last
        if len(self._levels) > 1:
            raise UnclosedError
        self._read_heredocs()
        return "".join(self._out)

    @property
    def _inside(self) -> str:
        return self._levels[-1].opener

    def _pattern(self) -> re.Pattern[str]:
        return _IN_TEXT if self._inside in ('"', _HEREDOC) else _IN_CODE

    def _nested(self, text: str, opener: str) -> str:
        return _Normalizer(text, opener, self._depth + len(self._levels)).run()

    def _plain(self, token: re.Match[str]) -> str:
        return token[0]

    _literal = _plain

    def _continuation(self, _: re.Match[str]) -> str:
        return ""

    _timing = _continuation

    def _unclosed(self, _: re.Match[str]) -> str:
        raise UnclosedError

    def _escape(self, token: re.Match[str]) -> str:
        return token[0] if self._inside == "${" else _single_quoted(token[0][-1])

    def _variable(self, token: re.Match[str]) -> str:
        return f"${{{token[0][1:]}}}"

    def _dollar(self, _: re.Match[str]) -> str:
        return "\\$" if self._pattern() is _IN_TEXT else "'$'"

    def _backticks(self, token: re.Match[str]) -> str:
        inner = self._nested(re.sub(r"\\([\\`$])", r"\1", token[0][1:-1]), "")
        return f"$( {inner} )" if inner.strip() else ""

    def _quote(self, token: re.Match[str]) -> str:
        if self._inside == _HEREDOC:
            return token[0].replace("\\", "\\\\").replace('"', '\\"')
        if token[0] == '"':
            self._levels.pop()
        return token[0]

    def _opener(self, token: re.Match[str]) -> str:
        opener = token[0].replace('$"', '"')
        if opener.endswith("(("):
            self._levels += [_Level("(("), _Level("((")]
        else:
            self._levels.append(_Level("((" if (opener, self._inside) == ("(", "((") else opener))
        return opener

    def _closer(self, token: re.Match[str]) -> str:
        if self._inside and (token[0] == "}") == (self._inside == "${"):
            self._levels.pop()
        elif token[0] == ")":
            self._levels[-1].is_piping = False  # The bars were those of a `case` pattern.
        return token[0]

    def _hash(self, token: re.Match[str]) -> str:
        before = self._out[-1][-1:] if self._out else ""
        if self._inside not in _CODE or before not in " \t\n;&|(":
            return "#"
        end = self._text.find("\n", self._at)
        self._at = end if end >= 0 else len(self._text)
        return ""

    def _operator(self, token: re.Match[str]) -> str:
        if token[0] == "<>":
            return ">>"
        if token[0] in ("|", "|&", ";"):
            self._levels[-1].is_piping = token[0] != ";"
        return token[0]

    def _newline(self, _: re.Match[str]) -> str:
        if self._inside not in _CODE:
            return " "
        self._read_heredocs()
        if not self._levels[-1].is_piping or self._last in (*_AWAITS_MORE, "&&", "||"):
            return "\n"
        self._levels[-1].is_piping = False
        return ";\n"

    def _here_string(self, token: re.Match[str]) -> str:
        return f" {HERE}<" if self._inside in _CODE else token[0]

    def _heredoc(self, token: re.Match[str]) -> str:
        if self._inside not in _CODE:
            self._at = token.start() + 2
            return "<<"
        self._heredocs.append(_Heredoc(len(self._out), token["end"], bool(token["dash"])))
        return f" {HERE}<"

    def _read_heredocs(self) -> None:
        for slot, end, strips_tabs in self._heredocs:
            bare_end = re.sub(r"""['"\\]""", "", end)
            body = self._lines_until(bare_end, "\t" if strips_tabs else "")
            is_live = bare_end == end
            quoted = f'"{self._nested(body, _HEREDOC)}"' if is_live else _single_quoted(body)
            self._out[slot] += quoted + " "
        self._heredocs.clear()

    def _lines_until(self, end: str, indent: str) -> str:
        lines = []
        while self._at < len(self._text):
            start, self._at = self._at, self._text.find("\n", self._at) + 1 or len(self._text)
            line = self._text[start : self._at].lstrip(indent)
            if line.removesuffix("\n") == end:
                break
            lines.append(line)
        return "".join(lines)
