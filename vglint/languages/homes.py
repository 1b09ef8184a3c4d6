"""The package that a file is published in, and the builds that leave it out."""

from __future__ import annotations

import re
from typing import NamedTuple

from vglint.index.index import Index, SourceFile
from vglint.languages.go.header import header
from vglint.languages.go.modules import import_path
from vglint.languages.rust.cargo import TargetKind
from vglint.languages.rust.module_tree import modules_of
from vglint.model.memo import once
from vglint.model.paths import folders_up, join
from vglint.syntax.dialects import GO, PYTHON, RUST, TYPESCRIPT

_MANIFESTS = {
    PYTHON: ("pyproject.toml", "setup.py", "setup.cfg", "requirements.txt"),
    RUST: ("Cargo.toml",),
    GO: ("go.mod",),
    TYPESCRIPT: ("package.json", "deno.json"),
}
# The files that start a workspace, each with the text that it must hold to do so.
_WORKSPACES = {
    PYTHON: {"pyproject.toml": "[tool.uv.workspace"},
    RUST: {"Cargo.toml": "[workspace"},
    GO: {"go.work": ""},
    TYPESCRIPT: {"package.json": '"workspaces"', "pnpm-workspace.yaml": "packages"},
}
_NAME = re.compile(r"""(?:^name\s*=|"name"\s*:|^module)\s*["']?([^\s"']+)""", re.MULTILINE)
_PUBLISHED = re.compile(r'^(?:description|license)\b|"(?:publishConfig|files)"\s*:', re.MULTILINE)
_UNPUBLISHED = re.compile(r'^publish\s*=\s*false|"private"\s*:\s*true', re.MULTILINE)


class Home(NamedTuple):
    folder: str
    """Where the nearest manifest is; the root if there is none."""
    workspace: str
    """The folder of the workspace around it, or else its own."""
    name: str = ""
    manifest: str = ""
    is_published: bool = False


def home_of(file: SourceFile) -> Home:
    return _home(file.index, file.language, file.folder)


@once
def _home(index: Index, language: str, start: str) -> Home:
    for folder in folders_up(start):
        for name in _MANIFESTS[language]:
            if (path := join(folder, name)) in index.paths:
                return _home_of_manifest(index, language, path)
    return Home("", "")


@once
def _home_of_manifest(index: Index, language: str, path: str) -> Home:
    folder = path.rpartition("/")[0]
    workspaces = (
        above
        for above in folders_up(folder)
        for name, sign in _WORKSPACES[language].items()
        if join(above, name) in index.paths and sign in (index.read(join(above, name)) or "")
    )
    text = index.read(path) or ""
    name = named[1] if (named := _NAME.search(text)) else ""
    is_published = bool(_PUBLISHED.search(text)) and not _UNPUBLISHED.search(text)
    return Home(folder, next(workspaces, folder), name, path, is_published)


def may_import(user: SourceFile, used: SourceFile) -> bool:
    """False if the import would not build, or would tie together what is released apart."""
    here, there = home_of(user), home_of(used)
    is_free = here.workspace == there.workspace and not here.is_published
    if here != there and not (depends_on(user, used) or (is_free and not depends_on(used, user))):
        return False
    if user.language == RUST and here != there:
        return any(module.target.kind is TargetKind.LIB for module in modules_of(used))
    return user.language != GO or user.folder == used.folder or _may_import_go(user, used)


def depends_on(user: SourceFile, used: SourceFile) -> bool:
    """Whether one's package declares the other's as a dependency, in one workspace."""
    here, there = home_of(user), home_of(used)
    is_declared = there.name in _dependencies(user.index, here.manifest)
    return is_declared and here.workspace == there.workspace


def _may_import_go(user: SourceFile, used: SourceFile) -> bool:
    owner, is_internal, _ = f"/{used.folder}/".rpartition("/internal/")
    if is_internal and not f"/{user.folder}/".startswith(f"{owner}/"):
        return False
    own_path, theirs = import_path(user.index, user.folder), used.fact(header)
    return theirs.package != "main" and all(one.path != own_path for one in theirs.imports)


@once
def _dependencies(index: Index, path: str) -> frozenset[str]:
    manifest = index.files[path].manifest if path in index.files else None
    return frozenset(one.name for one in manifest.dependencies) if manifest else frozenset()


@once
def build_conditions(file: SourceFile) -> frozenset[str]:
    """Go's build constraint, or each `cfg` on the Rust modules that lead to the file."""
    if file.language == GO:
        return frozenset(filter(None, [file.fact(header).constraint]))
    modules = modules_of(file) if file.language == RUST else []
    return frozenset(
        condition
        for module in modules
        for _, declaration in module.declared_at()
        for condition in declaration.cfg
    )
