"""Weekly timers for `gc` and the report, as the user's own systemd or launchd units."""

import os
import plistlib
import shutil
import sys
from pathlib import Path

from vglint.hosts.places import PLACES
from vglint.install.hosts.command import own_program
from vglint.install.plan import FileChange, Plan
from vglint.journal.database import state_folder
from vglint.model.errors import UsageError

_JOBS = {"vglint-gc": ("gc",), "vglint-report": ("observe", "report", "--global")}
_HOUR = 3
_MARK = "Written by vglint install, and removed by vglint uninstall"
# A timer has none of the shell's environment, and must find the same folders.
_VARIABLES = (
    "XDG_STATE_HOME",
    "XDG_CACHE_HOME",
    *filter(None, (place.variable for place in PLACES.values())),
)
_SERVICE = """\
# {mark}.
[Unit]
Description={name}

[Service]
Type=oneshot
Nice=10
{environment}ExecStart={command}
"""
_TIMER = """\
# {mark}.
[Unit]
Description={name}, weekly

[Timer]
OnCalendar=Sun {hour:02}:00
Persistent=true

[Install]
WantedBy=timers.target
"""


class Systemd:
    program = "systemctl"

    def units(self, name: str, command: list[str], variables: dict[str, str]) -> dict[Path, str]:
        from platformdirs import user_config_path

        folder = user_config_path("systemd") / "user"
        service = _SERVICE.format(
            mark=_MARK,
            name=name,
            environment="".join(
                f"Environment={_quoted(f'{n}={v}')}\n" for n, v in variables.items()
            ),
            command=" ".join(map(_quoted, command)),
        )
        timer = _TIMER.format(mark=_MARK, name=name, hour=_HOUR)
        return {folder / f"{name}.service": service, folder / f"{name}.timer": timer}

    def start(self, unit: Path) -> list[str]:
        """Enabling has systemd read the units again."""
        return [self.program, "--user", "enable", "--now", unit.with_suffix(".timer").name]

    def stop(self, unit: Path) -> list[str]:
        return [self.program, "--user", "disable", "--now", unit.with_suffix(".timer").name]


class Launchd:
    program = "launchctl"

    def units(self, name: str, command: list[str], variables: dict[str, str]) -> dict[Path, str]:
        job = {
            "Label": name,
            "ServiceDescription": _MARK,
            "ProgramArguments": command,
            "EnvironmentVariables": variables,
            "StartCalendarInterval": {"Weekday": 0, "Hour": _HOUR, "Minute": 0},
            "ProcessType": "Background",
            "StandardErrorPath": str(Path.home() / "Library/Logs" / f"{name}.log"),
        }
        path = Path.home() / "Library/LaunchAgents" / f"{name}.plist"
        return {path: plistlib.dumps(job).decode()}

    def start(self, unit: Path) -> list[str]:
        return [self.program, "bootstrap", f"gui/{os.getuid()}", str(unit)]

    def stop(self, unit: Path) -> list[str]:
        return [self.program, "bootout", f"gui/{os.getuid()}/{unit.stem}"]


def plan_scheduler(*, is_wanted: bool) -> Plan:
    """Adds or updates the timers, or takes them out."""
    plan, manager = Plan(), Launchd() if _is_macos() else Systemd()
    if is_wanted and not shutil.which(manager.program):
        raise UsageError(
            f"--with-scheduler needs `{manager.program}`; have your own scheduler run `vglint gc`"
            " and `vglint observe report --global`"
        )
    variables = {
        name: os.environ[name] for name in _VARIABLES if is_wanted and os.environ.get(name)
    }
    for name, words in _JOBS.items():
        job = Plan()
        with plan.refusing():
            units = manager.units(name, [*own_program(), *words], variables)
            for path, text in units.items():
                job.add(_change(path, text if is_wanted else ""))
            if any(change.before for change in job.changes):
                job.commands_before.append(manager.stop(min(units)))
            if is_wanted and job.changes:
                job.commands_after.append(manager.start(min(units)))
            plan.extend(job)
    if is_wanted and plan.changes:
        plan.notes.append(f"Each Sunday's report goes into {state_folder() / 'reports'}.")
    return plan


def _is_macos() -> bool:
    return sys.platform == "darwin"


def _change(path: Path, text: str) -> FileChange:
    """With no text, the unit is deleted if it is vglint's."""
    before = path.read_bytes() if path.exists() else None
    after = os.fsencode(text) or None
    if before is not None and _MARK.encode() not in before:
        if text:
            raise UsageError(f"{path}: vglint did not write it")
        after = before
    ours = os.fsdecode(before or b"")
    return FileChange(path=path, before=before, after=after, ours_before=ours, ours_after=text)


def _quoted(word: str) -> str:
    """As systemd reads it, where `%` begins a specifier."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "%": "%%"})
    return f'"{word.translate(escapes)}"'
