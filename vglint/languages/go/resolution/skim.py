"""What a dependency's file seems to declare, learnt from gofmt's layout without a parse."""

import re

from msgspec import Struct

from vglint.syntax.dialects import GO
from vglint.syntax.facts import fact
from vglint.syntax.source import Source

_PACKAGE = re.compile(r"\npackage[ \t]+(\w+)")
_DECLARATION = re.compile(
    r"\n(?:func|type|var|const) (?:\((?:\w+ )?\*?(\w+)[^()\n]*\) )?(?:(\w+)|\((?=\n))"
)
_GROUP_MEMBER = re.compile(r"\n\t(\w+)")


class Skim(Struct, frozen=True, array_like=True):
    package: str
    keys: frozenset[str]
    """Names, and methods as `Type.Method`."""


@fact(GO)
def skim(source: Source) -> Skim:
    text = f"\n{source.content}"
    keys: list[str] = []
    at = 0
    while match := _DECLARATION.search(text, at):
        receiver, name = match.groups()
        at = match.end()
        if name:
            keys.append(f"{receiver}.{name}" if receiver else name)
        else:
            end = text.find("\n)", at) % len(text)
            keys += _GROUP_MEMBER.findall(text, at, end)
            at = end
    package = _PACKAGE.search(text)
    return Skim(package[1] if package else "", frozenset(keys))
