"""The files in which a host may be told to call vglint."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from vglint.hosts.places import PLACES, host_folder
from vglint.install.hosts.flat_table import FlatTable
from vglint.install.hosts.hook_table import HookTable
from vglint.install.hosts.plugin_file import PluginFile
from vglint.model.errors import UsageError

Hooks = HookTable | PluginFile

_READERS: dict[str, type[Hooks]] = {
    "copilot": FlatTable,
    "cursor": FlatTable,
    "opencode": PluginFile,
    "pi": PluginFile,
}


@dataclass(frozen=True)
class HookFile:
    host: str
    path: Path
    project: Path | None
    """None for one of the user's."""

    def read(self) -> bytes | None:
        """Raises UsageError."""
        return read_file(self.path)

    def parse(self, content: bytes | None) -> Hooks:
        """Raises UsageError."""
        reader = _READERS.get(self.host, HookTable)
        try:
            return reader(self.host, (content or b"").decode())
        except UnicodeDecodeError:
            raise UsageError(f"{self.path}: it is not saved as UTF-8") from None
        except ValueError as error:
            raise UsageError(f"{self.path}: {error}") from None


def read_file(path: Path) -> bytes | None:
    """None if there is none. Raises UsageError."""
    try:
        if path.exists() and not path.is_file():
            raise UsageError(f"{path}: it is not a file")
        return path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None


def hook_files(host: str, project: Path | None) -> list[HookFile]:
    """A project's, or else the user's. The first is where a new installation goes."""
    places = PLACES[host]
    if project is None:
        return [HookFile(host, places.user_folder() / places.files[0], None)]
    names = (name for name in places.files if not name.endswith(".toml"))
    return [HookFile(host, project / places.in_project / name, project) for name in names]


def is_present(host: str, project: Path | None = None) -> bool:
    """Whether the user seems to have this host."""
    # Copilot's folder in a project is `.github`, which says nothing.
    folders = host_folder(host, None), host_folder(host, None if host == "copilot" else project)
    return any(map(os.path.isdir, folders)) or shutil.which(host) is not None


def is_portable(host: str, project: Path | None) -> bool:
    """Whether the file is to be committed, for Copilot's cloud agent, and so names no path."""
    return host == "copilot" and project is not None
