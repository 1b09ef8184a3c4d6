"""What a project's lock files and environment show about a package, with no network."""

import re
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from vglint.index.index import Index, SourceFile
from vglint.languages.python.resolution.declared import declared_for
from vglint.languages.python.resolution.installed import is_installed, site_packages
from vglint.languages.typescript.resolution.installed import installed_package
from vglint.model.memo import once
from vglint.model.paths import folders_up, join
from vglint.model.text import decode
from vglint.packages.names import normalised
from vglint.syntax.dialects import GO, PYTHON, RUST, TYPESCRIPT

_TOML = r'(?m)^name = "([\w.-]+)"'
_PINNED = r"(?m)^([\w.-]+)(?:\[.*\])?=="
_NPM = r"(?:@[\w.-]+/)?[\w.-]+"
_IN_NPM_LOCK = rf'(?:node_modules/|    ")({_NPM})": \{{'
# How each lock file starts the entry of a package.
_LOCKS = {
    PYTHON: {
        **dict.fromkeys(("uv.lock", "poetry.lock", "pdm.lock", "pylock.toml"), _TOML),
        "Pipfile.lock": r'"([\w.-]+)": \{',
        "requirements.lock": _PINNED,
    },
    TYPESCRIPT: {
        "package-lock.json": _IN_NPM_LOCK,
        "npm-shrinkwrap.json": _IN_NPM_LOCK,
        "pnpm-lock.yaml": rf"(?m)^  ['\"]?/?({_NPM})(?:@|/\d)",
        "yarn.lock": rf'(?m)^"?({_NPM})@',
        "bun.lock": rf'\["({_NPM})@',
    },
    GO: {"go.sum": r"(?m)^(\S+) v"},
    RUST: {"Cargo.lock": _TOML},
}


class Record(NamedTuple):
    """A lock file or an environment."""

    name: str
    has: Callable[[str], bool]
    is_beside: bool
    """It is a lock file in the manifest's own folder."""

    def covers(self, older: Collection[str]) -> bool:
        """Whether it is kept for a manifest, going by the packages that this had before."""
        return 2 * sum(map(self.has, older)) > len(older) if older else self.is_beside


def records_of(manifest: SourceFile, language: str) -> Iterator[Record]:
    index, folder = manifest.index, manifest.folder
    for above in folders_up(folder):
        for name, entry in _LOCKS[language].items():
            if index.is_file(path := join(above, name)):
                is_beside = above == folder and not manifest.name.endswith((".txt", ".in"))
                yield Record(path, _locked(index, path, entry, language).__contains__, is_beside)
    if manifest.name.endswith(".in") and index.is_file(path := f"{manifest.path[:-3]}.txt"):
        yield Record(path, _locked(index, path, _PINNED, language).__contains__, True)
    environment = index.environment
    if language == TYPESCRIPT:
        yield Record(
            "node_modules", lambda name: bool(installed_package(environment, folder, name)), False
        )
    elif language == PYTHON and (site := site_packages(environment, declared_for(index, folder))):
        yield Record("the environment", lambda name: is_installed(environment, site, name), False)


@once
def _locked(index: Index, path: str, entry: str, language: str) -> set[str]:
    """Read from the snapshot, since a lock file is often larger than any source may be."""
    try:
        text = decode(index.snapshot.read(path))
    except OSError:
        return set()
    return {normalised(language, name) for name in re.findall(entry, text)}
