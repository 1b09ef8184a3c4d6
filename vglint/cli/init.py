"""Set a project up: write a minimal config, and install the pre-commit and pre-push hooks.

An existing config is kept, and existing hooks still run. It is safe to run again. A new config
takes over what it can from VibeGuard's `.vibeguard.json`, and the rest is named.
"""

import argparse
import os
import shlex
import sys
from collections import Counter
from pathlib import Path

from vglint.cli.terminal import complain
from vglint.config.loading import CONFIG_NAMES, find_config
from vglint.config.schema import FORMAT_VERSION
from vglint.guard.permissions import may_build
from vglint.index.index import Index
from vglint.install.vibeguard_import import FILE_NAME, Conversion
from vglint.model.text import counted, printable
from vglint.snapshot.git import Repository
from vglint.snapshot.project import ProjectFinder
from vglint.snapshot.worktree import WorkingTree
from vglint.syntax.dialects import TEXT
from vglint.system.drafts import drafted
from vglint.vcs.hook_files import HOOKS, PYTHON_SETTING, CannotInstallError, plan_hook
from vglint.vcs.push_gate import BRANCHES, IS_OFF, is_wanted
from vglint.workspace.packages import all_packages, unparsed_index

_HEAD = f"""\
# Settings for vglint. `vglint rule` lists the rules.
version = {FORMAT_VERSION}

"""
_SUGGESTIONS = """\
# extend-select = ["stale-todo"]
# ignore = ["naming-convention"]
# exclude = ["legacy/"]
"""
_MOST_PACKAGES = 20


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="say what would change, and stop")
    push = parser.add_mutually_exclusive_group()
    push.add_argument("--no-push-hook", action="store_true", help="do not guard pushes")
    push.add_argument(
        "--push-branches",
        nargs="+",
        metavar="BRANCH",
        help="guard only these branches, such as `main 'release/*'`, and tags",
    )


def run(arguments: argparse.Namespace) -> int:
    project = ProjectFinder()(Path.cwd().resolve())
    index = unparsed_index(WorkingTree(project.root, project.repository))
    _describe(index)
    _write_config(index, dry_run=arguments.dry_run)
    if project.repository is None:
        complain("this is not a git repository, so it has no hooks to install", "warning")
        return 0
    guards_pushes = _choose_pushes(project.repository, arguments)
    hooks = [hook for hook in HOOKS if guards_pushes or hook != "pre-push"]
    installed = [_install(project.repository, hook, dry_run=arguments.dry_run) for hook in hooks]
    if any(installed) and not arguments.dry_run:
        project.repository.git("config", "--local", PYTHON_SETTING, sys.executable)
    if not may_build(project.repository):
        _say("To have your compilers check and build each change: git config vglint.build true")
    return 0 if all(installed) else 1


def _choose_pushes(repository: Repository, arguments: argparse.Namespace) -> bool:
    """The choice is kept in git's config, so that running `init` again does not undo it."""
    branches = " ".join(arguments.push_branches or ())
    if not (branches or arguments.no_push_hook):
        return is_wanted(repository)
    if not arguments.dry_run:
        repository.git("config", "--local", IS_OFF, str(not branches).lower())
        repository.git("config", "--local", "--", BRANCHES, branches)
    _say(f"Guarding pushes to {branches}" if branches else "Leaving pushes unguarded")
    return bool(branches)


def _say(line: str) -> None:
    print(printable(line), flush=True)


def _describe(index: Index) -> None:
    sizes = Counter(file.language for file in index.files.values() if file.language != TEXT)
    languages = [f"{name} ({counted(size, 'file')})" for name, size in sizes.most_common()]
    _say(f"Languages: {', '.join(languages) or 'none that vglint reads'}")
    packages = [package for package in all_packages(index) if package.test or package.build]
    packages.sort(key=lambda package: package.folder.count("/"))
    for package in packages[:_MOST_PACKAGES]:
        commands = (("test", package.test), ("build", package.build))
        told = ", ".join(f"{job} with `{shlex.join(words)}`" for job, words in commands if words)
        _say(f"  {package.folder or '.'}/: {told}")
    if (more := len(packages) - _MOST_PACKAGES) > 0:
        _say(f"  and {counted(more, 'more package')}")


def _write_config(index: Index, *, dry_run: bool) -> None:
    root = index.snapshot.root
    path, old = root / CONFIG_NAMES[0], root / FILE_NAME
    if standing := path.name if os.path.lexists(path) else find_config(index.snapshot).name:
        _say(f"Keeping the config in {os.path.relpath(root / standing)}")
        if old.is_file() and old.name not in (index.read(standing) or ""):
            _say(f"{old.name} is not read; it is carried over only into a new config")
        return
    conversion = Conversion(old) if old.is_file() else None
    if not dry_run:
        body = conversion.settings if conversion else _SUGGESTIONS
        with drafted(path, (_HEAD + body).encode()) as draft:
            draft.replace(path)
    origin = f", from {os.path.relpath(old)}" if conversion else ""
    _say(f"{'Would write' if dry_run else 'Wrote'} {os.path.relpath(path)}{origin}")
    for setting in conversion.left if conversion else ():
        _say(f"  not carried over: {setting}")


def _install(repository: Repository, hook: str, *, dry_run: bool) -> bool:
    try:
        edit = plan_hook(repository, hook)
    except CannotInstallError as error:
        complain(f"{hook} is not installed: {error}; have it run `vglint git-hook {hook}`")
        return False
    if edit is None:
        _say(f"The {hook} hook already runs vglint")
        return True
    if not dry_run:
        edit.apply()
    kept = f"; the old one is now {os.path.relpath(edit.moved_to)}" if edit.moved_to else ""
    verb = "Would install" if dry_run else "Installed"
    _say(f"{verb} the {hook} hook in {os.path.relpath(edit.path)}{kept}")
    return True
