"""The settings that a change relaxes."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from vglint.api import Index, SourceFile
from vglint.api.changes import FileChange
from vglint.model.paths import join

from .formats import document_of
from .profile import TOP, Lapse, Profile, Tool, lapses_between
from .tools import general, go, python, rust, typescript
from .values import Item

_TOOLS = (*python.TOOLS, *typescript.TOOLS, *rust.TOOLS, *go.TOOLS, *general.TOOLS)


def relaxed_settings(edit: FileChange) -> Iterator[Lapse]:
    """Of each tool that the file speaks to. They may sit in another of the tool's files."""
    for tool in _TOOLS:
        if _home(tool, edit.file.name) is None:
            continue
        before = _profile(tool, edit.change.before, edit.before or edit.file)
        after = _profile(tool, edit.change.after, edit.file)
        if before is None or after is None or not _is_comparable(edit, before, after):
            continue
        after.places.setdefault(TOP, Item("", edit.file.path, 1))
        # What a file lacks in another folder may be set by the files that it left or joined.
        stayed = before.folder == after.folder
        yield from (one for one in lapses_between(before, after) if stayed or not one.removed)


def _is_comparable(edit: FileChange, before: Profile, after: Profile) -> bool:
    """Adopting a tool relaxes nothing, and dropping one shows in the commands that ran it."""
    if after.tool.is_always_on:
        return bool(edit.before and edit.after)
    if not before.places or after.places:
        return bool(before.places)
    if after.tool.name == general.VGLINT.name:
        return True
    required = rf"""(?m)(?:^|["']){re.escape(after.tool.name.lower())}\s*["'=<>~\[]"""
    text = edit.change.after.read(before.places[TOP].path)
    return bool(text and re.search(required, text))


def _profile(tool: Tool, index: Index, file: SourceFile) -> Profile | None:
    """None if any of the tool's files in the folder cannot be read."""
    profile = Profile(tool, index, file.folder)
    for name in [file.name] if tool.is_per_file else sorted(index.children(file.folder)):
        table = _home(tool, name)
        if table is None or not (home := index.files.get(join(file.folder, name))):
            continue
        if (document := document_of(home)) is None:
            return None
        roots = [root for _, root in document.find(table)] if table else [document]
        for root in roots:
            profile.read(root, home.path)
    return profile


def _home(tool: Tool, name: str) -> str | None:
    return next((table for files, table in tool.homes.items() if fnmatchcase(name, files)), None)
