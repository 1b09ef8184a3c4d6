"""What each language says about its prints, in the same words."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from vglint.api import Node, Source, SourceFile


class Site(NamedTuple):
    node: Node
    name: str
    """The function, macro or keyword, as it is written."""
    arguments: str
    markers: tuple[str, ...]
    only_debugs: bool = False
    """It has no use in a finished program, whether or not that program prints."""


class Unit(NamedTuple):
    """The package or crate around a file."""

    folder: str
    serves_a_command: bool


class Printing(NamedTuple):
    sites: Callable[[Source], Iterable[Site]]
    functions: tuple[str, ...]
    """The kinds of node that are named functions."""
    branches: tuple[str, ...]
    """The kinds of node that have a `condition`."""
    unit: Callable[[SourceFile], Unit]
    logger: str


def name_start(data: bytes, end: int) -> int:
    """Where the dotted name that reaches `end` begins."""
    start = end
    while start > max(0, end - 80) and (
        data[start - 1] in b"._" or data[start - 1 : start].isalnum()
    ):
        start -= 1
    return start
