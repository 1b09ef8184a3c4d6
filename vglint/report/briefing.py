"""What `preflight` answers."""

import os
import shlex
from collections.abc import Iterable, Iterator
from textwrap import shorten

from vglint.index.description import documentation, first_sentence, signature
from vglint.index.index import Index, SourceFile
from vglint.model.outline import Definition
from vglint.model.text import counted, printable
from vglint.report.report import shown_path
from vglint.report.symbols import describe_symbol
from vglint.workspace.packages import Package
from vglint.workspace.preflight.briefing import Briefing, Size, Subject

_MOST_NAMES = 4
_WIDEST_SIGNATURE = 110


def _shown(file: SourceFile) -> str:
    return shown_path(file.index.snapshot, file.path)


def _is_new(file: SourceFile) -> bool:
    return not os.path.lexists(file.index.snapshot.root / file.path)


def _roles(file: SourceFile) -> list[str]:
    return [str(role.name).lower() for role in file.roles]


def _layer(file: SourceFile) -> str | None:
    layer = file.index.settings.layer_of(file.path)
    return layer.name if layer else None


def briefing_as_object(index: Index, briefing: Briefing) -> dict[str, object]:
    files, layers, reuse, dependants, tests, packages = briefing
    return {
        "files": [
            {
                "filename": _shown(file),
                "new": _is_new(file),
                "roles": _roles(file),
                "layer": _layer(file),
                "size": size and size._asdict(),
                "dependants": count,
                "unread": file.unread or None,
            }
            for file, size, count in files.shown
        ],
        "layers": [{"name": one.name, "may_import": one.may_import} for one in layers],
        "reuse": [describe_symbol(*symbol) | {"users": users} for symbol, users in reuse],
        "dependants": [{"filename": _shown(file), "uses": used} for file, used in dependants.shown],
        "tests": [
            {"filename": _shown(file), "link": how.name.lower()} for file, how in tests.shown
        ],
        "packages": [
            {"folder": shown_path(index.snapshot, one.folder), "test": one.test, "build": one.build}
            for one in packages.shown
        ],
        "totals": {
            "files": files.total,
            "dependants": dependants.total,
            "tests": tests.total,
            "packages": packages.total,
        },
    }


def briefing_as_text(index: Index, briefing: Briefing) -> str:
    lines = [*_lines(index, briefing)] or ["There is no code here that vglint reads."]
    return "\n".join(map(printable, lines))


def _lines(index: Index, briefing: Briefing) -> Iterator[str]:
    files, layers, reuse, dependants, tests, packages = briefing
    yield from _section("Files", map(_subject_line, files.shown), files.total)
    yield from _section(
        "Layers",
        (f"{one.name} may import {', '.join(one.may_import) or 'no other'}" for one in layers),
    )
    yield from _section("Reuse", (_symbol_line(*symbol) for symbol, _ in reuse))
    lines = (_shown(file) + _some(used) for file, used in dependants.shown)
    yield from _section("Dependants", lines, dependants.total)
    lines = (f"{_shown(file)}: {how}" for file, how in tests.shown)
    yield from _section("Tests", lines, tests.total)
    lines = (_commands(index, one) for one in packages.shown)
    yield from _section("Commands", lines, packages.total)


def _section(title: str, entries: Iterable[str], total: int = 0) -> Iterator[str]:
    if lines := list(entries):
        yield f"{title} ({len(lines)} of {total:,})" if total > len(lines) else title
        yield from (f"  {line}" for line in lines)


def _subject_line(subject: Subject) -> str:
    file, size, dependants = subject
    notes = [
        "new" if _is_new(file) else "",
        *_roles(file),
        f"not read: {file.unread}" if file.unread else "",
        _room(size) if size else "",
        f"layer {layer}" if (layer := _layer(file)) else "",
        counted(dependants, "dependant") if dependants else "",
    ]
    return f"{_shown(file)}: {'; '.join(filter(None, notes)) or 'no size limit'}"


def _room(size: Size) -> str:
    lines = counted(size.lines, "line")
    if size.lines >= size.max_lines:
        return f"{lines}, and may not grow (the limit is {size.max_lines:,})"
    if size.lines > size.note_lines or size.note_lines >= size.max_lines:
        return f"{lines}, {size.max_lines - size.lines:,} below the limit"
    return f"{lines}, room for {size.note_lines - size.lines:,} more"


def _symbol_line(file: SourceFile, definition: Definition) -> str:
    head = shorten(signature(file, definition).rstrip("<= "), _WIDEST_SIGNATURE, placeholder=" ...")
    summary = shorten(first_sentence(documentation(file, definition)), 80, placeholder=" ...")
    return f"{_shown(file)}:{definition.span.row}: {head}" + (f" -- {summary}" if summary else "")


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMES} more" if len(names) > _MOST_NAMES else ""
    return f": {', '.join(names[:_MOST_NAMES])}{more}" if names else ""


def _commands(index: Index, package: Package) -> str:
    """One line for a shell, from the current directory."""
    place = shown_path(index.snapshot, package.folder)
    commands = (("cd", place) if place != "." else (), package.build, package.test)
    return " && ".join(shlex.join(words) for words in commands if words)
