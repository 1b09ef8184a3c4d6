"""Trees that git has stored: a commit, or the index. Nothing is checked out."""

import errno
from collections.abc import Iterable, Set
from functools import cached_property

from vglint.snapshot.base import blob_id, is_environment
from vglint.snapshot.git import BlobReader, Repository, split_records

_FILE_MODES = ("100644", "100755", "100664")
_OUR_STAGES = ("0", "2")


class StoredTree:
    def __init__(self, repository: Repository, entries: Iterable[tuple[str, str, str]] = ()):
        """Each entry is a mode, an object id and a path."""
        self.root = repository.root
        self.repository = repository
        self.opaque: set[str] = set()
        self._ids: dict[str, str] = {}
        self._reader = BlobReader(repository)
        for mode, object_id, path in entries:
            if mode not in _FILE_MODES:
                self.opaque.add(path)
            elif not is_environment(path):
                self._ids[path] = object_id

    @classmethod
    def of_commit(cls, repository: Repository, commit: str | None) -> "StoredTree":
        """With no commit, as before the first one, the tree is empty."""
        listing = repository.git("ls-tree", "-r", "-z", "--full-tree", commit) if commit else b""
        return cls(repository, ((mode, oid, path) for (mode, _, oid), path in _fields(listing)))

    @classmethod
    def of_index(cls, repository: Repository) -> "StoredTree":
        """What `git commit` would store. Git itself obeys GIT_INDEX_FILE."""
        entries = [
            (mode, object_id, path)
            for (mode, object_id, stage), path in _fields(repository.git("ls-files", "-s", "-z"))
            if stage in _OUR_STAGES
        ]
        # `git add -N` lists a file as empty, but a commit leaves it out.
        empty = blob_id(b"", repository)
        if any(object_id == empty for _, object_id, _ in entries):
            listing = repository.git("diff-files", "-z", "--name-only", "--diff-filter=A")
            intended = set(split_records(listing))
            entries = [entry for entry in entries if entry[2] not in intended]
        return cls(repository, entries)

    @property
    def paths(self) -> Set[str]:
        return self._ids.keys()

    @cached_property
    def _sizes(self) -> dict[str, int]:
        request = "".join(f"{object_id}\n" for object_id in self._ids.values()).encode()
        answers = self.repository.git(
            "cat-file", "--buffer", "--batch-check=%(objectsize)", stdin=request
        )
        sizes = (int(answer) if answer.isdigit() else 0 for answer in answers.splitlines())
        return dict(zip(self._ids, sizes, strict=True))

    def size(self, path: str) -> int:
        return self._sizes[path]

    def read(self, path: str) -> bytes:
        if (content := self._reader.read(self._ids[path])) is None:
            raise OSError(errno.ENOENT, "Git does not have its content")
        return content

    def content_id(self, path: str) -> str:
        return self._ids[path]


def _fields(listing: bytes) -> Iterable[tuple[list[str], str]]:
    records = (record.partition("\t") for record in split_records(listing))
    return ((details.split(), path) for details, _, path in records)
