"""Where a worktree's resident process listens. Every hook loads this, so it imports little."""

import os
import stat
import sys
import zlib

import vglint

# The longest path that a socket may have on macOS is 104 bytes, and a name takes 32.
_LONGEST_FOLDER = 70
_STATE_VARIABLES = ("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME")


def is_supported() -> bool:
    return os.name == "posix"


def worktree_around(folder: str) -> str:
    """The top of the worktree; outside git, the folder itself."""
    top = folder
    while not os.path.exists(f"{top}/.git"):
        if top == os.path.dirname(top):
            return folder
        top = os.path.dirname(top)
    return top


def socket_folder() -> str:
    """Raises OSError unless it is the user's alone."""
    bases = (os.environ.get("XDG_RUNTIME_DIR"), os.environ.get("TMPDIR"), "/tmp")
    folders = (f"{base}/vglint-{os.getuid()}" for base in bases if base and os.path.isdir(base))
    folder = next((one for one in folders if len(os.fsencode(one)) <= _LONGEST_FOLDER), "")
    if not os.path.lexists(folder):
        os.makedirs(folder, 0o700, exist_ok=True)
    status = os.lstat(folder)
    if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.getuid() or status.st_mode & 0o077:
        raise PermissionError(f"{folder} is not private")
    return folder


def socket_prefix(worktree: str | None) -> str:
    """What the sockets of all versions begin with: for one worktree, or for all of the user's."""
    user = _checksum(*(os.environ.get(name, "") for name in _STATE_VARIABLES))
    return f"{socket_folder()}/{user}-" + ("" if worktree is None else f"{_checksum(worktree)}-")


def socket_path(worktree: str) -> str:
    return f"{socket_prefix(worktree)}{version_stamp()}.sock"


def version_stamp() -> str:
    """Changes when vglint is reinstalled, or a plugin is installed beside it."""
    beside = os.path.dirname(os.path.dirname(vglint.__file__))
    # One environment goes by several paths, so its folders are known by their inodes.
    statuses = map(os.stat, (vglint.__file__, beside, os.path.dirname(sys.executable)))
    return _checksum(vglint.__version__, *(f"{one.st_ino} {one.st_mtime_ns}" for one in statuses))


def _checksum(*parts: str) -> str:
    return f"{zlib.crc32(os.fsencode(chr(0).join(parts))):08x}"
