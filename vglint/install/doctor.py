"""Looking for whatever would keep the guard from working in a project. It changes nothing."""

import os
import shlex
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from vglint.config.loading import CONFIG_NAMES, find_config
from vglint.config.request import Request
from vglint.engine.scan import settings_of
from vglint.guard.user_config import UserConfig, load_user_config, user_config_path
from vglint.hosts.wire import HOST_NAMES
from vglint.install.health import Health, Level, Row, install_step
from vglint.install.host_health import examine_host
from vglint.install.kit import Kit, has_kit, plan_kit
from vglint.install.rule_limits import LOGIN_STEP, approximated, unanswerable
from vglint.journal.database import journal_path, read_journal
from vglint.journal.records import last_event_time
from vglint.judge import JudgeError
from vglint.judge.asking import has_library
from vglint.judge.key import VARIABLE, find_key, key_path
from vglint.model.errors import UsageError
from vglint.model.text import counted
from vglint.snapshot.git import Repository
from vglint.snapshot.project import Project
from vglint.vcs.hook_files import HOOKS, PYTHON_SETTING, CannotInstallError, runs_vglint
from vglint.vcs.push_gate import IS_OFF, is_wanted
from vglint.workspace.workspace import Workspace


def examine(project: Project) -> Health:
    journal, last_events = _journal(project.root)
    hosts = [examine_host(host, project.root, last_events.get(host)) for host in HOST_NAMES]
    config_row, config = _user_config()
    for host in hosts:
        limits = approximated(config.rules, host.host) if host.command else ()
        host.rows.extend(Row(Level.INFO, host.host, text) for text in limits)
    shared = [config_row, _project_config(project), journal, _judge()]
    shared += _git_hooks(project.repository) if project.repository else ()
    shared += (Row(Level.WARNING, "judge", text, LOGIN_STEP) for text in unanswerable(config.rules))
    # A block that came with a clone is no installation of this user's.
    installed = [(file.host, file.project) for host in hosts for file in host.files]
    kit = [_kit(*place) for place in dict.fromkeys(installed) if has_kit(*place)]
    return Health(shared, hosts, kit)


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
        config = find_config(Workspace(project, os.environ).tree(CONFIG_NAMES))
        settings_of(config, Request())
    except UsageError as error:
        return Row(
            Level.BROKEN, "project config", str(error), "mend it; till then no edit is linted"
        )
    return Row(Level.OK, "project config", config.name or "the defaults")


def _git_hooks(repository: Repository) -> Iterator[Row]:
    python = repository.setting(PYTHON_SETTING, "path")
    for hook in HOOKS:
        subject, remedy = f"git {hook}", "run `vglint init`"
        if hook == "pre-push" and not is_wanted(repository):
            yield Row(
                Level.INFO, subject, "switched off", f"`git config --unset {IS_OFF}`, then {remedy}"
            )
            continue
        try:
            is_installed = runs_vglint(repository, hook)
        except CannotInstallError as error:
            yield Row(Level.WARNING if python else Level.INFO, subject, str(error), "mend that")
            continue
        if not is_installed and python:
            yield Row(Level.WARNING, subject, "it no longer runs vglint", remedy)
        elif not is_installed:
            yield Row(Level.INFO, subject, "it does not run vglint", remedy)
        elif shutil.which(python) or shutil.which("vglint"):
            yield Row(Level.OK, subject, "it runs vglint")
        else:
            yield Row(Level.BROKEN, subject, "it cannot find vglint, and so it fails", remedy)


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
        return Row(level, "judge", text, "install vglint's `judge` extra")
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
