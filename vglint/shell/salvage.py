"""Picking likely commands out of text that cannot be parsed.

A shell still runs the lines before a syntax error, and the error may be only the grammar's.
"""

import re

_BETWEEN_COMMANDS = re.compile(
    r"[;&|\n()`]|(?<!\S)(?:[{}!]|if|then|elif|else|while|until|do)(?!\S)"
)
_QUOTES = re.compile(r"""['"]""")
_HARD_TO_PARSE = re.compile(r"<<+|[\\#]|\$(?![\w{])")


def guess_commands(text: str) -> list[str]:
    """Where quotes begin and end is not known, so they are both dropped and taken as breaks."""
    text = _HARD_TO_PARSE.sub(" ", text)
    pieces = (
        piece.strip()
        for reading in (_QUOTES.sub("", text), _QUOTES.sub("\n", text))
        for piece in _BETWEEN_COMMANDS.split(reading)
    )
    return [*dict.fromkeys(filter(None, pieces))]
