"""The files on disk."""

from __future__ import annotations

import errno
import os
import stat
from collections.abc import Iterable, Set
from copy import copy
from pathlib import Path

from vglint.model.text import digest
from vglint.snapshot.base import blob_id
from vglint.snapshot.git import Repository
from vglint.snapshot.listing import Listing, list_project
from vglint.snapshot.stamps import settled_before

_Status = tuple[int, int, int, int]
ContentIds = dict[str, tuple[_Status, str]]
"""For each path, the file's status and the id that its bytes had then."""

_UNREADABLE = (0, 0, 0, 0)


class WorkingTree:
    """What git would track, or else a given listing, plus `named` files, even if ignored."""

    def __init__(
        self,
        root: Path,
        repository: Repository | None,
        named: Iterable[str] = (),
        known_ids: ContentIds | None = None,
        *,
        listing: Listing | None = None,
        follows_links: bool = True,
    ) -> None:
        self._follows_links = follows_links
        self.root = root
        self.repository = repository
        self.opaque: set[str] = set()
        self._prefix = f"{root}/"
        self._paths: dict[str, None] = {}
        self._known_ids = {} if known_ids is None else known_ids
        self._begin()
        listed, sparse = list_project(root, repository) if listing is None else listing
        for path in sorted({*listed, *named}) if named else listed:
            self._add(path)
        self.opaque.update(path for path in sparse if path not in self._paths)

    def _begin(self) -> None:
        self._settled_before = settled_before()
        self._statuses: dict[str, _Status] = {}
        self._just_hashed: dict[str, bytes] = {}

    def again(self) -> WorkingTree:
        """The same paths as they are now. A file is looked at when something asks about it."""
        tree = copy(self)
        tree._begin()
        return tree

    def _add(self, path: str) -> None:
        location = self._prefix + path
        try:
            status = os.lstat(location)
            if stat.S_ISREG(status.st_mode):
                self._paths[path] = None
                self._statuses[path] = _status_in(status)
            elif stat.S_ISLNK(status.st_mode) and self._is_read_as_a_file(location):
                self._paths[path] = None
            else:
                self.opaque.add(path)
        except (FileNotFoundError, NotADirectoryError):
            return  # Tracked, but deleted.
        except OSError:
            self._paths[path] = None  # Reading it will give the reason.

    def _is_read_as_a_file(self, link: str) -> bool:
        """A target inside the project is checked under its own name. A missing one is reported."""
        if not self._follows_links:
            return False
        target = Path(os.path.realpath(link))
        is_outside = target.is_file() and not target.is_relative_to(self.root)
        return is_outside or not os.path.exists(link)

    def _status(self, path: str) -> _Status:
        if (status := self._statuses.get(path)) is None:
            try:
                status = _status_in(os.stat(self._prefix + path))
            except OSError:
                status = _UNREADABLE
            self._statuses[path] = status
        return status

    def _has_settled(self, status: _Status) -> bool:
        return status[1] < self._settled_before > status[2]

    @property
    def paths(self) -> Set[str]:
        return self._paths.keys()

    def fingerprint(self) -> str | None:
        """Changes whenever the tree does. None while a file is too new for its stamp to tell."""
        statuses = {path: self._status(path) for path in self._paths}
        if not all(map(self._has_settled, statuses.values())):
            return None
        return digest(repr(statuses), *sorted(self.opaque))

    def size(self, path: str) -> int:
        return self._status(path)[0]

    def read(self, path: str) -> bytes:
        if (content := self._just_hashed.pop(path, None)) is not None:
            return content
        location = self._prefix + path
        try:
            with open(location, "rb", buffering=0) as file:
                return file.readall()
        except FileNotFoundError:
            if os.path.islink(location):
                raise OSError(errno.ENOENT, "The link's target does not exist") from None
            raise

    def content_id(self, path: str) -> str:
        status, known = self._status(path), self._known_ids.get(path)
        if known and known[0] == status:
            return known[1]
        content = self.read(path)
        content_id = blob_id(content, self.repository)
        self._just_hashed = {path: content}  # If the cache lacks it, it is read next.
        if self._has_settled(status):
            self._known_ids[path] = status, content_id
        return content_id


def _status_in(status: os.stat_result) -> _Status:
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
