"""What a Python file is for, by its name, its place and its project's manifests."""

from __future__ import annotations

import re

from vglint.index.index import Index, SourceFile
from vglint.languages.python.entry_points import command_modules
from vglint.languages.python.programs import program_signs
from vglint.languages.python.resolution.layout import is_package
from vglint.languages.shipped import unless_shipped
from vglint.model.folders import roles_by_folder
from vglint.model.memo import once
from vglint.model.paths import folders_up, join
from vglint.model.roles import Role
from vglint.syntax.dialects import NOTEBOOK

_TEST_STEMS = frozenset({"conftest", "test", "tests", "testutils", "testutil"})
_TOOL_STEMS = frozenset({"noxfile", "fabfile", "toxfile", "hatch_build", "pdm_build", "conanfile"})
# Inside a package, these are ordinary names for a module.
_TOOL_STEMS_OUTSIDE_PACKAGES = frozenset(
    {"setup", "manage", "dodo", "pavement", "versioneer", "ez_setup", "locustfile", "gunicorn.conf"}
)
_GENERATED_ENDINGS = ("_pb2", "_pb2_grpc", "_pb2_twirp", "_generated")
_INPUT_FOLDER = re.compile("/(?:data|test_apps|test_projects)/")
_COMMAND_STEMS = frozenset({"__main__", "cli", "cmdline", "command_line", "commandline", "repl"})
# Folder names that, on a subpackage or a Django app, are words of the product's own.
_AMBIGUOUS_FOLDERS = frozenset(
    {"dev", "dist", "doc", "docs", "experiments", "sample", "samples", "script", "scripts"}
    | {"spec", "specs", "stories"}
)


def roles(file: SourceFile, by_folder: Role) -> Role:
    index, stem = file.index, file.name.rpartition(".")[0]
    found = unless_shipped(file, by_folder & ~_misleading_roles(index, file.folder))
    if stem in _TEST_STEMS or stem.startswith(("test_", "tests_")):
        found |= Role.TEST
    if stem.endswith(("_test", "_tests", "_unittest")):
        found |= Role.TEST
    if stem.endswith(_GENERATED_ENDINGS) or _is_migration(file):
        found |= Role.GENERATED
    if _is_test_input(file, stem):
        found |= Role.FIXTURE
    if _is_tooling(file, stem):
        found |= Role.TOOLING
    if file.dialect == NOTEBOOK or _is_command(file, stem):
        found |= Role.CLI
    return found


@once
def top_package(index: Index, folder: str) -> str | None:
    """The outermost package around a folder, or the folder itself; None outside any."""
    packages = [one for one in folders_up(folder) if is_package(index, one)]
    return packages[-1] if packages else None


@once
def _misleading_roles(index: Index, folder: str) -> Role:
    telling = []
    for path in folders_up(folder):
        parent, _, name = path.rpartition("/")
        is_product = (
            name in _AMBIGUOUS_FOLDERS
            and is_package(index, path)
            and (is_package(index, parent) or "apps.py" in index.children(path))
        )
        if not is_product:
            telling.append(name)
    return roles_by_folder(folder) & ~roles_by_folder("/".join(filter(None, reversed(telling))))


def _is_test_input(file: SourceFile, stem: str) -> bool:
    """`tests/data/test_load.py` tests a package called `data`; its neighbours may be input."""
    tests, *inside = _INPUT_FOLDER.split(f"{file.folder}/", maxsplit=1)
    is_test = stem.startswith("test_") or stem.endswith("_test") or stem == "conftest"
    return bool(inside) and not is_test and Role.TEST in roles_by_folder(tests)


def _is_migration(file: SourceFile) -> bool:
    parent, _, name = file.folder.rpartition("/")
    if name == "migrations":
        return file.name[:4].isdigit()
    return name == "versions" and (
        _is_alembic(file.index, parent) or parent.endswith(("alembic", "migrations"))
    )


def _is_alembic(index: Index, folder: str) -> bool:
    children = index.children(folder)
    return "env.py" in children and ("script.py.mako" in children or "versions" in children)


def _is_tooling(file: SourceFile, stem: str) -> bool:
    index, folder = file.index, file.folder
    if stem == "env":
        return _is_alembic(index, folder)
    if stem == "conf":
        is_sphinx = any(name in index.children(folder) for name in ("index.rst", "index.md"))
        return is_sphinx or not {"doc", "docs"}.isdisjoint(folder.split("/"))
    if stem == "tasks":
        return file.fact(program_signs).defines_tasks
    is_at_top = "pyproject.toml" in index.children(folder) or not folder
    if stem in _TOOL_STEMS_OUTSIDE_PACKAGES:
        return is_at_top or top_package(index, folder) is None
    return stem in _TOOL_STEMS


def _is_command(file: SourceFile, stem: str) -> bool:
    index = file.index
    if stem in _COMMAND_STEMS or stem.endswith("_cli") or _holds_commands(index, file.folder):
        return True
    signs = file.fact(program_signs)
    if signs.is_program or file.path in command_modules(index):
        return True
    return signs.works_on_import and top_package(index, file.folder) is None


@once
def _holds_commands(index: Index, folder: str) -> bool:
    if not folder:
        return False
    parent, _, name = folder.rpartition("/")
    if name in ("cli", "_cli", "bin", "scripts") or folder.endswith("management/commands"):
        return True
    commands = command_modules(index)
    if join(folder, "__init__.py") in commands:
        return True
    # A top package may be a library with one command; a subpackage that holds one is the command.
    is_subpackage = top_package(index, parent) is not None
    if is_subpackage and any(path.rpartition("/")[0] == folder for path in commands):
        return True
    if name in ("commands", "cmd", "cmds", "subcommands", "console"):
        return belongs_to_a_command(index, parent) or _holds_commands(index, parent)
    return _holds_commands(index, parent)


@once
def belongs_to_a_command(index: Index, folder: str) -> bool:
    """Whether the package around a folder installs a command or can be run with `-m`."""
    package = top_package(index, folder)
    if package is None:
        return any(path.rpartition("/")[0] == folder for path in command_modules(index))
    prefix = f"{package}/" if package else ""
    return "__main__.py" in index.children(package) or any(
        path.startswith(prefix) for path in command_modules(index)
    )
