"""Putting each command of a command line before every policy."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from vglint.guard.context import Context
from vglint.guard.edits.own_folders import is_own_folder
from vglint.guard.events import Read, Search, Shell
from vglint.guard.shell.policies import (
    credentials,
    databases,
    deletion,
    git_hooks,
    git_pushes,
    git_work,
    infrastructure,
    machine,
    overwriting,
    own_settings,
    package_managers,
    package_slips,
    processes,
    publishing,
    secret_output,
)
from vglint.guard.shell.policy import Objection, Policy, Ruling, ruling_of
from vglint.guard.shell.site import Site
from vglint.guard.shell.syntaxes import read_command
from vglint.guard.verdict import Remark
from vglint.model.paths import real
from vglint.shell.command import Command, Script
from vglint.workspace.workspaces import Workspaces

FAMILIES = (
    deletion,
    overwriting,
    machine,
    git_work,
    git_pushes,
    git_hooks,
    credentials,
    secret_output,
    processes,
    databases,
    publishing,
    infrastructure,
    own_settings,
    package_managers,
    package_slips,
)
UNREADABLE = Policy(
    "unreadable-command",
    "cannot be checked, because {}",
    "split it into simpler commands, and write long text with the edit tool",
)


def check_command(context: Context) -> Iterator[Remark]:
    if isinstance(shell := context.event.action, Shell):
        script = read_command(shell)
        place = (context.event.cwd, context.workspaces, context.settings_files)
        for ruling in rule_on(script, *place, partial(is_own_folder, context)):
            yield ruling.remark()


def check_read(context: Context) -> Iterator[Remark]:
    action = context.event.action
    if isinstance(action, Read) or (isinstance(action, Search) and action.shows_content):
        site = Site(real(context.event.cwd), context.workspaces)
        for objection in credentials.judge_read(action.path, site):
            yield ruling_of(f"`{context.event.tool}`", objection).remark()


def rule_on(
    script: Script,
    cwd: Path,
    workspaces: Workspaces,
    settings_files: tuple[Path, ...],
    is_own: Callable[[Path], bool] = lambda folder: False,
) -> Iterator[Ruling]:
    if script.limit:
        yield ruling_of("this command", UNREADABLE.on(script.limit))
    site = Site(real(cwd), workspaces, settings_files, script.commands, is_own)
    for command in script.commands:
        for family in FAMILIES:
            judge: Callable[[Command, Site], Iterable[Objection]] = family.judge
            for objection in dict.fromkeys(judge(command, site)):
                name = f"`{command.program or '>'}`"
                if command.is_guess:
                    name, objection = f"despite a syntax error, {name}", objection.softened()
                yield ruling_of(name, objection)
