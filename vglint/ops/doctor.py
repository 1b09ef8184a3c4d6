"""Looking for whatever would keep the guard from working in a project. It changes nothing."""

import os
import shlex
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from vglint.config.loading import CONFIG_NAMES, find_config
from vglint.config.request import Request
from vglint.engine.scan import settings_of
from vglint.guard.user_config import UserConfig, load_user_config, user_config_path
from vglint.guard.verdict import SIGNATURE
from vglint.guard.workspace import Workspace
from vglint.hosts.gaps import GAPS
from vglint.hosts.setup.command import HookCommand, own_program
from vglint.hosts.setup.hook_file import HookFile, Hooks, hook_files, is_present
from vglint.hosts.setup.obstacles import obstacles
from vglint.hosts.wire import HOST_NAMES
from vglint.journal.database import journal_path, read_journal
from vglint.journal.records import last_event_time
from vglint.judge import JudgeError
from vglint.judge.asking import has_library
from vglint.judge.key import VARIABLE, find_key, key_path
from vglint.model.errors import UsageError
from vglint.model.limits import REPLY_SECONDS
from vglint.model.text import counted
from vglint.ops.kit import Kit, has_kit, plan_kit
from vglint.ops.processes import reply_of
from vglint.ops.rule_limits import LOGIN_STEP, approximated, unanswerable
from vglint.snapshot.project import Project

# These run a command once, however many files name it.
_MERGE_TWINS = ("claude", "gemini")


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


def examine(project: Project) -> Health:
    journal, last_events = _journal(project.root)
    hosts = [_host(host, project.root, last_events.get(host)) for host in HOST_NAMES]
    config_row, config = _user_config()
    for host in hosts:
        limits = approximated(config.rules, host.host) if host.command else ()
        host.rows.extend(Row(Level.INFO, host.host, text) for text in limits)
    shared = [config_row, _project_config(project), journal, _judge()]
    shared += (Row(Level.WARNING, "judge", text, LOGIN_STEP) for text in unanswerable(config.rules))
    # A block that came with a clone is no installation of this user's.
    installed = [(file.host, file.project) for host in hosts for file in host.files]
    kit = [_kit(*place) for place in dict.fromkeys(installed) if has_kit(*place)]
    return Health(shared, hosts, kit)


def install_step(host: str, project: Path | None = None) -> str:
    return f"run `vglint install --host {host}{' --project' if project else ''}`"


def _user_config() -> tuple[Row, UserConfig]:
    path = user_config_path()
    try:
        config = load_user_config()
    except UsageError as error:
        return Row(Level.BROKEN, "user config", str(error), f"mend {path}"), UserConfig()
    if config.mode == "observe":
        text = "the guard only observes, and stops nothing"
        return Row(Level.WARNING, "user config", text, "run `vglint guard mode guard`"), config
    return Row(Level.OK, "user config", str(path) if path.exists() else "the defaults"), config


def _project_config(project: Project) -> Row:
    try:
        config = find_config(Workspace(project).tree(CONFIG_NAMES))
        settings_of(config, Request())
    except UsageError as error:
        return Row(
            Level.BROKEN, "project config", str(error), "mend it; till then no edit is linted"
        )
    return Row(Level.OK, "project config", config.name or "the defaults")


def _judge() -> Row:
    """It sends nothing, so the key is not tried."""
    try:
        key = find_key()
    except JudgeError as error:
        return Row(Level.BROKEN, "judge", str(error), LOGIN_STEP)
    if key is None:
        return Row(Level.OK, "judge", "there is no key, so it is off and nothing is sent")
    source = str(key_path()) if key.is_saved else VARIABLE
    if not has_library():
        level = Level.BROKEN if key.is_saved else Level.INFO
        text = f"{source} has a key, but the library is missing"
        return Row(level, "judge", text, "install `vglint[judge]`")
    if key.is_saved and (exposure := _exposure("judge", key_path())):
        return exposure
    return Row(Level.OK, "judge", f"it is on, with the key in {source}")


def _exposure(subject: str, path: Path) -> Row | None:
    if os.name != "posix" or not path.stat().st_mode & 0o077:
        return None
    remedy = f"run `chmod 600 {shlex.quote(str(path))}`"
    return Row(Level.WARNING, subject, f"others can read {path}", remedy)


def _journal(root: Path) -> tuple[Row, dict[str, float | None]]:
    """And when each host was last heard from."""
    path = journal_path()
    nearest = next(up for up in (path, *path.parents) if os.path.exists(up))
    if not os.access(nearest, os.W_OK) or (nearest != path and not nearest.is_dir()):
        return Row(Level.BROKEN, "journal", f"{path} cannot be written", f"mend {nearest}"), {}
    if nearest != path or not path.stat().st_size:
        return Row(Level.OK, "journal", "nothing is recorded yet"), {}
    try:
        with closing(read_journal(path)) as journal:
            if journal.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise sqlite3.DatabaseError("it is damaged")
            times = {host: last_event_time(journal, str(root), host) for host in HOST_NAMES}
    except UsageError as error:
        return Row(Level.BROKEN, "journal", str(error), "upgrade vglint"), {}
    except sqlite3.Error as error:
        remedy = "move it away, and a new one is begun"
        return Row(Level.BROKEN, "journal", f"{path}: {error}", remedy), {}
    return _exposure("journal", path) or Row(Level.OK, "journal", str(path)), times


