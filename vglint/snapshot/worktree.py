"""The files on disk."""

import errno
import os
import stat
import time
from collections.abc import Iterable, Set
from pathlib import Path

from vglint.model.text import digest
from vglint.snapshot.base import blob_id
from vglint.snapshot.git import Repository
from vglint.snapshot.listing import list_folder, list_repository

ContentIds = dict[str, tuple[tuple[int, ...], str]]
"""For each path, a stamp of the file's status and the id that its bytes had then."""

# A file can change again within one tick of its file system's clock, and keep its stamp.
_SETTLING_NANOSECONDS = 2 * 10**9


class WorkingTree:
    """What git would track, plus `named` files, which count even where git ignores them.

    In a repository, only `listed_folder` is listed. Where that is None, nothing is.
    """

    def __init__(
        self,
        root: Path,
        repository: Repository | None,
        named: Iterable[str] = (),
        known_ids: ContentIds | None = None,
        *,
        listed_folder: str | None = "",
    ) -> None:
        self.root = root
        self.repository = repository
        self.opaque: set[str] = set()
        self._sizes: dict[str, int] = {}
        self._settled_before = time.time_ns() - _SETTLING_NANOSECONDS
        self._stamps: dict[str, tuple[int, ...]] = {}
        self._known_ids = {} if known_ids is None else known_ids
        self._just_hashed: dict[str, bytes] = {}
        listed: Iterable[str] = ()
        sparse: Iterable[str] = ()
        if listed_folder is not None and repository:
            listed, sparse = list_repository(repository, listed_folder)
        elif listed_folder is not None:
            listed = list_folder(root)
        for path in sorted({*listed, *named}):
            self._add(path)
        self.opaque.update(path for path in sparse if path not in self._sizes)

    def _add(self, path: str) -> None:
        location = f"{self.root}/{path}"
        try:
            status = os.lstat(location)
            if stat.S_ISLNK(status.st_mode):
                self._add_link(path, location)
            elif stat.S_ISREG(status.st_mode):
                self._add_file(path, status)
            else:
                self.opaque.add(path)
        except (FileNotFoundError, NotADirectoryError):
            return  # Tracked, but deleted.
        except OSError:
            self._sizes[path] = 0  # Reading it will give the reason.

    def _add_file(self, path: str, status: os.stat_result) -> None:
        self._sizes[path] = status.st_size
        modified, changed = status.st_mtime_ns, status.st_ctime_ns
        if modified < self._settled_before > changed:
            self._stamps[path] = modified, changed, status.st_size, status.st_ino

    def _add_link(self, path: str, location: str) -> None:
        target = Path(os.path.realpath(location))
        if not os.path.exists(location):
            self._sizes[path] = 0
            self._stamps[path] = ()
        elif target.is_file() and not target.is_relative_to(self.root):
            self._add_file(path, target.stat())
        else:
            # A target inside the project is checked under its own name.
            self.opaque.add(path)

    @property
    def paths(self) -> Set[str]:
        return self._sizes.keys()

    def fingerprint(self) -> str | None:
        """Changes whenever the tree does. None while a file is too new for its stamp to tell."""
        if len(self._stamps) < len(self._sizes):
            return None
        return digest(repr(self._stamps), *sorted(self.opaque))

    def size(self, path: str) -> int:
        return self._sizes[path]

    def read(self, path: str) -> bytes:
        if (content := self._just_hashed.pop(path, None)) is not None:
            return content
        location = f"{self.root}/{path}"
        try:
            with open(location, "rb", buffering=0) as file:
                return file.readall()
        except FileNotFoundError:
            if os.path.islink(location):
                raise OSError(errno.ENOENT, "The link's target does not exist") from None
            raise

    def content_id(self, path: str) -> str:
        stamp, known = self._stamps.get(path), self._known_ids.get(path)
        if known and known[0] == stamp:
            return known[1]
        content = self.read(path)
        content_id = blob_id(content, self.repository)
        self._just_hashed = {path: content}  # If the cache lacks it, it is read next.
        if stamp:
            self._known_ids[path] = stamp, content_id
        return content_id
