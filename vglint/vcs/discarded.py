"""The copies that `discard` keeps: saving one, and bringing it back.

A copy is a folder with `files.tar`, `staged.patch` if anything was staged, and `copy.json`.
Format 1 lacks that last file, so the deletions that it can restore are the staged ones.
"""

import json
import os
import shutil
import stat
import tarfile
import tempfile
import time
from pathlib import Path, PurePosixPath

import msgspec

from vglint.model.errors import UsageError
from vglint.model.paths import folders_up
from vglint.snapshot.git import GitError, Repository, split_records
from vglint.snapshot.status import uncommitted
from vglint.vcs.discard import Plan, mode_of, remove_file

_FILES, _STAGED, _RECORD = "files.tar", "staged.patch", "copy.json"
_ADDED = ("diff-index", "--cached", "--raw", "-z", "--diff-filter=A", "--no-renames")
_APPLY = ("apply", "--cached", "--whitespace=nowarn")


class _Record(msgspec.Struct):
    root: str
    absent: list[str]
    """The files that had been deleted."""
    intended: dict[str, int]
    """Those that `git add -N` had listed, with their modes."""
    version: int = 2


def save_copy(plan: Plan, store: Path) -> Path:
    """In a new folder that only the user can open. Links are saved as links."""
    store.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=time.strftime("%Y%m%d-%H%M%S-"), dir=store))
    root = plan.repository.root
    with tarfile.open(folder / _FILES, "x") as archive:
        for name in {loss.entry.path: None for loss in plan.losses if loss.content}:
            archive.add(root / name, name, recursive=False)
    if plan.staged:
        (folder / _STAGED).write_bytes(plan.staged)
    absent = [loss.entry.path for loss in plan.losses if not loss.content]
    added = split_records(plan.repository.git(*_ADDED, plan.head))
    unstaged = {loss.entry.path for loss in plan.losses if loss.entry.staged == " "}
    modes = {name: head.split()[1] for head, name in zip(added[::2], added[1::2], strict=True)}
    intended = {name: int(mode, 8) for name, mode in modes.items() if name in unstaged}
    # Unlike msgspec, `json` can spell a name that is not UTF-8.
    record = msgspec.structs.asdict(_Record(str(root), absent, intended))
    (folder / _RECORD).write_text(json.dumps(record), encoding="ascii")
    return folder


def restore(folder: Path, repository: Repository) -> None:
    """Changes nothing unless all of it can come back, and no newer work is in its way."""
    root = repository.root
    try:
        patch = (folder / _STAGED).read_bytes() if (folder / _STAGED).exists() else b""
        staged = _paths_in(patch, repository)
        with tarfile.open(folder / _FILES) as archive:
            saved = archive.getnames()
            record = _record(folder, root, [name for name in staged if name not in saved])
            _require_clear_way(repository, {*saved, *staged, *record.absent})
            if patch:
                repository.git(*_APPLY, stdin=patch)
            for name in (*record.absent, *saved):
                if mode_of(root, name) and not stat.S_ISDIR(mode_of(root, name)):
                    remove_file(root, name)
            _list_as_intended(record.intended, repository)
            for member in archive:
                _extract(archive, member, root)
    except (FileNotFoundError, NotADirectoryError, tarfile.TarError, ValueError, TypeError):
        raise UsageError(f"{folder} is not a whole copy that `discard` saved") from None
    except GitError as error:
        raise UsageError(f"what was staged no longer fits: {error}") from None


def _list_as_intended(modes: dict[str, int], repository: Repository) -> None:
    """Git wants to see each file, though it may have been deleted since it was listed."""
    for name, mode in modes.items():
        (path := repository.root / name).parent.mkdir(parents=True, exist_ok=True)
        if stat.S_ISLNK(mode):
            path.symlink_to(".")
        else:
            path.touch(stat.S_IMODE(mode))
        repository.git("--literal-pathspecs", "add", "--force", "-N", "--", name)
        remove_file(repository.root, name)


def _record(folder: Path, root: Path, staged_deletions: list[str]) -> _Record:
    if not (folder / _RECORD).exists():
        return _Record(str(root), staged_deletions, {})
    record = _Record(**json.loads((folder / _RECORD).read_bytes()))
    if record.root != str(root) and os.path.isdir(record.root):
        raise UsageError(f"that copy is of {record.root}; restore it there")
    return record


def _paths_in(patch: bytes, repository: Repository) -> list[str]:
    listing = repository.git("apply", "--numstat", "-z", stdin=patch) if patch else b""
    return [record.split("\t", 2)[2] for record in split_records(listing)]


def _require_clear_way(repository: Repository, names: set[str]) -> None:
    root = repository.root
    if any(name.startswith("/") or ".." in PurePosixPath(name).parts for name in names):
        raise ValueError
    above = {up for name in names for up in folders_up(name) if up}
    for entry in uncommitted(root, "--ignored=matching"):
        path = entry.path.rstrip("/")
        is_folder = stat.S_ISDIR(mode_of(root, path))
        inside = (name for name in names if is_folder and name.startswith(f"{path}/"))
        if (
            not names.isdisjoint(folders_up(path))
            or (path in above and not is_folder)
            or any(mode_of(root, name) for name in inside)
        ):
            raise UsageError(f"`{path}` holds newer work; commit it, or move it away")
    for name in above - names:
        if mode_of(root, name) and not stat.S_ISDIR(mode_of(root, name)):
            raise UsageError(f"`{name}` is in the way; it was a folder when the copy was made")


def _extract(archive: tarfile.TarFile, member: tarfile.TarInfo, root: Path) -> None:
    path = root / member.name
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.is_dir():
        path.rmdir()
    if member.issym():
        path.symlink_to(member.linkname)
    elif source := archive.extractfile(member):
        with path.open("xb") as file:
            path.chmod(member.mode)
            shutil.copyfileobj(source, file)
