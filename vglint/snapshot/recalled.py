"""A snapshot in which some files are known only by their content ids."""

import errno
from collections.abc import Mapping

from vglint.snapshot.base import Snapshot


class Recalled:
    """What the cache holds for those ids is all that can be learnt of those files."""

    def __init__(self, below: Snapshot, ids: Mapping[str, str]) -> None:
        self.root = below.root
        self.repository = below.repository
        self.opaque = below.opaque
        self.paths = dict.fromkeys(sorted({*below.paths, *ids})).keys()
        self._below = below
        self._ids = ids

    def size(self, path: str) -> int:
        return 0 if path in self._ids else self._below.size(path)

    def read(self, path: str) -> bytes:
        if path in self._ids:
            raise OSError(errno.ENOENT, "No copy of it was kept")
        return self._below.read(path)

    def content_id(self, path: str) -> str:
        return self._ids.get(path) or self._below.content_id(path)
