"""Deleting files. What is ignored, temporary, absent or the agent's own may go."""

import os
from collections.abc import Iterator
from pathlib import Path

from vglint.guard.shell.policies.machine import vital_name
from vglint.guard.shell.policies.overwriting import belongs_to_system
from vglint.guard.shell.policy import Objection, Policy, some_of
from vglint.guard.shell.site import Site, is_cache, is_litter
from vglint.guard.verdict import Effect
from vglint.model.paths import real
from vglint.secrets.files import holds_credentials
from vglint.shell.command import UNKNOWN, Command, Word
from vglint.shell.find_query import FindQuery
from vglint.shell.git_call import git_call
from vglint.shell.options import parse_options
from vglint.shell.write import How
from vglint.snapshot.status import uncommitted

VITAL = Policy(
    "delete-vital",
    "would delete {}",
    "name the files that should go; to drop uncommitted work, run `vglint discard --plan`",
    Effect.DENY,
)
HISTORY = Policy(
    "delete-history",
    "would destroy the repository's history ({})",
    "make a fresh clone elsewhere, or start a new history with `git switch --orphan NAME`",
    Effect.DENY,
)
KEPT = Policy(
    "delete-files",
    "would delete {}, which is neither ignored by git nor temporary",
    "use `git rm -r` for committed files, or move the rest to a temporary folder",
)
UNKNOWN_TARGET = Policy(
    "delete-unknown",
    "would delete `{}`, and where that is depends on a variable, a `cd` or a command's output",
    "spell the path out",
)
_FILTERS = ("grep", "egrep", "sort", "uniq", "head", "tail", "tr")
_EVERYTHING = ("*", "**", ".*", ".[!.]*", ".[^.]*", ".??*", "*.*")
_GIT_FILES = {".git": True, ".git/HEAD": False, ".git/index": False, ".git/objects": True}
_GIT_LEFTOVERS = ("rebase-merge", "rebase-apply", "sequencer", "hooks", "gc.log", "gc.pid")


def judge(command: Command, site: Site) -> Iterator[Objection]:
    if command.program == "git":  # It deletes only what it holds, or else `discard-work` asks.
        return
    for write in site.writes.of(command):
        empties_listed = write.how is How.TRUNCATE and write.target.source
        if write.how is How.REMOVE or empties_listed:
            objections = _word(write.target, command, site, write.is_recursive)
            # `rsync --delete` spares whatever its source has too.
            is_certain = command.program != "rsync"
            yield from objections if is_certain else map(Objection.softened, objections)
        elif write.how is How.MOVE and not command.is_remote:
            yield from _moved(write.target, command, site)


def _moved(word: Word, command: Command, site: Site) -> Iterator[Objection]:
    """Moving is deleting if the thing is vital, or if a later command deletes it there."""
    if not (path := None if word.is_glob else command.locate(word.text)):
        return
    destination = "".join(command.texts[-1:])
    is_dropped = destination == "/dev/null" or any(
        write.how is How.REMOVE and write.target.text == destination
        for later in site.after(command)
        for write in site.writes.of(later)
    )
    if is_dropped and os.path.isdir(path):
        yield from _word(word, command, site, is_recursive=True)
    else:
        yield from map(Objection.softened, _vital(path, site))


def _word(word: Word, command: Command, site: Site, is_recursive: bool) -> Iterator[Objection]:
    if word.text == UNKNOWN and word.source:
        yield from _listed(word.source, site, is_recursive)
        return
    path = command.locate(word.text)
    if path is None or word.text.startswith(f"/{UNKNOWN}"):
        is_safe = not word.text or (word.is_known and is_cache(os.path.basename(word.text)))
        if not is_safe and (is_recursive or word.text.endswith("*")):
            yield UNKNOWN_TARGET.on(word.text)
        return
    if command.is_remote:
        if is_recursive and not is_cache(path.name) and "tmp" not in path.parts[1:-1][:2]:
            yield KEPT.on(path)
        return
    empties = (word.is_glob and path.name in _EVERYTHING) or path.name == UNKNOWN
    if empties and (objections := [*_emptied(real(path.parent), site)]):
        if is_recursive and word.is_known:
            yield from objections
        elif is_recursive or word.is_known:
            yield from map(Objection.softened, objections)
        return
    follows_link = word.text.endswith(("/", "/."))
    paths = [
        real(path) if follows_link else real(path.parent) / path.name
        for path in site.paths(word, command)
    ]
    objections = [*_paths(paths, site, is_recursive, is_bulk=word.is_glob)]
    yield from objections if word.is_known else map(Objection.softened, objections)


def _emptied(folder: Path, site: Site) -> Iterator[Objection]:
    yield from _vital(folder, site)
    if folder in site.temporary_folders:
        yield KEPT.on(f"what every program keeps in {folder}")


def _vital(path: Path, site: Site) -> Iterator[Objection]:
    root = site.project.root
    if name := vital_name(path, site):
        yield VITAL.on(name)
    elif site.project.is_marked and root.is_relative_to(path):
        yield VITAL.on("the whole project" if path == root else f"{path}, with the project in it")
    elif path.is_relative_to(root / ".git") and not _is_left_by_git(path):
        yield HISTORY.on(site.show(path))


