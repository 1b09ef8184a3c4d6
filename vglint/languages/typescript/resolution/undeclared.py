"""What is known of a package that no manifest above a file declares."""

from __future__ import annotations

import re

from vglint.index.index import Index
from vglint.languages.typescript.packages import packages_above
from vglint.languages.typescript.resolution.installed import installed_package
from vglint.languages.typescript.resolution.outcome import likely_meant
from vglint.languages.typescript.resolution.platforms import NODE_MODULES
from vglint.languages.typescript.resolution.subpaths import types_package
from vglint.languages.typescript.resolution.workspaces import all_packages
from vglint.model.memo import once
from vglint.model.resolution import Absence, Reason

# How each lock file starts the entry of a package.
_LOCKED = {
    "package-lock.json": r'(?:node_modules/|    "){}": \{{',
    "npm-shrinkwrap.json": r'(?:node_modules/|    "){}": \{{',
    "pnpm-lock.yaml": r"\n  ['\"]?/?{}(?:@|/\d)",
    "yarn.lock": r'\n"?{}@',
    "bun.lock": r'\["{}@',
}


def undeclared(index: Index, folder: str, name: str) -> Absence:
    packages = packages_above(index, folder)
    manifest = packages[0].path("package.json")
    if is_obtainable(index, folder, name):
        return Absence(Reason.TRANSITIVE, name, manifest)
    declared = {one for package in packages for one in package.dependencies}
    meant = likely_meant(name, {one for one in declared | NODE_MODULES if one[:7] != "@types/"})
    return Absence(Reason.UNDECLARED, name, manifest, meant)


def is_obtainable(index: Index, folder: str, name: str) -> bool:
    """Whether a package is installed, locked, or known elsewhere in the repository."""
    locks = [path for lock in _LOCKED for path in index.above(folder, lock)]
    return any(
        one in _known_packages(index)
        or installed_package(index.environment, folder, one)
        or any(_is_locked(index, path, one) for path in locks)
        for one in (name, types_package(name))
    )


@once
def _known_packages(index: Index) -> set[str]:
    return {name for one in all_packages(index) for name in (one.text("name"), *one.dependencies)}


@once
def _is_locked(index: Index, path: str, name: str) -> bool:
    text = _lock_text(index, path)
    if text is None:
        return True  # Too large to read, so it may well be.
    entry = _LOCKED[path.rpartition("/")[2]].format(re.escape(name))
    return name in text and re.search(entry, text) is not None


@once
def _lock_text(index: Index, path: str) -> str | None:
    return index.read(path)
