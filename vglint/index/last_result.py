"""The last result of a scan, which stands until something that it rests on changes.

Loading the rules takes longer than checking that, so nothing here imports them.
"""

import os
import sys
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress

import msgspec

from vglint.config.loading import CONFIG_NAMES
from vglint.config.request import Request
from vglint.index.cache import Cache, cache_folder
from vglint.index.observations import Observations
from vglint.model.result import Result
from vglint.model.text import digest
from vglint.snapshot.project import Project
from vglint.snapshot.stamps import stamp_of
from vglint.snapshot.worktree import WorkingTree


class _Record(msgspec.Struct):
    tree: str
    observations: Observations
    result: Result


class LastResult:
    def __init__(self, tree: WorkingTree, request: Request, variables: Mapping[str, str]) -> None:
        self._variables = variables
        self._project = Project(tree.root, tree.repository)
        self._tree = tree.fingerprint()
        self._path = cache_folder() / f"{digest(str(tree.root))}.results.sqlite"
        self._key, self._other_key = (
            digest(repr(request._replace(tries_fixes=tries)), sys.version, __file__, *sys.path)
            for tries in (request.tries_fixes, not request.tries_fixes)
        )

    def recall(self) -> Result | None:
        if self._tree is None or not self._path.exists():
            return None
        with closing(Cache(self._path)) as cache:
            encoded = cache.get(self._key)
        try:
            record = msgspec.msgpack.decode(encoded or b"", type=_Record)
        except msgspec.DecodeError:
            return None  # There is none, or another version wrote it.
        is_same = record.tree == self._tree
        holds = is_same and record.observations.hold(self._project, self._variables)
        return record.result if holds else None

    def keep(
        self, result: Result, observations: Observations, code: Iterable[str], *, has_fixes: bool
    ) -> None:
        """`code` is the files and folders of the tool and its plugins.

        Without fixes, the result holds whether or not a request has them tried.
        """
        if self._tree is None or result.crashes:
            return
        # Installing a plugin changes a folder on Python's path.
        paths = [*map(os.path.abspath, (*code, *sys.path))]
        paths += (str(self._project.root / name) for name in CONFIG_NAMES)  # Git may ignore them.
        observations.stamps |= {path: stamp_of(path) for path in paths}
        record = _Record(self._tree, observations, result)
        # A path that is not UTF-8 cannot be stored.
        with closing(Cache(self._path)) as cache, suppress(UnicodeEncodeError):
            for key in (self._key,) if has_fixes else (self._key, self._other_key):
                cache.put(key, msgspec.msgpack.encode(record))
