"""What an examination of the guard finds."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from vglint.hosts.gaps import GAPS
from vglint.install.hosts.command import HookCommand
from vglint.install.hosts.hook_file import HookFile


class Level(StrEnum):
    OK = "ok"
    INFO = "info"
    WARNING = "warning"
    BROKEN = "broken"


class Row(NamedTuple):
    level: Level
    subject: str
    """A host, or a part of vglint that all hosts share."""
    text: str
    remedy: str = ""


@dataclass(frozen=True)
class HostHealth:
    host: str
    command: HookCommand | None
    """None if vglint is not installed in it."""
    files: list[HookFile]
    """Those that call vglint."""
    last_event: float | None
    rows: list[Row]


@dataclass(frozen=True)
class Health:
    shared: list[Row]
    hosts: list[HostHealth]
    kit: list[Row]
    """Apart, since the guard works without it."""

    @property
    def rows(self) -> list[Row]:
        rows = [*self.shared, *(row for host in self.hosts for row in host.rows), *self.kit]
        rows += (row for host in self.hosts for row in _gaps(host))
        if not any(host.command for host in self.hosts):
            rows.append(Row(Level.BROKEN, "hooks", "no agent calls vglint", "run `vglint install`"))
        return rows


def install_step(host: str, project: Path | None = None) -> str:
    return f"run `vglint install --host {host}{' --project' if project else ''}`"


def _gaps(health: HostHealth) -> Iterator[Row]:
    command = health.command
    for gap in GAPS:
        if gap.host == health.host and command and command.profile.includes(gap.profile):
            yield Row(Level.INFO, gap.host, gap.text)
