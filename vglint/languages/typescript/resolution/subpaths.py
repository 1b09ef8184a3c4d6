"""What a package's `exports` and `imports` make of a specifier."""

import re

from vglint.languages.typescript.json_files import table
from vglint.languages.typescript.packages import Package
from vglint.languages.typescript.resolution.probing import best_match, main_entries

_PACKAGE = re.compile(r"((?:@[^\W_][\w.-]*/\w|[^\W_])[\w.-]*)(/.*)?")


def split_package(specifier: str) -> tuple[str, str]:
    """A package's name and a subpath such as `.` or `./a`; no name if no package could have it."""
    match = _PACKAGE.fullmatch(specifier)
    return (match[1], "." + (match[2] or "")) if match else ("", "")


def types_package(name: str) -> str:
    return "@types/" + name.removeprefix("@").replace("/", "__")


def exported_subpaths(package: Package) -> dict[str, object]:
    exports = package.fields.get("exports")
    if any(key.startswith(".") for key in table(exports)):
        return table(exports)
    return {".": exports} if exports else {}


def targets_of(package: Package, subpath: str) -> list[str] | None:
    """The paths in the package, under any condition; None if it does not export the subpath."""
    if exports := exported_subpaths(package):
        return mapped(exports, subpath)
    return (main_entries(package) or ["index"]) if subpath == "." else [subpath]


def mapped(patterns: dict[str, object], subpath: str) -> list[str] | None:
    if (match := best_match(patterns, subpath)) is None:
        return None
    found = []
    pending = [patterns[match[0]]]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            found.append(value.replace("*", match[1]))
        elif isinstance(value, dict | list):
            pending += reversed(value.values() if isinstance(value, dict) else value)
    return found or None
