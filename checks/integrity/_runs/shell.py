"""The commands of a script, and what keeps each from failing it. Nothing here is executed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .._settings.values import Value

_TOKEN = re.compile(
    r"""#.*|\\\n|(?P<end>\|\||&&|[;|\n(){}])"""
    r"""|(?P<word>(?:"[^"]*+"|'[^']*+'|\$\{\{.*?\}\}|\$\{[^}\n]*+\}|\$\([^)\n]*+\)"""
    r"""|&(?!&)|\\.|[^\s;|&(){}\\])++)"""
)
_ALWAYS_SUCCEEDS = ("true", ":", "echo", "printf", "/bin/true")


class Command(NamedTuple):
    words: list[Value]
    excuse: Value | None
    """Why its failure is not noticed."""


class _Part(NamedTuple):
    joint: str
    """The operators between it and the command before."""
    words: list[Value]

    @property
    def head(self) -> str:
        first, *rest = (word.text for word in self.words)
        return f"exit {''.join(rest)}" if first == "exit" else first

    @property
    def succeeds(self) -> bool:
        return self.head in (*_ALWAYS_SUCCEEDS, "exit 0")


def commands_in(script: Value) -> Iterator[Command]:
    parts = list(_parts(script))
    reads_status = "$?" in script.text or "PIPESTATUS" in script.text
    lenience = None
    for part, excuse in zip(parts, _excuses(parts), strict=True):
        spelling = " ".join(word.text for word in part.words[:2])
        if spelling in ("set +e", "exit 0") and "if " not in script.text and not reads_status:
            is_certain = "|" not in part.joint and "&" not in part.joint
            lenience = Value(f"`{spelling}`", part.words[0].row) if is_certain else lenience
        elif spelling.startswith("set -e"):
            lenience = None
        yield Command(part.words, excuse or lenience)


def _excuses(parts: list[_Part]) -> list[Value | None]:
    """Found from the end, since `|| true` covers the whole chain before it."""
    excuses: list[Value | None] = []
    excuse = None
    fails_later = False
    for part in reversed(parts):
        excuses.append(excuse)
        fails_later |= part.head == "false" or (part.head.startswith("exit") and not part.succeeds)
        shown = part.head if part.head != "echo" else "echo ..."
        if "||" in part.joint:
            opens_group = "{" in part.joint or "(" in part.joint
            is_masked = part.succeeds and not (fails_later and opens_group)
            excuse = Value(f"`|| {shown}`", part.words[0].row) if is_masked else None
        elif part.joint == ";" and part.head in ("true", "exit 0"):
            excuse = Value(f"`; {shown}`", part.words[0].row)
        elif "&&" not in part.joint and "|" not in part.joint:
            excuse = None
    return excuses[::-1]


def _parts(script: Value) -> Iterator[_Part]:
    row, part = script.row, _Part("", [])
    for token in _TOKEN.finditer(script.text):
        if token["word"]:
            part.words.append(Value(token["word"], row))
        elif token["end"] and part.words:
            yield part
            part = _Part(token["end"], [])
        elif token["end"]:
            part = _Part(part.joint[:4] + token["end"], [])
        row += token[0].count("\n")
    if part.words:
        yield part
