"""The compiler settings that apply to a folder."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from vglint.config.globs import Globs
from vglint.index.files import Files
from vglint.index.index import Index
from vglint.languages.typescript.json_files import json_at, strings, table
from vglint.languages.typescript.resolution.installed import installed_package
from vglint.languages.typescript.resolution.probing import best_match
from vglint.languages.typescript.resolution.subpaths import split_package, targets_of
from vglint.languages.typescript.resolution.workspaces import packages_named
from vglint.model.memo import once
from vglint.model.paths import folders_up, join

_NAME = re.compile(r"[tj]sconfig[\w.-]*\.json")
_MOST_BASES = 50


@dataclass(eq=False)
class Config:
    """One file, with all that it extends."""

    folder: str
    settings: dict[str, tuple[Any, str]] = field(default_factory=dict)
    """Each compiler option or top-level field, with the folder of the file that sets it."""
    is_unknown: bool = False
    """Some of it could not be read, so it may have any alias."""
    path: str = ""

    def option(self, name: str) -> object:
        return self.settings.get(name, (None, ""))[0]

    def places(self, name: str) -> list[str]:
        """The paths that a setting holds, from the project's root."""
        value, folder = self.settings.get(name, (None, ""))
        return [self._place(folder, one) for one in strings(value)]

    def aliased(self, specifier: str) -> tuple[str, list[str]]:
        """The key of `paths` that matches, and the paths that it leads to."""
        value, folder = self.settings.get("paths", (None, ""))
        if (match := best_match(table(value), specifier)) is None:
            return "", []
        base = next(iter(self.places("baseUrl")), folder)
        targets = strings(value[match[0]])
        return match[0], [self._place(base, one.replace("*", match[1])) for one in targets]

    def covers(self, folder: str) -> bool:
        """Judged by folder alone, so the wildcards of `include` are cut off."""
        if "include" not in self.settings:
            return "files" not in self.settings
        roots = {place.partition("*")[0].rstrip("/") for place in self.places("include")}
        return not roots.isdisjoint(folders_up(folder))

    def includes(self, path: str) -> bool:
        """Whether the compiler starts from this file."""
        listed = self.places("include") + self.places("files")
        has_list = "include" in self.settings or "files" in self.settings
        return _matches(listed if has_list else [self.folder], path) and not _matches(
            self.places("exclude"), path
        )

    def _place(self, folder: str, path: str) -> str:
        if path.startswith("${configDir}"):
            return join(self.folder, path.replace("${configDir}", "."))
        return join(folder, path.replace("\\", "/"))


def _matches(places: list[str], path: str) -> bool:
    return Globs([f"/{place or '*'}" for place in places]).match(path)


@once
def configs_for(index: Index, folder: str) -> list[Config]:
    """Those of the nearest folder that has any, with the ones that include `folder` first."""
    nearest = next(filter(None, (configs_in(index, up) for up in folders_up(folder))), [])
    return sorted(nearest, key=lambda config: not config.covers(folder))


@once
def configs_in(index: Index, folder: str) -> list[Config]:
    """A folder's own, and those that they refer to which have no folder of code to themselves."""
    names = [name for name in index.children(folder) if "sconfig" in name and _NAME.fullmatch(name)]
    paths = [join(folder, name) for name in sorted(names, key=lambda name: (len(name), name))]
    for path in list(paths):
        references = table(json_at(index, path).value).get("references")
        for reference in references if isinstance(references, list) else ():
            referred = (join(folder, one) for one in strings(table(reference).get("path")))
            paths += [
                one
                for one in referred
                if index.is_file(one) and one not in paths and not one.endswith("/tsconfig.json")
            ]
    return [_load(index, path) for path in paths]


@once
def _load(index: Index, path: str) -> Config:
    config = Config(path.rpartition("/")[0], path=path)
    pending: list[tuple[Files, str]] = [(index, path)]
    for _ in range(_MOST_BASES):
        if not pending:
            break
        files, path = pending.pop()
        folder, document = path.rpartition("/")[0], json_at(files, path)
        fields = table(document.value)
        config.is_unknown |= bool(document.problem)
        for name, value in (fields | table(fields.get("compilerOptions"))).items():
            config.settings.setdefault(name, (value, folder))
        for base in strings(fields.get("extends")):
            found = next(_bases(index, folder, base), None)
            pending += [found] if found else []
            # A package's aliases cannot lead here, and a framework's are looked for elsewhere.
            config.is_unknown |= not found and base.startswith(".") and not _is_generated(base)
    return config


def _is_generated(base: str) -> bool:
    return re.search(r"(?:^|/)(?:\.\w|node_modules/)", base) is not None


def _bases(index: Index, folder: str, base: str) -> Iterator[tuple[Files, str]]:
    if base.startswith("."):
        candidates = [join(folder, base)]
    else:
        name, subpath = split_package(base)
        packages = [
            *packages_named(index, name),
            installed_package(index.environment, folder, name),
        ]
        candidates = [
            package.path(target)
            for package in filter(None, packages)
            for target in (*(targets_of(package, subpath) or ()), subpath)
        ]
    for files in (index, index.environment):
        for path in candidates:
            spellings = (path, f"{path}.json", join(path, "tsconfig.json"))
            yield from (
                (files, one) for one in spellings if one[-5:] == ".json" and files.is_file(one)
            )
