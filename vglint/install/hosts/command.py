"""The command that a host runs, and the events that it runs it for."""

import os
import shlex
import sys
import sysconfig
from pathlib import PurePath
from typing import NamedTuple

from vglint.guard.catalog import Profile
from vglint.guard.checks import CHECKS
from vglint.hosts.wire import profile_in, wire_of

_AS_MODULE = ("-P", "-m", "vglint")
_CLIENT = "vglint-client"


class HookCommand(NamedTuple):
    program: tuple[str, ...]
    host: str
    profile: Profile

    @property
    def words(self) -> list[str]:
        return [*self.program, "hook", self.host, "--profile", str(self.profile)]

    @property
    def line(self) -> str:
        return shlex.join(self.words)

    @property
    def events(self) -> list[str]:
        """The host's names for the moments at which the profile has a check."""
        moments = {check.moment for check in CHECKS if self.profile.includes(check.profile)}
        return [name for name, moment in wire_of(self.host).moments.items() if moment in moments]


def own_program() -> tuple[str, ...]:
    """Links are not followed: the one that pipx or uv puts on the PATH outlives an upgrade."""
    folders = (os.path.dirname(sys.executable), sysconfig.get_path("scripts"))
    scripts = (
        os.path.join(folder, name) for folder in folders for name in ("vglint", "vglint.exe")
    )
    for path in (sys.argv[0], *scripts):
        if _is_script(path) and os.path.isfile(path) and os.access(path, os.X_OK):
            return (_portable(path),)
    return (_portable(sys.executable), *_AS_MODULE)


def hook_program() -> tuple[str, ...]:
    """The lean client, where it is installed beside vglint and can be run."""
    program = own_program()
    client = os.path.join(os.path.dirname(program[0]), _CLIENT)
    return (client,) if os.name == "posix" and os.access(client, os.X_OK) else program


def read_command(words: list[str], host: str) -> HookCommand | None:
    """None unless it is vglint's hook and nothing more. A wrapper around it is the user's own."""
    length = 1 + len(_AS_MODULE) if tuple(words[1:4]) == _AS_MODULE else 1
    program, rest = tuple(words[:length]), words[length:]
    if rest[:2] != ["hook", host] or (profile := profile_in(rest[2:])) is None:
        return None
    is_ours = length > 1 or _is_script(program[0]) or PurePath(program[0]).name == _CLIENT
    return HookCommand(program, host, profile) if is_ours else None


def _is_script(path: str) -> bool:
    return PurePath(path).name in ("vglint", "vglint.exe")


def _portable(path: str) -> str:
    return PurePath(os.path.abspath(path)).as_posix()
