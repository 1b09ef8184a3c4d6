"""Code that lies inside a file of another kind."""

from typing import NamedTuple


class Embedded(NamedTuple):
    code: str
    dialect: str
    rest: str
    """The file without its code. Its rows never clash with those of `code`."""
    parts: int
    """How many scripts or cells the code is made of."""
    problem: str = ""
    """Why it cannot be read."""


def blanked(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))
