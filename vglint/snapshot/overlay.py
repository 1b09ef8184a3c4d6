"""Edits laid over another snapshot, in memory."""

from collections.abc import Mapping

from vglint.snapshot.base import Snapshot, blob_id


class Overlay:
    """`edits` maps a path to its new bytes, or to None to delete it."""

    def __init__(self, below: Snapshot, edits: Mapping[str, bytes | None]) -> None:
        self.root = below.root
        self.repository = below.repository
        self.opaque = {path for path in below.opaque if path not in edits}
        self._below = below
        self._written = {path: data for path, data in edits.items() if data is not None}
        self.paths = below.paths
        if any((path in below.paths) != (path in self._written) for path in edits):
            kept = (path for path in below.paths if path not in edits)
            self.paths = dict.fromkeys(sorted([*kept, *self._written])).keys()

    def size(self, path: str) -> int:
        return len(self._written[path]) if path in self._written else self._below.size(path)

    def read(self, path: str) -> bytes:
        return self._written[path] if path in self._written else self._below.read(path)

    def content_id(self, path: str) -> str:
        if path in self._written:
            return blob_id(self._written[path], self.repository)
        return self._below.content_id(path)
