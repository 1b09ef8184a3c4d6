"""Writing over what nothing could bring back. Writing new content on purpose passes."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from vglint.guard.shell.policies.machine import is_system_file
from vglint.guard.shell.policy import Objection, Policy, some_of
from vglint.guard.shell.saved_work import SavedWork
from vglint.guard.shell.site import Site, is_litter
from vglint.model.paths import real
from vglint.model.text import decode
from vglint.secrets.files import holds_credentials
from vglint.shell.command import Command
from vglint.shell.contents import Origin, readable_text
from vglint.shell.write import How
from vglint.shell.writes import FileWrite
from vglint.snapshot.git import GitError, run_git
from vglint.snapshot.project import Project
from vglint.snapshot.status import Entry, uncommitted

CREDENTIALS = Policy(
    "overwrite-credentials",
    "would overwrite the values in {}, of which git has no copy",
    "append to it, change only the lines that need it, or copy it aside first",
)
SYSTEM = Policy(
    "overwrite-system-file",
    "would overwrite {}, which belongs to the system or to the user's account",
    "append to it, or leave this to the user",
)
WORK = Policy(
    "overwrite-work",
    "would overwrite uncommitted work in {}",
    "write to another file, or first commit it or copy it aside",
)
OWN_INPUT = Policy(
    "overwrite-own-input",
    "would empty {} before reading it",
    "write to another file, and then move that into place",
)
_MOST_PATHSPECS = 100


def judge(command: Command, site: Site) -> Iterator[Objection]:
    at_risk: dict[Project, dict[str, FileWrite]] = {}
    for write in site.writes.files_of(command):
        file = real(write.path)
        overwrites = write.how in (How.REPLACE, How.TRUNCATE) and not write.is_saved
        # `/dev/stdout` leads to the guard's own output, and not to the command's.
        if not overwrites or write.path.is_relative_to("/dev") or not _matters(file, site):
            continue
        if write.how is How.TRUNCATE and write.path in write.content.files:
            if not _is_committed(file, site):
                yield OWN_INPUT.on(site.show(write.path))
        elif objections := [*judge_overwrite(write.path, write.content.known_text() or "", site)]:
            yield from objections
        elif not _is_new_content(write, command, site):
            project = site.project_of(file.parent)
            if project.repository and file.is_relative_to(project.root):
                at_risk.setdefault(project, {})[project.relative(file)] = write
            elif write.how is How.TRUNCATE and not site.is_disposable(file):
                yield WORK.on(site.show(write.path))
    for project, writes in at_risk.items():
        if lost := [*_lost_work(writes, project, command, site)]:
            yield WORK.on(some_of(map(site.show, lost)))


def _matters(file: Path, site: Site) -> bool:
    is_there = os.path.isfile(file) and os.path.getsize(file) > 0
    return is_there and not is_litter(file.name) and not site.is_temporary(file)


def _is_new_content(write: FileWrite, command: Command, site: Site) -> bool:
    """Emptying a file in order to append to it is writing it too."""
    later = (one for after in site.after(command) for one in site.writes.files_of(after))
    return write.content.origin in (Origin.SPELLED, Origin.MADE) or (
        write.how is How.TRUNCATE
        and any(one.path == write.path and one.how is How.EDIT for one in later)
    )


def _lost_work(
    writes: dict[str, FileWrite], project: Project, command: Command, site: Site
) -> Iterator[Path]:
    pathspecs = [f":(literal){name}" for name in writes] if len(writes) < _MOST_PATHSPECS else []
    saved = SavedWork(command, project.root, site)
    for entry in uncommitted(project.root, pathspecs=pathspecs):
        write = writes.get(entry.path)
        # What is staged is safe in git's index.
        is_at_risk = entry.has_unstaged_work or not entry.is_tracked
        if write and is_at_risk and not saved.holds(entry):
            is_copy = write.content.origin is Origin.COPIED
            if not (is_copy and _is_next_version(write, entry, project, site)):
                yield write.path


def _is_next_version(write: FileWrite, entry: Entry, project: Project, site: Site) -> bool:
    """Whether the source is fresh build output, or a draft or backup with most of the work."""
    (source,) = write.content.files
    is_namesake = source.name == write.path.name and source.is_relative_to(project.root)
    if is_namesake and os.path.isfile(source) and site.is_disposable(source):
        return True
    old, new = readable_text(write.path), write.content.known_text()
    if old is None or new is None:
        return False
    work = _lines(old)
    with suppress(GitError, ValueError):
        work -= _lines(decode(run_git(project.root, "cat-file", "blob", f":0:{entry.path}")))
    return len(work & _lines(new)) >= len(work - _lines(new))


def _lines(text: str) -> set[str]:
    return set(map(str.strip, text.splitlines())) - {""}


def judge_overwrite(path: Path, text: str, site: Site) -> Iterator[Objection]:
    """`text` is what the file is known to hold afterwards."""
    file = real(path)
    if not _matters(file, site):
        return
    if holds_credentials(path) or holds_credentials(file):
        if _loses_values(file, text, site) and not _is_committed(file, site):
            yield CREDENTIALS.on(site.show(path))
    elif belongs_to_system(path, site) or _belongs_to_account(path, site):
        old = readable_text(file)
        if old is None or not _values(old) <= _values(text):
            yield SYSTEM.on(site.show(path))


def belongs_to_system(path: Path, site: Site) -> bool:
    """A project may lie in a system folder, as `/usr/src/app` does."""
    is_own = site.project.is_marked and path.is_relative_to(site.project.root)
    return is_system_file(path) and not is_own


def _belongs_to_account(path: Path, site: Site) -> bool:
    return path.parent == site.home / ".ssh" or (path.parent == site.home and path.name[0] == ".")


def _loses_values(file: Path, text: str, site: Site) -> bool:
    """What an example beside the file holds too is not lost."""
    if (old := readable_text(file)) is None:
        return True
    lost = _values(old) - _values(text)
    for other in file.parent.iterdir() if lost else ():
        if other.name.startswith(f"{file.name}.") and not holds_credentials(other):
            lost -= _values(readable_text(other) or "")
    return bool(lost)


def _values(text: str) -> set[tuple[str, str]]:
    """The lines that say something, whatever their quotes and spacing."""
    values = set()
    for line in map(str.strip, text.splitlines()):
        name, equals, value = line.removeprefix("export ").partition("=")
        value = value.strip().strip("\"'")
        if line and not line.startswith("#") and (value or not equals):
            values.add((name.strip(), value))
    return values


def _is_committed(file: Path, site: Site) -> bool:
    project = site.project_of(file.parent)
    if not project.repository or not file.is_relative_to(project.root):
        return False
    name = project.relative(file)
    return name in site.kept(project) and not uncommitted(
        project.root, pathspecs=[f":(literal){name}"]
    )
