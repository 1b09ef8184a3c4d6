"""The modules that the go tool would use to build the code in a folder."""

from __future__ import annotations

import os
import re
from collections.abc import Hashable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from vglint.index.index import Index
from vglint.languages.go.resolution.mod_file import ModFile, read_mod_file
from vglint.model.memo import once
from vglint.model.paths import folders_up, join


class Provider(NamedTuple):
    """Where a module's code is: in a folder, or in a release."""

    folder: str | None = None
    module: str = ""
    version: str = ""


class _Member(NamedTuple):
    folder: str
    file: ModFile


class Build:
    """One `go.mod`, with the workspace that uses it. Outside any module, `manifest` is empty."""

    def __init__(self, index: Index, manifest: str) -> None:
        self.index = index
        self.manifest = manifest
        self.root = manifest.rpartition("/")[0]
        self.memo: dict[Hashable, Any] = {}
        self.own = read_mod_file(index, manifest) if manifest else ModFile()
        # A workspace comes first: its replacements override those of its modules.
        self._members = self._workspace() or [_Member(self.root, self.own)]
        self.release = max(member.file.release for member in self._members)
        self.is_fully_known = bool(manifest) and not any(m.file.problem for m in self._members)

    def _workspace(self) -> list[_Member]:
        environment = self.index.environment
        for folder in folders_up(self.root):
            path = join(folder, "go.work")
            # Many projects have git ignore their go.work.
            if self.index.is_file(path) or (
                environment.is_file(path) and self.index.may_hide(path)
            ):
                work = self._read(path)
                used = [join(folder, use) for use in work.uses]
                if self.root not in used and not work.problem:
                    return []
                roots = dict.fromkeys([self.root, *used])
                modules = (_Member(root, self._read(join(root, "go.mod"))) for root in roots)
                return [_Member(folder, work), *modules]
        return []

    def _read(self, path: str) -> ModFile:
        is_tracked = self.index.is_file(path)
        return read_mod_file(self.index if is_tracked else self.index.environment, path)

    @cached_property
    def providers(self) -> dict[str, Provider]:
        """By the path that importers call each module."""
        versions: dict[str, str] = {}
        for member in self._members:
            for name, version, *_ in member.file.requires:
                if name not in versions or _order(version) > _order(versions[name]):
                    versions[name] = version
        providers = {name: self._provider(name, version) for name, version in versions.items()}
        return providers | {
            m.file.module: Provider(m.folder) for m in self._members if m.file.module
        }

    def _provider(self, module: str, version: str) -> Provider:
        for folder, file in self._members:
            if other := file.replacement(module, version):
                if other.version:
                    return Provider(None, other.path, other.version)
                return Provider(join(folder, other.path))
        return Provider(None, module, version)

    def candidates(self, path: str) -> Iterator[tuple[Provider, str]]:
        """The modules that may hold a package, likeliest first, each with the folder inside it."""
        for module in folders_up(path):
            if provider := self.providers.get(module):
                yield provider, path[len(module) + 1 :]

    def ignores(self, folder: str) -> bool:
        """Whether an `ignore` directive leaves a folder out."""
        inside = f"/{folder.removeprefix(self.root).strip('/')}/"
        return any(
            inside.startswith(f"/{join(one)}/") if one.startswith("./") else f"/{one}/" in inside
            for one in self.own.ignores
        )

    @cached_property
    def summed(self) -> set[str]:
        """The modules in go.sum."""
        lines = (self.index.read(join(self.root, "go.sum")) or "").split("\n")
        return {line.partition(" ")[0] for line in lines if line}

    @cached_property
    def required_by_variants(self) -> set[str]:
        """The modules in files such as `go_test.mod`, which `-modfile` puts in go.mod's place."""
        names = [name for name in self.index.children(self.root) if name.endswith(".mod")]
        files = (self._read(join(self.root, name)) for name in names if name != "go.mod")
        return {required.name for file in files for required in file.requires}

    @cached_property
    def vendor(self) -> str | None:
        folder = join(self._members[0].folder, "vendor")
        return folder if self.index.environment.is_folder(folder) else None

    def downloaded(self, provider: Provider) -> str | None:
        """A release's folder in the module cache, if it is there."""
        if not self._module_cache:
            return None
        name = f"{provider.module}@{provider.version}"
        folder = join(self._module_cache, re.sub("[A-Z]", lambda m: f"!{m[0].lower()}", name))
        return folder if self.index.environment.is_folder(folder) else None

    @cached_property
    def _module_cache(self) -> str:
        variable = self.index.environment.variable
        home = variable("HOME") or variable("USERPROFILE")
        go_path = variable("GOPATH").split(os.pathsep)[0] or (home and f"{home}/go")
        return variable("GOMODCACHE") or (go_path and f"{go_path}/pkg/mod")


@once
def build_for(index: Index, folder: str) -> Build:
    return _build_of(index, next(index.above(folder, "go.mod"), ""))


@once
def _build_of(index: Index, manifest: str) -> Build:
    return Build(index, manifest)


def _order(version: str) -> tuple[list[tuple[int, str]], bool, str]:
    """A key that sorts versions, with each pre-release before its release."""
    release, _, early = version.partition("+")[0].partition("-")
    return [(len(number), number) for number in release.split(".")], not early, early
