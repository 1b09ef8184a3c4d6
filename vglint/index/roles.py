"""The roles that `.gitattributes` gives to files."""

from __future__ import annotations

import posixpath
import re
from typing import TYPE_CHECKING

from vglint.config.globs import Globs
from vglint.model.memo import once
from vglint.model.roles import Role

if TYPE_CHECKING:
    from vglint.index.index import Index

_LINGUIST = re.compile(r"(?<!\S)linguist-(generated|vendored)(?:=true)?(?!\S)")


def roles_by_attributes(index: Index, path: str) -> Role:
    """What `.gitattributes` tells GitHub about generated and vendored code."""
    roles = Role.NONE
    if path.endswith(".gitattributes"):
        return roles  # Or `* linguist-vendored` would hide itself too.
    for prefix, globs, role in _linguist_patterns(index):
        if path.startswith(prefix) and globs.match(path.removeprefix(prefix)):
            roles |= role
    return roles


@once
def _linguist_patterns(index: Index) -> list[tuple[str, Globs, Role]]:
    patterns = []
    for path in index.named(".gitattributes"):
        prefix = path.removesuffix(posixpath.basename(path))
        for line in (index.read(path) or "").splitlines():
            if (match := _LINGUIST.search(line)) and not line.startswith("#"):
                try:
                    patterns.append((prefix, Globs(line.split()[:1]), Role[match[1].upper()]))
                except ValueError:
                    continue  # Git passes over a malformed pattern too.
    return patterns
