"""Writing over what nothing could bring back. Writing new content on purpose passes."""

import os
from collections.abc import Iterator
from pathlib import Path

from vglint.guard.shell.contents import readable_text
from vglint.guard.shell.policies.credentials import holds_credentials
from vglint.guard.shell.policies.machine import is_system_file
from vglint.guard.shell.policy import Objection, Policy
from vglint.guard.shell.site import Site, is_litter, real
from vglint.snapshot.status import uncommitted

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


def judge_overwrite(path: Path, text: str, site: Site) -> Iterator[Objection]:
    """`text` is what the file is known to hold afterwards."""
    file = real(path)
    if not os.path.isfile(file) or is_litter(file.name) or site.is_temporary(file):
        return
    if holds_credentials(path, site) or holds_credentials(file, site):
        if _loses_values(file, text, site) and not _is_committed(file, site):
            yield CREDENTIALS.on(site.show(path))
    elif belongs_to_system(path, site) or _belongs_to_account(path, site):
        old = readable_text(file)
        if old is None or not _values(old) <= _values(text):
            yield SYSTEM.on(site.show(path))


def belongs_to_system(path: Path, site: Site) -> bool:
    """A project may lie in a system folder, as `/usr/src/app` does."""
    is_own = site.project.is_marked and path.is_relative_to(site.project.root)
    return is_system_file(path) and not is_own and not path.is_relative_to("/dev")


def _belongs_to_account(path: Path, site: Site) -> bool:
    return path.parent == site.home / ".ssh" or (path.parent == site.home and path.name[0] == ".")


def _loses_values(file: Path, text: str, site: Site) -> bool:
    """What an example beside the file holds too is not lost."""
    if (old := readable_text(file)) is None:
        return True
    lost = _values(old) - _values(text)
    for other in file.parent.iterdir() if lost else ():
        if other.name.startswith(f"{file.name}.") and not holds_credentials(other, site):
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
