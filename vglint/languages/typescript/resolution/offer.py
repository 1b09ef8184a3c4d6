"""The record of one file's exports."""

from msgspec import Struct


class Offer(Struct, array_like=True):
    values: set[str] = set()
    types: set[str] = set()
    stars: list[str] = []
    """The specifiers of the modules whose names it passes on."""
    listed: dict[str, tuple[str, str]] = {}
    """Where each name in an `export { }` comes from: a specifier, if any, and its name there."""
    renamed: dict[str, str] = {}
    """The public name of what the file itself calls otherwise."""
    is_common_js: bool = False
    """It exports one value, which is also its default."""
    is_open: bool = False
    """It may have names besides these."""
    has_error: bool = False
    """A syntax error may hide some of its names."""
