"""A project's packages, and the commands that test and build each. Nothing here runs one."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from vglint.config.loading import NO_CONFIG
from vglint.config.request import Request
from vglint.engine.scan import Indexer
from vglint.engine.store import SummaryStore
from vglint.index.cache import Cache
from vglint.index.index import Index
from vglint.languages.toml_files import toml_document
from vglint.languages.typescript.packages import package_at, packages_above
from vglint.model.folders import roles_by_folder
from vglint.model.memo import once
from vglint.model.paths import folders_up, join
from vglint.model.roles import Role
from vglint.snapshot.base import Snapshot
from vglint.syntax.dialects import GO, PYTHON, RUST, TYPESCRIPT, dialect_of, manifest_language

Command = tuple[str, ...]
"""The words to run in a package's folder; empty if there is no such command."""

_NOT_BUILT = Role.FIXTURE | Role.VENDORED | Role.GENERATED
_PYTEST_SIGNS = (
    "pyproject.toml setup.cfg setup.py tox.ini Pipfile requirements.txt requirements-dev.txt"
)
_PYTHON_RUNNERS = {"uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm", "Pipfile": "pipenv"}
_NODE_MANAGERS = {
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "package-lock.json": "npm",
}
# The package's own compiler, and never a download.
_NODE_LAUNCHERS = {
    "npm": ("npx", "--offline", "--no-install"),
    "pnpm": ("pnpm", "exec"),
    "yarn": ("yarn", "run"),
    "bun": ("bun", "run"),
}


class Package(NamedTuple):
    folder: str
    language: str
    test: Command = ()
    build: Command = ()
    """Shows that the package compiles, and makes no artifact where the tool allows."""


def unparsed_index(snapshot: Snapshot) -> Index:
    """Enough of an index for this module, which reads only manifests."""
    return Indexer(SummaryStore(Cache(None)), {}).index(snapshot, Request(config=NO_CONFIG))


def all_packages(index: Index) -> list[Package]:
    return packages_of(index, index.files)


def packages_of(index: Index, paths: Iterable[str]) -> list[Package]:
    """The packages that own these files, which may be deleted, or that are around these folders."""
    found = {
        _nearest(index, folder, language)
        for path in paths
        for folder, language in _homes(index, path)
        if not roles_by_folder(folder) & _NOT_BUILT
    }
    return sorted(package for package in found if package)


def _homes(index: Index, path: str) -> Iterator[tuple[str, str]]:
    if index.is_folder(path):
        yield from ((path, language) for language in _READERS)
    elif dialect := dialect_of(path):
        language = manifest_language(path) or dialect.language
        if language in _READERS:
            yield path.rpartition("/")[0], language


@once
def _nearest(index: Index, folder: str, language: str) -> Package | None:
    return next(filter(None, (_READERS[language](index, up) for up in folders_up(folder))), None)


def _has(index: Index, folder: str, *names: str) -> bool:
    return any(index.is_file(join(folder, name)) for name in names)


def _by_lock_file(index: Index, folder: str, tools: dict[str, str]) -> str:
    found = (tools[name] for up in folders_up(folder) for name in tools if _has(index, up, name))
    return next(found, "")


def _rust(index: Index, folder: str) -> Package | None:
    if not _has(index, folder, "Cargo.toml"):
        return None
    is_workspace = "workspace" in toml_document(index, join(folder, "Cargo.toml"))
    test = ("cargo", "test", "--workspace") if is_workspace else ("cargo", "test")
    return Package(folder, RUST, test, ("cargo", "check", "--quiet"))


def _go(index: Index, folder: str) -> Package | None:
    if not _has(index, folder, "go.mod"):
        return None
    return Package(folder, GO, ("go", "test", "./..."), ("go", "build", "-o", os.devnull, "./..."))


def _node(index: Index, folder: str) -> Package | None:
    if not _has(index, folder, "package.json"):
        return None
    package = package_at(index, join(folder, "package.json"))
    if package.only_sets_module_type:
        return None
    declared = (one.text("packageManager").split("@")[0] for one in packages_above(index, folder))
    manager = next((name for name in declared if name in _NODE_LAUNCHERS), "")
    manager = manager or _by_lock_file(index, folder, _NODE_MANAGERS) or "npm"
    scripts = package.table("scripts")
    has_tests = scripts.get("test") and "no test specified" not in scripts["test"]
    build: Command = ()
    if script := next((name for name in ("typecheck", "type-check") if name in scripts), ""):
        build = (manager, "run", script)
    elif _has(index, folder, "tsconfig.json"):
        build = (*_NODE_LAUNCHERS[manager], "tsc", "--noEmit")
    return Package(folder, TYPESCRIPT, (manager, "run", "test") if has_tests else (), build)


@once
def _python(index: Index, folder: str) -> Package | None:
    manifests = ("pyproject.toml", "setup.py", "setup.cfg", "Pipfile", "manage.py")
    # Below the root, a requirements.txt as often belongs to the docs or to a CI job.
    if not _has(index, folder, *manifests) and (folder or not _has(index, "", "requirements.txt")):
        return None
    test = _python_tests(index, folder)
    runner = _by_lock_file(index, folder, _PYTHON_RUNNERS)
    return Package(folder, PYTHON, (runner, "run", *test) if runner and test else test)


def _python_tests(index: Index, folder: str) -> Command:
    if _has(index, folder, "pytest.ini", "conftest.py", "tests/conftest.py") or any(
        "pytest" in (index.read(join(up, name)) or "")
        for up in folders_up(folder)
        for name in _PYTEST_SIGNS.split()
    ):
        return ("pytest",)
    if _has(index, folder, "manage.py"):
        return ("python", "manage.py", "test")
    for home in ("tests", "test", "."):
        for name in index.children(join(folder, home)):
            if name.startswith("test") and name.endswith(".py"):
                is_unittest = "unittest" in (index.read(join(folder, home, name)) or "")
                discover = ("python", "-m", "unittest", "discover", "-s", home)
                return discover if is_unittest else ("pytest",)
    return ()


_READERS: dict[str, Callable[[Index, str], Package | None]] = {
    PYTHON: _python,
    RUST: _rust,
    GO: _go,
    TYPESCRIPT: _node,
}
