"""The roles that `.gitattributes` gives to files."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple, Protocol

from vglint.config.globs import Globs
from vglint.model.memo import HasMemo, once
from vglint.model.roles import Role

_ATTRIBUTE = re.compile(r"([-!]?)linguist-(generated|vendored)(?:=(\S*))?")
# Every file, or every file of a language: `*`, `**/*.js`, `/*.[ch]`.
_ANYWHERE = re.compile(r"[*/]*\*(?:\.[^./]+)?")


class Tree(HasMemo, Protocol):
    def named(self, name: str) -> list[str]: ...

    def read(self, path: str) -> str | None: ...


class _Attribute(NamedTuple):
    prefix: str
    globs: Globs
    role: Role
    is_set: bool


def roles_by_attributes(index: Tree, path: str) -> Role:
    """What `.gitattributes` tells GitHub about generated and vendored code."""
    roles = Role.NONE
    if path.endswith(".gitattributes"):
        return roles  # Or a nested `* linguist-vendored` would hide itself too.
    for prefix, globs, role, is_set in _attributes(index):
        if path.startswith(prefix) and globs.match(path.removeprefix(prefix)):
            roles = roles | role if is_set else roles & ~role
    return roles


@once
def _attributes(index: Tree) -> list[_Attribute]:
    """In git's order of precedence: later lines and deeper files win."""
    paths = sorted(index.named(".gitattributes"), key=lambda path: path.count("/"))
    return [one for path in paths for one in _attributes_in(index, path)]


def _attributes_in(index: Tree, path: str) -> Iterator[_Attribute]:
    prefix = path.removesuffix(posixpath.basename(path))
    for line in (index.read(path) or "").splitlines():
        pattern, *words = line.split() or [""]
        for match in filter(None, map(_ATTRIBUTE.fullmatch, words)):
            is_set = not match[1] and match[3] != "false"
            # A pattern that names no place only tunes GitHub's language bar.
            if is_set and not prefix and _ANYWHERE.fullmatch(pattern):
                continue
            if not pattern.startswith("#"):
                with suppress(ValueError):  # Git passes over a malformed pattern too.
                    yield _Attribute(prefix, Globs([pattern]), Role[match[2].upper()], is_set)
