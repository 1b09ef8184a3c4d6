"""Expanding words as bash would: variables, braces, `~`, splitting and the removal of quotes.

A quoted character that would be special is swapped for a stand-in until the last of those steps.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from tree_sitter import Node

from vglint.shell.command import UNKNOWN, Command, Value, Word
from vglint.shell.scope import NOT_KNOWN, Scope

SUBSTITUTIONS = ("command_substitution", "process_substitution")
_SPECIAL = "{},~ \t\n*?["
_STAND_INS = "".join(chr(ord(UNKNOWN) + 2 + at) for at in range(len(_SPECIAL)))
_QUOTES = chr(ord(UNKNOWN) + 1)
"""Keeps `""` a word."""
_GLOB = re.compile(r"[*?]|\[[^\[\]]+\]")
_BRACES = re.compile(r"\{([^{},]*+,[^{}]*+)\}")
_ESCAPE = re.compile(r'\\([$`"\\])')
_C_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{1,2}|[0-7]{1,3}|.)", re.DOTALL)
_MOST_ALTERNATIVES = 256


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def unescape(text: str) -> str:
    """As `$'...'` and printf do."""

    def character(match: re.Match[str]) -> str:
        code = match[1]
        if code[0] in "01234567" or (code[0] == "x" and code[1:]):
            return chr(int(code[1:], 16) if code[0] == "x" else int(code, 8)).replace("\0", "\n")
        return {"n": "\n", "t": "\t"}.get(code, code)

    return _C_ESCAPE.sub(character, text)


def substitutions_in(node: Node) -> Iterator[Node]:
    """The outermost ones."""
    pending = [node]
    while pending:
        node = pending.pop()
        if node.type in SUBSTITUTIONS:
            yield node
        else:
            pending += reversed(node.named_children)


def _protect(text: str, characters: str = _SPECIAL) -> str:
    for character, stand_in in zip(characters, _STAND_INS, strict=False):
        text = text.replace(character, stand_in)
    return text


def _restore(text: str) -> str:
    if text.isascii():
        return text
    for character, stand_in in zip(_SPECIAL, _STAND_INS, strict=True):
        text = text.replace(stand_in, character)
    return text.replace(_QUOTES, "")


class Expander:
    def __init__(
        self, scope: Scope, substitute: Callable[[Node], Word], spend: Callable[[int], None]
    ) -> None:
        """`substitute` gives a substitution's output, and `spend` hears of each text's length."""
        self._scope, self._substitute, self._spend = scope, substitute, spend
        self._source: Command | None = None

    def words(self, nodes: Iterable[Node]) -> list[Word]:
        words: list[Word] = []
        for parts in _touching(nodes):
            for text in self._alternatives(self._spell(parts)):
                words += map(self._word, self._at_home(text).split(" ") if text else ())
        return [word._replace(text=_restore(word.text)) for word in words if word.text]

    def whole(self, nodes: Sequence[Node]) -> Word:
        """Unsplit, as the value of an assignment is."""
        text = self._at_home(self._spell(nodes, is_quoted=True))
        word = self._word(text)
        return word._replace(text=_restore(text))

    def _spell(self, nodes: Sequence[Node], *, is_quoted: bool = False) -> str:
        self._source = self._scope.listing
        self._spend(sum(node.end_byte - node.start_byte for node in nodes))
        return "".join(self._part(node, is_quoted) for node in nodes)

    def _word(self, text: str) -> Word:
        return Word(text, bool(_GLOB.search(text)), self._source if UNKNOWN in text else None)

    def _alternatives(self, text: str) -> list[str]:
        done: list[str] = []
        pending = [text]
        while pending:
            self._spend(len(text := pending.pop()))
            if not (braces := _BRACES.search(text)):
                done.append(text)
                continue
            before, after, choices = text[: braces.start()], text[braces.end() :], braces[1]
            if len(done) + choices.count(",") > _MOST_ALTERNATIVES:
                choices = UNKNOWN
            pending += (before + choice + after for choice in reversed(choices.split(",")))
        return done

    def _at_home(self, text: str) -> str:
        if not text.startswith("~"):
            return text
        user, slash, rest = text.partition("/")
        if name := {"~": "HOME", "~+": "PWD", "~-": "OLDPWD"}.get(user):
            home = self._scope.lookup(name) or (Word("/home/" + UNKNOWN),)
            return _protect(home[0].text) + slash + rest
        return _protect(os.path.expanduser(user)) + slash + rest if user.isascii() else text

    def _part(self, node: Node, is_quoted: bool) -> str:
        match node.type:
            case "concatenation" | "command_name" | "variable_assignment":
                return "".join(self._part(child, is_quoted) for child in node.children)
            case "raw_string":
                return _QUOTES + _protect(text_of(node)[1:-1])
            case "ansi_c_string":
                return _QUOTES + _protect(unescape(text_of(node)[2:-1]))
            case "string":
                return _QUOTES + self._string(node)
            case "expansion":
                return self._insert(self._variable(node), is_quoted)
            case "command_substitution" | "process_substitution":
                return self._insert((self._substitute(node),), is_quoted)
        return self._skip(node) if node.child_count else text_of(node)

    def _skip(self, node: Node) -> str:
        for substitution in substitutions_in(node):
            self._substitute(substitution)
        return UNKNOWN

    def _string(self, node: Node) -> str:
        """The grammar leaves newlines out of a string's parts, and puts spaces into expansions."""
        data, at, parts = node.text or b"", 1, []
        for child in node.named_children:
            if child.type != "string_content":
                start = data.find(b"$", child.start_byte - node.start_byte)
                parts += [_in_quotes(data[at:start]), self._part(child, True)]
                at = child.end_byte - node.start_byte
        return "".join([*parts, _in_quotes(data[at:-1])])

    def _insert(self, value: Value, is_quoted: bool) -> str:
        parts = []
        for word in value:
            self._spend(len(word.text))
            self._source = word.source or self._source
            if not is_quoted:
                parts.append(_protect(re.sub(r"[\t\n]", " ", word.text), _SPECIAL[:4]))
            else:
                parts.append(_protect(word.text, _SPECIAL[:-3] if word.is_glob else _SPECIAL))
        return " ".join(parts)

    def _variable(self, node: Node) -> Value:
        inner = node.children[1:-1]
        name = text_of(inner[0]).removesuffix("[@]").removesuffix("[*]") if inner else ""
        value = self._scope.lookup("@" if name == "*" else name)
        operator = text_of(inner[1]) if inner[1:] else ""
        if operator in (":-", "-", ":=", "="):
            source = self._source
            default = (self.whole(inner[2:]),)
            self._source = source
            return value if value and value[0].text else default
        self._skip(node)
        if value is None:
            return NOT_KNOWN
        if operator == "%" and text_of(inner[-1]) == "/":
            return tuple(word._replace(text=word.text.removesuffix("/")) for word in value)
        return value if operator in ("", ":?", "?") else NOT_KNOWN


def _in_quotes(data: bytes) -> str:
    return _protect(_ESCAPE.sub(r"\1", data.decode(errors="replace")))


def _touching(nodes: Iterable[Node]) -> list[list[Node]]:
    """The grammar sometimes gives one word as several nodes."""
    groups: list[list[Node]] = []
    for node in nodes:
        if groups and groups[-1][-1].end_byte == node.start_byte:
            groups[-1].append(node)
        else:
            groups.append([node])
    return groups
