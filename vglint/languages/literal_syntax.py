"""What a language says about its string literals."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from tree_sitter import Node

from vglint.languages.source import Source


class LiteralSyntax(NamedTuple):
    """Kinds of node. A pair is the field that holds a name, then the one that holds its value."""

    strings: tuple[str, ...]
    calls: tuple[str, ...]
    variables: Mapping[str, tuple[str, str]]
    """Assignments, declarations, default parameters and keyword arguments."""
    fields: Mapping[str, tuple[str, str]]
    """Entries of a map, object or struct."""
    transparent: tuple[str, ...]
    """Expressions that have the value of a child: brackets, casts, branches."""
    is_enum_member: Callable[[Source, Node], bool] = lambda source, binding: False
