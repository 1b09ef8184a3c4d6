"""Lookups across a project that outlive an edit: only the files that changed are read again."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Generic, TypeVar

from vglint.index.index import Index, SourceFile
from vglint.model.memo import once

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class Table(Generic[K, V]):
    """Declare one by decorating a function that gives a file's keys, each with a value.

    They must be plain data that only the file's path and facts decide: its roles depend on other
    files. A table covers the project's own files of one language.
    """

    def __init__(self, rows_of: Callable[[SourceFile], Iterable[tuple[K, V]]]) -> None:
        self.rows_of = rows_of

    def rows(self, index: Index, language: str) -> Mapping[K, Sequence[tuple[str, V]]]:
        """By key, the values with their files' paths, in order of path. Do not keep the mapping:
        it changes as soon as another index asks."""
        tables = index.layout.tables
        if (rows := tables.get((self, language))) is None:
            rows = tables[self, language] = _Rows(self.rows_of)
        if rows.versions is not (versions := versions_of(index, language)):
            # A hook's deadline may strike at any point, and must leave no table half done.
            del tables[self, language]
            rows.update(index, versions)
            tables[self, language] = rows
        by_key: dict[K, list[tuple[str, V]]] = rows.by_key
        return by_key

    def find(self, index: Index, language: str, key: K) -> list[tuple[SourceFile, V]]:
        return [(index.files[path], one) for path, one in self.rows(index, language).get(key, ())]


class _Rows(Generic[K, V]):
    def __init__(self, rows_of: Callable[[SourceFile], Iterable[tuple[K, V]]]) -> None:
        self.by_key: dict[K, list[tuple[str, V]]] = {}
        self.versions: dict[str, str] = {}
        self._keys: dict[str, tuple[K, ...]] = {}
        self._rows_of = rows_of

    def update(self, index: Index, versions: dict[str, str]) -> None:
        by_key, is_first = self.by_key, not self.versions
        stale = differing(self.versions, versions)
        for key in {key for path in stale for key in self._keys.pop(path, ())}:
            by_key[key] = [row for row in by_key[key] if row[0] not in stale]
            if not by_key[key]:
                del by_key[key]
        for path in sorted(stale & versions.keys()):
            if rows := [*self._rows_of(index.files[path])]:
                self._keys[path] = tuple(key for key, _ in rows)
                for key, value in rows:
                    by_key.setdefault(key, []).append((path, value))
        for key in () if is_first else {key for path in stale for key in self._keys.get(path, ())}:
            by_key[key].sort(key=itemgetter(0))
        self.versions = versions


@once
def versions_of(index: Index, language: str) -> dict[str, str]:
    """The content id of each of the project's own files in a language."""
    return {path: index.content_id(path) for path in index.own_paths(language)}


def differing(old: Mapping[str, str], new: Mapping[str, str]) -> set[str]:
    """The paths that came, went or changed."""
    changed = {path for path, version in new.items() if old.get(path) != version}
    return changed | (old.keys() - new.keys())
