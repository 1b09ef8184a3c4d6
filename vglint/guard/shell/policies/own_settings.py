"""Switching the guard off or loosening it, which only the user may do."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from vglint.guard.protected import is_shared
from vglint.guard.shell.policies.git_hooks import is_guarded_setting
from vglint.guard.shell.policy import Objection, Policy
from vglint.guard.shell.site import Site
from vglint.model.paths import folders_up
from vglint.shell.command import UNKNOWN, Command, Word
from vglint.shell.find_query import FindQuery
from vglint.shell.git_call import git_call
from vglint.shell.globs import as_pattern
from vglint.shell.phrases import Phrases
from vglint.shell.write import How, Write

CHANGE = Policy(
    "own-settings",
    "would change {}, which only the user may do",
    "tell the user what should change, and why",
)
CONSENT = Policy(
    "own-consent",
    "would give a consent that is the user's to give",
    "show the user the plan or the refused command",
)
_CHANGES = Phrases(
    """
    vglint install|uninstall
    vglint guard add|remove|enable|disable|mode|config|import|login|logout
    vglint learn rule
    pre-commit|prek|lefthook|husky uninstall
    """
)
_CONSENTS = Phrases("vglint guard allow\nvglint discard --confirm|--confirm=*")
_UNINSTALLS = Phrases("pip|pip3|pipx uninstall vglint\nuv tool|pip uninstall vglint")
_TAIL = 100
"""Enough of a path whose beginning is unknown to tell a protected file by."""
_OUR_PART = re.compile(r"(?i)tool\\?\.vglint|\[vglint|hookspath")
_GIT_READS = "--get --get-all --get-regexp -l --list"


def judge(command: Command, site: Site) -> Iterator[Objection]:
    if _CONSENTS.match(command):
        yield CONSENT.on()
    elif _CHANGES.match(command) or _UNINSTALLS.match(command):
        yield CHANGE.on("vglint's hooks or settings")
    elif key := _changed_git_setting(command):
        yield CHANGE.on(f"git's `{key}`")
    for write in () if command.is_remote else site.writes.of(command):
        for path in _paths(write.target, command, site):
            if what := _protection(path, write, site):
                yield CHANGE.on(f"{what} ({site.show(path)})")
    for file in site.writes.files_of(command):
        if what := site.protected.name_of(file.path):
            yield CHANGE.on(f"{what} ({site.show(file.path)})")
        elif is_shared(file.path) and _OUR_PART.search(file.content.text):
            yield CHANGE.on(f"vglint's config ({site.show(file.path)})")


def _paths(word: Word, command: Command, site: Site) -> list[Path]:
    find = word.source
    if not find or find.program != "find" or word.text != UNKNOWN:
        tail = as_pattern(word.text[-_TAIL:])
        return site.paths(word, command) or ([Path("/", tail)] if tail else [])
    query = FindQuery(find.arguments)
    return [
        root / name
        for start in query.roots
        for root in site.paths(start, find)
        for name in query.selection(start.text, _with_folders(site.protected.hooks_below(root)))
    ]


def _with_folders(files: Iterable[Path]) -> dict[str, bool]:
    """As `find` comes upon them, each marked if it is a folder."""
    names = [file.as_posix() for file in files]
    above = {up: True for name in names for up in folders_up(name.rpartition("/")[0]) if up}
    return dict.fromkeys(names, False) | above


def _changed_git_setting(command: Command) -> str | None:
    call = git_call(command)
    if not call or call.verb != "config" or call.options.has(_GIT_READS):
        return None
    texts = call.options.texts
    has_verb = texts[:1] in (["set"], ["unset"], ["remove-section"], ["rename-section"])
    key = "".join(texts[has_verb:][:1])
    changes = texts[1:] or call.options.has("--unset --unset-all --remove-section")
    return key if changes and is_guarded_setting(f"{key}.") else None


def _protection(path: Path, write: Write, site: Site) -> str | None:
    takes_folder = write.is_recursive and write.how in (How.REMOVE, How.MOVE, How.RESTRICT)
    if takes_folder and os.path.isdir(path) and (what := site.protected.name_within(path)):
        return what
    return site.protected.name_of(path)