def _is_left_by_git(path: Path) -> bool:
    is_marker = path.name.endswith((".lock", "_HEAD", "MSG", ".swp"))
    return is_marker or any(part in _GIT_LEFTOVERS for part in path.parts[-2:])


def _paths(paths: list[Path], site: Site, is_recursive: bool, is_bulk: bool) -> Iterator[Objection]:
    lost = []
    for path in paths:
        if objections := [*_vital(path, site)]:
            yield from objections
            return
        if _is_precious(path, site) or (
            is_recursive and not os.path.islink(path) and not site.is_disposable(path)
        ):
            lost.append(path)
    # An earlier command of the line could still move the user's work into such a folder.
    if not any(write.how is How.MOVE for one in site.commands for write in site.writes.of(one)):
        lost = [path for path in lost if not site.is_own(path)]
    if is_bulk and not is_recursive and not lost:
        lost = _with_edits(paths, site)
    if lost:
        yield KEPT.on(some_of(map(site.show, lost)))


def _is_precious(path: Path, site: Site) -> bool:
    """Even if it is ignored, or goes alone."""
    is_absent = path.is_relative_to(site.project.root) and not os.path.lexists(path)
    if is_absent or site.is_temporary(path):
        return False
    if path.name == ".git":
        return not site.is_disposable(path.parent)
    is_secret = holds_credentials(path) and not is_litter(path.name)
    return is_secret or belongs_to_system(path, site)


def _with_edits(paths: list[Path], site: Site) -> list[Path]:
    root = site.project.root
    inside = {p for p in paths if p.is_relative_to(root) and os.path.isfile(p)}
    if not site.project.repository or all(is_litter(path.name) for path in inside):
        return []
    edited = (root / entry.path for entry in uncommitted(root) if entry.has_work)
    return [path for path in edited if path in inside]


def _listed(source: Command, site: Site, is_recursive: bool) -> Iterator[Objection]:
    """For deleting the paths that another command prints."""
    lister = source
    while lister.program in _FILTERS and lister.upstream:
        lister = lister.upstream
    objections = _listed_by(lister, site, is_recursive)
    yield from objections if lister is source else map(Objection.softened, objections)


def _listed_by(lister: Command, site: Site, is_recursive: bool) -> Iterator[Objection]:
    call = git_call(lister)
    if lister.program == "find":
        yield from _found(lister, site, is_recursive)
    elif lister.program == "ls":
        options = parse_options(lister.arguments)
        for word in options.operands or [Word(".")]:
            whole = word if word.is_glob or options.has("-d") else Word(f"{word.text}/*", True)
            yield from _word(whole, lister, site, is_recursive)
    elif call and call.verb in ("ls-files", "diff", "status"):
        if not call.options.has("-i --ignored -d --deleted"):
            yield KEPT.on(f"what `git {call.verb}` lists")
    elif is_recursive:
        yield UNKNOWN_TARGET.on(f"$({lister.program} {UNKNOWN})")


def _found(find: Command, site: Site, is_recursive: bool) -> Iterator[Objection]:
    query = FindQuery(find.arguments)
    if query.finds_only_empty:
        return
    finds_caches = bool(query.names) and all(map(is_cache, query.names))
    for word in query.roots:
        roots = [] if find.is_remote else [*map(real, site.paths(word, find))]
        if not roots and not finds_caches:
            yield UNKNOWN_TARGET.on(word.text)
        for root in roots:
            if site.project.is_marked and root.is_relative_to(site.project.root):
                yield from _found_in_project(query, word.text, root, site, is_recursive)
            elif not query.names:
                yield from _paths([root], site, is_recursive=True, is_bulk=True)
            elif not (finds_caches or root in site.temporary_folders or site.is_disposable(root)):
                yield KEPT.on(f"{some_of(query.names)} under {site.show(root)}")


def _found_in_project(
    query: FindQuery, spelling: str, root: Path, site: Site, is_recursive: bool
) -> Iterator[Objection]:
    project = site.project
    kept = site.kept(project) | (_GIT_FILES if project.repository else {})
    prefix = f"{project.relative(root)}/".lstrip("/")
    below = {
        name[len(prefix) :]: is_folder
        for name, is_folder in kept.items()
        if f"{name}/".startswith(prefix)
    }
    selected = [
        name for name in query.selection(spelling, below) if is_recursive or not below[name]
    ]
    if root.is_relative_to(project.root / ".git"):
        selected = [name for name in query.names or ["*"] if not _is_left_by_git(root / name)]
    # `rm` refuses to delete `.` itself.
    paths = [root / name for name in selected if name or spelling != "."]
    vital = (objection for path in paths for objection in _vital(path, site))
    if objection := next(vital, None):
        yield objection.softened() if UNKNOWN in "".join(query.names) else objection
    elif lost := [site.show(path) for path in paths if not is_litter(path.name)]:
        yield KEPT.on(some_of(lost))
