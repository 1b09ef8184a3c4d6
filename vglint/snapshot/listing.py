"""Which paths belong to a project on disk."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from vglint.model.text import decode
from vglint.snapshot.base import ENVIRONMENT_FOLDERS, is_environment
from vglint.snapshot.git import Repository, split_records

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_IgnoreFiles = tuple[tuple[str, "GitIgnoreSpec"], ...]

# Virtual environments and build caches carry one of these, whatever the folder is called.
ENVIRONMENT_MARKS = ("pyvenv.cfg", "CACHEDIR.TAG")


class Listing(NamedTuple):
    paths: Sequence[str] = ()
    """In order, and each once."""
    sparse: Sequence[str] = ()
    """Those that a sparse checkout may have left out."""


def list_project(root: Path, repository: Repository | None) -> Listing:
    return list_repository(repository) if repository else Listing(sorted(list_folder(root)))


def list_repository(repository: Repository, folder: str = "") -> Listing:
    """Tracked and untracked paths."""
    options = ("-z", "-t", "--cached", "--others", "--exclude-standard")
    within = ("--", f":(literal){folder}") if folder else ()
    records = split_records(repository.git("ls-files", *options, *within))
    environments = tuple(
        record.rpartition("/")[0] + "/"
        for record in records
        if record[0] == "?" and "/" in record and record.endswith(ENVIRONMENT_MARKS)
    )
    kept = [
        record
        for record in records
        if not record.startswith(environments) and not is_environment(record[2:])
    ]
    sparse = [record[2:] for record in kept if record[0] == "S"]
    return Listing(sorted({record[2:].removesuffix("/") for record in kept}), sparse)


def list_folder(root: Path) -> Iterator[str]:
    """The paths below a folder outside git, less what its .gitignore files cover."""
    pending: list[tuple[str, _IgnoreFiles]] = [("", ())]
    while pending:
        prefix, ignore_files = pending.pop()
        try:
            entries = {entry.name: entry for entry in os.scandir(root / prefix)}
            if ".gitignore" in entries and entries[".gitignore"].is_file():
                ignore_files += ((prefix, _read_ignore_file(root / prefix / ".gitignore")),)
        except OSError:
            yield prefix.removesuffix("/")
            continue
        if prefix and any(mark in entries for mark in ENVIRONMENT_MARKS):
            continue
        for name, entry in entries.items():
            is_folder = entry.is_dir(follow_symlinks=False)
            path = prefix + name + ("/" if is_folder else "")
            if name in ENVIRONMENT_FOLDERS or _is_ignored(path, ignore_files):
                continue
            if is_folder:
                pending.append((path, ignore_files))
            else:
                yield path


def ignored_in_folder(root: Path, path: str) -> bool:
    """Whether the .gitignore files above a path cover it. It need not exist."""
    prefixes = ["", *(path[: at + 1] for at, letter in enumerate(path) if letter == "/")]
    ignore_files = tuple(
        (prefix, _read_ignore_file(root / prefix / ".gitignore"))
        for prefix in prefixes
        if os.path.isfile(root / prefix / ".gitignore")
    )
    return _is_ignored(path, ignore_files)


def _read_ignore_file(path: Path) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    spec = GitIgnoreSpec.from_lines([])
    for line in decode(path.read_bytes()).splitlines():
        try:
            spec += GitIgnoreSpec.from_lines([line])
        except ValueError:
            continue  # Git passes over a malformed pattern too.
    return spec


def _is_ignored(path: str, ignore_files: _IgnoreFiles) -> bool:
    for prefix, spec in reversed(ignore_files):
        verdict = spec.check_file(path.removeprefix(prefix)).include
        if verdict is not None:
            return verdict
    return False
