"""The builtin prints, `fmt.Print*` and the dumpers that are made for debugging."""

import re
from collections.abc import Iterator

from vglint.api import GO, Index, Role, Source, SourceFile, once

from .sites import Printing, Site, Unit, name_start

_HINTS = (rb"print(?:ln)?\(", rb"\.(?:Print(?:f|ln)?|Dump|Breakpoint)\(")
_PANIC_FOLLOWS = re.compile(rb"(?:\s++(?:fmt\.P|p)rint.*+){0,5}\s++panic\(")
_MARKERS = ("nolint:forbidigo",)
_DEBUGGING_IMPORTS = {
    "spew": b'/go-spew/spew"',
    "litter": b'/sanity-io/litter"',
    "pp": b"/k0kubun/pp",
    "runtime": b'"runtime"',
}


def sites(source: Source) -> Iterator[Site]:
    for hint in _HINTS:
        for match in re.finditer(hint, source.data):
            start = name_start(source.data, match.start())
            name = source.data[start : match.end() - 1].decode()
            package = name.partition(".")[0]
            only_debugs = (
                package in _DEBUGGING_IMPORTS and _DEBUGGING_IMPORTS[package] in source.data
            )
            is_builtin = name in ("print", "println") and not _is_redefined(source, name)
            if not (only_debugs or is_builtin or name.startswith("fmt.Print")):
                continue
            call = source.node_at(start, "call_expression")
            if call and call.start_byte == start:
                arguments = source.field(call, "arguments")[1:-1].strip()
                if only_debugs or (
                    arguments not in ("", r'"\n"')
                    and not _PANIC_FOLLOWS.match(source.data, call.end_byte)
                ):
                    yield Site(call, name, arguments, _MARKERS, only_debugs)


@once
def _is_redefined(source: Source, name: str) -> bool:
    return bool(re.search(rf"{name}(?<!\w{name})(?: :?=|, \w+ :=| func\b)", source.content))


def unit(file: SourceFile) -> Unit:
    return Unit(file.folder, _has_a_command(file.index))


@once
def _has_a_command(index: Index) -> bool:
    return any(
        file.language == GO and file.name == "main.go" and file.roles == Role.CLI
        for file in index.own_files
    )


@once
def package_defines(index: Index, folder: str, name: str) -> bool:
    """A function in any file of a package hides the builtin of its name."""
    files = (index.files.get(f"{folder}/{child}".lstrip("/")) for child in index.children(folder))
    return any(
        one.qualified_name == name
        for file in files
        if file and file.language == GO
        for one in file.definitions
    )


PRINTING = Printing(
    sites,
    ("function_declaration", "method_declaration"),
    ("if_statement",),
    unit,
    "`log/slog`",
)
