"""Command-line options, as a table of settings."""

import re
from collections.abc import Iterable

from .values import Value

_WORD = re.compile(r"""(?:"[^"]*"|'[^']*'|\S)+""")
_JOINED = re.compile(r"(-[ADWkm])(.+)")


def options_in(value: Value) -> Value:
    """Those in a string, or a list of strings."""
    return options_of(
        (Value(word, one.row) for one in value.members for word in _words(one, value)), value.row
    )


def _words(member: Value, whole: Value) -> list[str]:
    is_one_argument = member is not whole and not member.text.startswith("-")
    return [member.text] if is_one_argument else _WORD.findall(member.text)


def options_of(words: Iterable[Value], row: int) -> Value:
    """An option's value is the word after it, or else `true`."""
    table: dict[str, Value] = {}
    waiting: list[Value] = []
    for word in words:
        text = re.sub("[\"']", "", word.text)
        if re.match(r"--?[A-Za-z]", text):
            joined = _JOINED.fullmatch(text)
            name, value = joined.groups() if joined else text.partition("=")[::2]
            values = table.setdefault(name, Value([], word.row)).members
            values.append(Value(value or "true", word.row))
            waiting = [] if value else values
        elif waiting:
            waiting[-1] = Value(text, word.row)
            waiting = []
    return Value(table, row)
