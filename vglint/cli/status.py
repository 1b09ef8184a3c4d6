"""Say which agents are guarded in this project, and what to do about the others.

PROTECTED    the settings are right, and an event has come from the agent in this project
DEGRADED     vglint is installed, but something is amiss or it has not been called yet
UNPROTECTED  vglint is not installed, or the agent cannot call it
"""

import argparse
import json
import os
import sys
from datetime import datetime
from pathlib import Path

from vglint.cli.terminal import write
from vglint.hosts.wire import HOST_NAMES
from vglint.install.doctor import examine
from vglint.install.health import HostHealth
from vglint.install.protection import Protection, State, protection
from vglint.model.text import printable
from vglint.workspace.workspaces import Workspaces

_STYLES = {State.PROTECTED: "green", State.DEGRADED: "yellow", State.UNPROTECTED: "red"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--host", action="append", choices=HOST_NAMES, help="repeatable (default: all)"
    )
    parser.add_argument("--json", action="store_true", help="print the states as JSON")


def run(arguments: argparse.Namespace) -> int:
    project = Workspaces(os.environ).around(Path.cwd()).project
    health = examine(project)
    hosts = [host for host in health.hosts if host.host in (arguments.host or HOST_NAMES)]
    states = [(host, protection(host, health.shared)) for host in hosts]
    if arguments.json:
        described = {host.host: _described(host, state) for host, state in states}
        print(json.dumps({"project": str(project.root), "hosts": described}, indent=2))
    else:
        for host, state in states:
            _show(host, state)
    return 0


def _last_event(host: HostHealth) -> str | None:
    if host.last_event is None:
        return None
    return datetime.fromtimestamp(host.last_event).astimezone().isoformat(timespec="seconds")


def _described(host: HostHealth, state: Protection) -> dict[str, object]:
    profile = host.command.profile if host.command else None
    return {**state._asdict(), "profile": profile, "last_event": _last_event(host)}


def _show(host: HostHealth, state: Protection) -> None:
    details = {"last event": _last_event(host), "next": state.next_step}
    lines = [state.reason, *(f"{'':23}{name}: {text}" for name, text in details.items() if text)]
    text = "".join(f"{printable(line)}\n" for line in lines)
    label = (f"{state.state:13}", _STYLES[state.state])
    write(sys.stdout, [(f"{host.host:10}", "bold"), label, (text, "")])
