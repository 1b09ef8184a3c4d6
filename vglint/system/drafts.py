"""Writing a file beside the one that it replaces, so that no fault leaves half of it."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def drafted(target: Path, content: bytes) -> Iterator[Path]:
    """A whole file with the target's owner and mode. It is deleted unless it is moved."""
    draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}")
    try:
        try:
            _write(draft, content, target)
        except OSError as error:
            error.filename = error.filename or str(target)
            raise
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()


def _write(draft: Path, content: bytes, target: Path) -> None:
    draft.parent.mkdir(parents=True, exist_ok=True)
    mode = 0o600 if target.exists() else 0o666
    with open(draft, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    if target.exists():
        with suppress(PermissionError, AttributeError):  # Only root can, and Windows cannot.
            os.chown(draft, target.stat().st_uid, target.stat().st_gid)
        shutil.copymode(target, draft)
