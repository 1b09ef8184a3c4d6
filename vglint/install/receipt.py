"""What stood empty before `install` filled it.

`uninstall` removes the folders, files and tables that it empties, except for these. Most
installations meet none, and so leave no receipt.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from vglint.install.plan import FileChange, apply
from vglint.journal.database import state_folder

_BLANK = b"\xef\xbb\xbf{} \t\r\n"


class Receipt(msgspec.Struct):
    folders: set[str] = set()
    files: dict[str, bytes] = {}
    """Each with its blank content."""
    parts: dict[str, list[str]] = {}
    """By file."""


def load_receipt() -> Receipt:
    try:
        return msgspec.json.decode(_path().read_bytes(), type=Receipt)
    except (OSError, msgspec.MsgspecError):
        return Receipt()  # At worst, something empty is tidied away.


def carry_out(changes: Sequence[FileChange], tops: Sequence[Path]) -> None:
    """Applies the changes and keeps the receipt. Only folders below one of `tops` are tidied."""
    receipt = load_receipt()
    for change in changes:
        if not change.ours_before:
            _note_empties(receipt, change)
    apply(changes)
    for change in changes:
        if not change.ours_after:
            receipt.files.pop(str(change.path), None)
            receipt.parts.pop(str(change.path), None)
    _tidy(receipt, [change.path for change in changes if change.after is None], tops)
    with suppress(OSError):  # The changes are made, and matter more.
        _save(receipt)


def _path() -> Path:
    return state_folder() / "install.json"


def _note_empties(receipt: Receipt, change: FileChange) -> None:
    if change.before is None:
        folder = next(folder for folder in change.path.parents if folder.is_dir())
        if folder != Path.home() and not os.listdir(folder):
            receipt.folders.add(str(folder))
    elif not change.before.strip(_BLANK):
        receipt.files[str(change.path)] = change.before
    if change.empty_parts:
        receipt.parts[str(change.path)] = [*change.empty_parts]


def _tidy(receipt: Receipt, deleted: Sequence[Path], tops: Sequence[Path]) -> None:
    above = {folder for path in deleted for folder in path.parents}
    # In this order, a folder comes after all that it holds.
    for folder in sorted((up for up in above if set(up.parents) & set(tops)), reverse=True):
        with suppress(OSError):
            if str(folder) not in receipt.folders:
                folder.rmdir()
            elif not os.listdir(folder):
                receipt.folders.remove(str(folder))


def _save(receipt: Receipt) -> None:
    path = _path()
    before = path.read_bytes() if path.exists() else None
    after = msgspec.json.encode(receipt, order="sorted") if receipt != Receipt() else None
    if before == after:
        return
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    apply([FileChange(path=path, before=before, after=after, ours_before="", ours_after="")])
    _tidy(receipt, [path], [Path.home()])