def _host(host: str, root: Path, last_event: float | None) -> HostHealth:
    candidates = hook_files(host, None) + hook_files(host, root)
    # In the home folder, the project's file is the user's.
    files = {os.path.realpath(file.path): file for file in reversed(candidates)}
    rows: list[Row] = []
    commands: list[HookCommand] = []
    calling: list[HookFile] = []
    for file in reversed(files.values()):
        try:
            hooks = file.parse(file.read())
            if command := hooks.command:
                commands.append(command)
                calling.append(file)
                rows += _settings(file, hooks, command)
                rows.append(_program(file, command))
                rows += _obstacles(file, root, last_event)
        except UsageError as error:
            rows.append(Row(Level.BROKEN, host, str(error), f"mend {file.path}"))
    if len(set(commands) if host in _MERGE_TWINS else commands) > 1:
        remedy = f"run `vglint uninstall --host {host} --project`"
        rows.append(Row(Level.WARNING, host, "vglint is installed twice, and runs twice", remedy))
    if not rows and is_present(host, root):
        rows.append(Row(Level.INFO, host, "vglint is not installed in it", install_step(host)))
    return HostHealth(host, commands[-1] if commands else None, calling, last_event, rows)


def _kit(host: str, project: Path | None) -> Row:
    plan, remedy = plan_kit([host], project, Kit()), install_step(host, project)
    if plan.refusals:
        return Row(Level.WARNING, host, plan.refusals[0], f"mend it, and {remedy}")
    if plan.changes:
        first, *others = plan.changes
        fault = "is missing" if first.before is None else "is altered or out of date"
        rest = f", and the kit differs in {counted(len(others), 'other file')}" if others else ""
        return Row(Level.WARNING, host, f"{first.path} {fault}{rest}", remedy)
    whose = "the project's" if project else "your"
    return Row(Level.OK, host, f"{whose} instructions and commands are current")


def _gaps(health: HostHealth) -> Iterator[Row]:
    command = health.command
    for gap in GAPS:
        if gap.host == health.host and command and command.profile.includes(gap.profile):
            yield Row(Level.INFO, gap.host, gap.text)


def _settings(file: HookFile, hooks: Hooks, command: HookCommand) -> Iterator[Row]:
    remedy = install_step(file.host, file.project)
    missing = [event for event in command.events if event not in hooks.events]
    text = hooks.text
    try:
        hooks.install(command)
    except ValueError as error:
        raise UsageError(f"{file.path}: {error}") from None
    if missing:
        yield Row(Level.WARNING, file.host, f"{file.path} lacks {', '.join(missing)}", remedy)
    elif hooks.text != text:
        yield Row(Level.WARNING, file.host, f"{file.path} is altered or out of date", remedy)
    else:
        yield Row(Level.OK, file.host, f"{file.path} has the {command.profile} profile")


def _program(file: HookFile, command: HookCommand) -> Row:
    name, remedy = command.program[0], install_step(file.host, file.project)
    if (path := shutil.which(name)) is None:
        return Row(Level.BROKEN, file.host, f"{name} is missing, or cannot be run", remedy)
    # A cloned repository could name any program.
    if file.project and not _is_own((path, *command.program[1:])):
        return Row(Level.WARNING, file.host, f"{name} is another vglint; it was not tried", remedy)
    try:
        # An empty event gets a complaint, and is recorded nowhere.
        reply = reply_of(command.words, "", REPLY_SECONDS, {"VGLINT_NO_SERVER": "1"})
    except OSError as error:
        return Row(Level.BROKEN, file.host, f"{name} failed: {error.strerror or error}", remedy)
    if SIGNATURE not in reply:
        return Row(Level.BROKEN, file.host, f"{name} does not answer as vglint does", remedy)
    if not os.path.isabs(name):
        return Row(Level.WARNING, file.host, f"`{name}` depends on the agent's PATH", remedy)
    return Row(Level.OK, file.host, f"{name} answers")


def _is_own(program: tuple[str, ...]) -> bool:
    own = own_program()
    return os.path.samefile(program[0], own[0]) and program[1:] == own[1:]


def _obstacles(file: HookFile, root: Path, last_event: float | None) -> Iterator[Row]:
    has_run = last_event is not None and last_event >= file.path.stat().st_mtime
    for obstacle in obstacles(file, root):
        if obstacle.is_certain:
            yield Row(Level.BROKEN, file.host, obstacle.text, obstacle.remedy)
        elif has_run:
            text = f"{obstacle.text}; yet the hooks have run, so a flag may be standing in for that"
            yield Row(Level.INFO, file.host, text, obstacle.remedy)
        else:
            yield Row(Level.WARNING, file.host, obstacle.text, obstacle.remedy)
