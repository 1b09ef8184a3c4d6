"""Whether a host's settings call vglint, and whether that call works."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from vglint.guard.verdict import SIGNATURE
from vglint.install.health import HostHealth, Level, Row, install_step
from vglint.install.hosts.command import HookCommand, hook_program, own_program
from vglint.install.hosts.hook_file import HookFile, Hooks, hook_files, is_portable, is_present
from vglint.install.hosts.obstacles import obstacles
from vglint.model.errors import UsageError
from vglint.model.limits import REPLY_SECONDS
from vglint.system.processes import reply_of

# These run a command once, however many files name it.
_MERGE_TWINS = ("claude", "gemini")
# In these, vglint sees to it that an event is judged once.
_JUDGED_ONCE = ("copilot", "cursor", "opencode")


def examine_host(host: str, root: Path, last_event: float | None) -> HostHealth:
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
    runs = len(set(commands) if host in _MERGE_TWINS else commands)
    if runs > 1 and host not in _JUDGED_ONCE:
        remedy = f"run `vglint uninstall --host {host} --project`"
        rows.append(Row(Level.WARNING, host, "vglint is installed twice, and runs twice", remedy))
    if not rows and is_present(host, root):
        rows.append(Row(Level.INFO, host, "vglint is not installed in it", install_step(host)))
    return HostHealth(host, commands[-1] if commands else None, calling, last_event, rows)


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
    if not os.path.isabs(name) and not is_portable(file.host, file.project):
        return Row(Level.WARNING, file.host, f"`{name}` depends on the agent's PATH", remedy)
    return Row(Level.OK, file.host, f"{name} answers")


def _is_own(program: tuple[str, ...]) -> bool:
    return any(
        os.path.samefile(program[0], own[0]) and program[1:] == own[1:]
        for own in (hook_program(), own_program())
    )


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
