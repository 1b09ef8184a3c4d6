"""Changing dependencies with a package manager other than the one that the lock file shows."""

import os
import shlex
from collections.abc import Iterator
from pathlib import Path

from vglint.guard.shell.policy import Objection, Policy
from vglint.guard.shell.site import Site
from vglint.guard.verdict import Effect
from vglint.shell.command import Command
from vglint.shell.options import Options, parse_options

OTHER_MANAGER = Policy(
    "package-manager",
    "is not the package manager that this project's lock file shows",
    "run `{}`, and delete any second lock file",
    Effect.ADVISE,
)
_NODE_LOCKS = {
    "package-lock.json": "npm",
    "npm-shrinkwrap.json": "npm",
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
}
_PYTHON_LOCKS = {
    "uv.lock": "uv",
    "poetry.lock": "poetry",
    "pdm.lock": "pdm",
    "Pipfile.lock": "pipenv",
}
_INSTALLS, _REMOVES = ("install", "i", "add", "ci", "sync"), ("uninstall", "remove", "rm", "un")
# Where a manager's word is not `install`, `add` or `remove`.
_OWN_VERBS = {
    ("npm", "add"): "install",
    ("npm", "remove"): "uninstall",
    ("uv", "install"): "sync",
    ("pipenv", "add"): "install",
    ("pipenv", "remove"): "uninstall",
}
_FOR_DEVELOPMENT = {"uv": "--dev", "pipenv": "--dev", "poetry": "--group=dev", "bun": "--dev"}
_ELSEWHERE = "-g --global --user -t --target --prefix -C --dir --cwd --directory --project --system"
_VALUED = "-r --requirement -e --editable -i --index-url -c --filter -F --group -G --registry"


def judge(command: Command, site: Site) -> Iterator[Objection]:
    used = "pip" if command.program == "pip3" else command.program
    locks = _NODE_LOCKS if used in _NODE_LOCKS.values() else _PYTHON_LOCKS
    if used not in ("pip", *locks.values()) or command.folder is None:
        return
    options = parse_options(command.arguments, _VALUED + " -w --workspace" * (used == "npm"))
    verb, *packages = options.texts or [
        "install" if command.words[1:] == () and used == "yarn" else ""
    ]
    if verb not in (*_INSTALLS, *_REMOVES) or options.has(_ELSEWHERE):
        return
    managers = _managers(command.folder, locks)
    is_bootstrap = any(name in ("pip", *locks.values()) for name in packages)
    if len(managers) == 1 and used not in managers and not is_bootstrap:
        job = "remove" if verb in _REMOVES else "add" if set(packages) - {"."} else "install"
        yield OTHER_MANAGER.on(_translated(managers.pop(), job, packages, options))


def _managers(folder: Path, locks: dict[str, str]) -> set[str]:
    """Those of the nearest folder that has a lock file, within the repository."""
    for up in (folder, *folder.parents):
        found = {manager for name, manager in locks.items() if os.path.isfile(up / name)}
        if found or os.path.exists(up / ".git"):
            return found
    return set()


def _translated(manager: str, job: str, packages: list[str], options: Options) -> str:
    words = [manager, _OWN_VERBS.get((manager, job), job)]
    if job == "add" and options.has("-D --save-dev --dev"):
        words.append(_FOR_DEVELOPMENT.get(manager, "-D"))
    if job == "add" and options.has("-E --save-exact --exact") and manager in _NODE_LOCKS.values():
        words.append("-E")
    return shlex.join(words if job == "install" else words + packages)
