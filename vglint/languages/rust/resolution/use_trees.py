"""`use` and `extern crate` statements, read as text so that those in macros are read too."""

import re
from collections.abc import Iterator
from enum import IntEnum

from msgspec import Struct

from vglint.languages.rust.masking import code_only
from vglint.model.span import Span
from vglint.syntax.source import Source

GLOB = "*"
NAME = rb"[\w\x80-\xff]++"
_TOKEN = re.compile(rb"(?:r#)?(" + NAME + rb"|\*)(?:\s++as\s++(?:r#)?(" + NAME + rb"))?|::|[{},]")
_OPENING = re.compile(rb"\b(?:use|(extern)\s++crate)\b")
_RESTRICTION = re.compile(rb"pub\s*+\(")
# Every leaf holds its whole path, so unbounded paths would be quadratic.
_MAX_SEGMENTS = 32


class Visibility(IntEnum):
    PRIVATE = 0
    CRATE = 1
    """Any restricted `pub`."""
    PUBLIC = 2


class Use(Struct, frozen=True, array_like=True, gc=False):
    """One leaf of a `use` tree."""

    name: str
    """The name that it binds, or `GLOB`."""
    path: tuple[str, ...]
    """It starts with '' where it is written with a leading `::`."""
    span: Span
    """The leaf's last word."""
    visibility: Visibility
    is_extern_crate: bool = False
    is_checked: bool = True
    """False in a macro that may not compile its arguments as they stand."""


def visibility_at(data: bytes, offset: int) -> Visibility:
    if not data.startswith(b"pub", offset):
        return Visibility.PRIVATE
    return Visibility.CRATE if _RESTRICTION.match(data, offset) else Visibility.PUBLIC


def read_uses(source: Source, start: int, end: int, *, is_checked: bool = True) -> Iterator[Use]:
    """The leaves of the statement in these bytes."""
    text = source.data[start:end]
    text = code_only(text) if b"/" in text else text
    if not (opening := _OPENING.search(text)):
        return
    visibility, is_crate = visibility_at(text, 0), bool(opening[1])
    for leaf, token in _leaves(text, opening.end()):
        path = leaf[:-1] if leaf[-1] in (GLOB, "self") else leaf
        if not any(path):
            # `extern crate self`, and the first edition's `use *`.
            path = ("crate",)
        elif is_crate:
            path = ("", *path)
        name = token[2].decode() if token[2] else GLOB if leaf[-1] == GLOB else path[-1]
        span = source.span_between(start + token.start(1), start + token.end(1))
        yield Use(name, path, span, visibility, is_crate, is_checked)


def _leaves(text: bytes, start: int) -> Iterator[tuple[tuple[str, ...], re.Match[bytes]]]:
    prefixes: list[tuple[str, ...]] = [()]
    path: tuple[str, ...] = ()
    last = None
    for token in _TOKEN.finditer(text, start):
        if token[1]:
            path, last = (*path, token[1].decode()), token
            if len(path) > _MAX_SEGMENTS:
                return
        elif token[0] == b"::":
            path, last = path or ("",), None
        elif token[0] == b"{":
            prefixes.append(path)
        else:
            if last:
                yield path, last
            if token[0] == b"}" and len(prefixes) > 1:
                prefixes.pop()
            path, last = prefixes[-1], None
    if last:
        yield path, last
