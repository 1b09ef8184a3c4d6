"""The absolute path that an argument names, on POSIX and on Windows."""

import ntpath
import posixpath
import re

_GIT_BASH_DRIVE = re.compile(r"^/(?:cygdrive/)?([a-zA-Z])(?:/|$)")


def absolute(text: str, folder: str, *, on_windows: bool) -> str:
    """Empty if the path is relative, and the folder is not known."""
    if not on_windows:
        path = posixpath.join(folder, text)
        return posixpath.normpath("/" + path.lstrip("/")) if path.startswith("/") else ""
    text = _GIT_BASH_DRIVE.sub(lambda drive: f"{drive[1].upper()}:/", text)
    # Git Bash has a root of its own, so `/dev/null` is on no drive.
    is_rooted = ntpath.splitdrive(text)[1].startswith(("/", "\\"))
    if not is_rooted and not folder:
        return ""
    return ntpath.normpath(text if is_rooted else ntpath.join(folder, text))
