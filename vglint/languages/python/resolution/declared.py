"""What the manifests around a folder declare."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from vglint.index.index import Index
from vglint.index.layout import Layout
from vglint.languages.python.manifests.contents import canonical
from vglint.languages.python.manifests.reading import contents_of
from vglint.languages.python.names.versions import ANY_VERSION, Versions, allowed_by
from vglint.languages.python.resolution.distributions import (
    likely_modules,
    possible_modules,
    with_companions,
)
from vglint.languages.python.resolution.layout import holds_python
from vglint.languages.toml_files import table, toml_document
from vglint.model.memo import once
from vglint.model.paths import join
from vglint.syntax.dialects import PYTHON, manifest_language

_FOR_TOOLS = re.compile(r"(?<![a-z])(?:dev|docs?|test|lint|ci\b|build|typ|rtd|extra|optional)")


@dataclass(frozen=True, eq=False)
class Declared:
    distributions: frozenset[str] = frozenset()
    built: frozenset[str] = frozenset()
    """The distributions that the manifests themselves build."""
    manifest: str = ""
    """The nearest that governs the code. Without one, any package may be meant."""
    is_complete: bool = True
    versions: Versions = ANY_VERSION

    @cached_property
    def likely(self) -> frozenset[str]:
        """The top-level modules that the distributions nearly surely provide, in lower case."""
        return frozenset().union(*map(likely_modules, self.distributions - self.built))

    @cached_property
    def possible(self) -> frozenset[str]:
        """Those that they, or what they always bring, may provide, without underscores."""
        others = with_companions(self.distributions - self.built)
        return frozenset().union(*map(possible_modules, others))


_NOTHING = Declared()


@once
def declared_for(index: Index, folder: str) -> Declared:
    declared = _NOTHING
    # From the root down, so that folders with no manifest share their parent's answer.
    parts = folder.split("/") if folder else []
    for depth in range(len(parts) + 1):
        above = "/".join(parts[:depth])
        if manifests_at(index, above):
            declared = _declared_at(index, above, declared)
    return declared


@once
def _declared_at(index: Index, folder: str, outer: Declared) -> Declared:
    paths = manifests_at(index, folder)
    distributions, is_complete = _distributions_in(index, paths)
    contents = [contents_of(index, path) for path in paths]
    governing = [path for path in paths if _governs(index, folder, path)]
    python = next((one.python for one in contents if one.python), "")
    return Declared(
        outer.distributions | distributions,
        outer.built | {canonical(one.name) for one in contents if one.name},
        min(governing, key=_precedence, default=outer.manifest),
        outer.is_complete and is_complete,
        allowed_by(python) if python else outer.versions,
    )


def _distributions_in(index: Index, paths: Iterable[str]) -> tuple[set[str], bool]:
    """What manifests and the files that they include declare, and whether that is all."""
    pending = list(paths)
    seen, is_complete = set(pending), True
    names: set[str] = set()
    while pending:
        path = pending.pop()
        contents = contents_of(index, path)
        names.update(canonical(one.name) for one in contents.dependencies)
        names.update(map(canonical, contents.extras))
        is_complete &= (contents.is_complete or _is_overruled(index, path)) and not contents.problem
        included = {join(path.rpartition("/")[0], one) for one in contents.includes} - seen
        seen |= included
        pending += included
    return names, is_complete


def _is_overruled(index: Index, path: str) -> bool:
    """Beside a `[project]` table, setup.py can declare only what that table calls dynamic."""
    folder, _, name = path.rpartition("/")
    project = table(toml_document(index, join(folder, "pyproject.toml")), "project")
    is_static = "name" in project and "dependencies" not in str(project.get("dynamic"))
    return name == "setup.py" and is_static and "dependencies" in project


@once
def declared_anywhere(index: Index) -> set[str]:
    return _distributions_in(index, _all_manifests(index.layout))[0]


@once
def manifests_at(index: Index, folder: str) -> list[str]:
    return _manifests_by_folder(index).get(folder, [])


@once
def _all_manifests(layout: Layout) -> list[str]:
    endings = (".toml", ".cfg", "setup.py", "Pipfile", ".yml", ".yaml", ".txt", ".in")
    paths = (path for path in layout.paths if path.endswith(endings))
    return sorted(path for path in paths if manifest_language(path) == PYTHON)


@once
def _manifests_by_folder(index: Index) -> dict[str, list[str]]:
    """One in a folder without code, such as `requirements/`, serves the code above it."""
    by_folder: dict[str, list[str]] = {}
    for path in _all_manifests(index.layout):
        folder = path.rpartition("/")[0]
        while path.endswith((".txt", ".in", ".yml", ".yaml")) and not _holds_code(index, folder):
            folder = folder.rpartition("/")[0]
        by_folder.setdefault(folder, []).append(path)
    return by_folder


def _holds_code(index: Index, folder: str) -> bool:
    """A script that updates the requirements may lie among them."""
    return folder.rpartition("/")[2] != "requirements" and holds_python(index, folder)


def _governs(index: Index, folder: str, path: str) -> bool:
    below = path.removeprefix(folder).lstrip("/")
    is_ours = "/" not in below or below.startswith("requirements")
    return is_ours and not _FOR_TOOLS.search(below) and contents_of(index, path).governs


def _precedence(path: str) -> tuple[bool, bool, int]:
    return not path.endswith("pyproject.toml"), "setup." not in path, len(path)
