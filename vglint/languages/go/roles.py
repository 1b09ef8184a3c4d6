"""What a Go file is for, by the conventions of the go tool and its users."""

from __future__ import annotations

import re
from collections.abc import Iterator

from vglint.index.index import Index, SourceFile
from vglint.index.tables import Table
from vglint.languages.go.header import header
from vglint.languages.go.modules import import_path, package_files
from vglint.model.folders import roles_by_folder
from vglint.model.memo import once
from vglint.model.roles import Role
from vglint.syntax.dialects import GO

_TEST_PACKAGE = re.compile(
    r"\w*test(?:ing|_?(?:utils?|helpers?|env|kit|lib|support|suite|cases?|server))?"
    r"|(?!ham)\w*mocks?|mock_\w+|\w*fakes?|fake(?!r|it|ip|dns|root)\w+"
)
_WORDS_ENDING_IN_TEST = re.compile(
    r"(?:la|con|at|pro|de|fas|shor|grea|smar|hot|ligh|brigh|fit|speed|back|ab|pen)test(?:ing)?"
)
_TEST_FILE = re.compile(
    r"(?:\w+_)?(?:test|mocks?|fakes?|test_?(?:utils?|helpers?))\.go$(?<!^test\.go)|(?:mock|fake)_"
)
_GENERATED_FILE = re.compile(r"^zz_generated|\.pb(?:\.\w+)?\.go$|[._]generated\.go$|\.gen\.go$")
_TEST_LIBRARIES = (
    "github.com/stretchr/testify",
    "github.com/golang/mock",
    "go.uber.org/mock",
    "github.com/onsi/g",
    "gotest.tools/v3",
)
_COMMAND_LIBRARIES = (
    "github.com/spf13/cobra",
    "github.com/urfave/cli",
    "github.com/alecthomas/kong",
    "github.com/alecthomas/kingpin",
    "github.com/mitchellh/cli",
    "github.com/hashicorp/cli",
    "github.com/google/subcommands",
    "github.com/peterbourgon/ff",
)
_TOOLING_TAGS = frozenset({"ignore", "tools", "mage", "generate"})
_TEST_TAGS = frozenset({"test", "testing", "e2e", "integration", "gofuzz"})
_DOUBTFUL = Role.EXAMPLE | Role.TOOLING | Role.BENCHMARK
_DOUBTFUL_TEST_FOLDERS = frozenset({"spec", "specs"})


def roles(file: SourceFile, by_folder: Role) -> Role:
    found = _own_roles(file)
    if Role.TEST not in found and (doubtful := _doubtful(file.folder, by_folder)):
        is_importable = file.fact(header).package != "main"
        if is_importable and _is_imported_by_production(file.index, file.folder):
            by_folder &= ~doubtful
    if Role.TEST not in found and _is_test_support(file.index, file.folder):
        found |= Role.TEST
    if _is_command(file):
        found |= Role.CLI
    return by_folder | found


def _own_roles(file: SourceFile) -> Role:
    found = Role.NONE
    if _TEST_FILE.match(file.name) or file.name.endswith("_test.go") or _serves_tests(file):
        found |= Role.TEST
    if _is_in_the_integration_suite(file):
        found |= Role.TEST
    if _GENERATED_FILE.search(file.name):
        found |= Role.GENERATED
    tags = file.fact(header).required_tags
    if tags & _TEST_TAGS:
        found |= Role.TEST
    if tags & _TOOLING_TAGS or file.name == "magefile.go" or "magefiles" in file.folder.split("/"):
        found |= Role.TOOLING
    if _is_ignored_by_go(file):
        found |= Role.FIXTURE
    return found


def _is_in_the_integration_suite(file: SourceFile) -> bool:
    return file.path.startswith("integration/") and _has_an_integration_suite(file.index)


@once
def _has_an_integration_suite(index: Index) -> bool:
    names = [name for name in index.children("integration") if name.endswith(".go")]
    return 2 * sum(name.endswith("_test.go") for name in names) > len(names)


def _is_ignored_by_go(file: SourceFile) -> bool:
    """A module of its own inside such a folder is built like any other."""
    if "/_" not in (path := f"/{file.path}") and "/." not in path:
        return False
    root = next(file.index.above(file.folder, "go.mod"), "").removesuffix("go.mod")
    return any(part.startswith(("_", ".")) for part in file.path.removeprefix(root).split("/"))


def _serves_tests(file: SourceFile) -> bool:
    top = file.fact(header)
    if _TEST_PACKAGE.fullmatch(top.package) and not _WORDS_ENDING_IN_TEST.fullmatch(top.package):
        return True
    return top.takes_test_handle or any(one.path.startswith(_TEST_LIBRARIES) for one in top.imports)


@once
def _is_test_support(index: Index, folder: str) -> bool:
    """One `testing.go` beside production code does not make the whole package a helper."""
    files = package_files(index, folder)
    return 2 * sum(map(_serves_tests, files)) > len(files)


def _is_command(file: SourceFile) -> bool:
    top = file.fact(header)
    if top.package in ("main", "cli") or "cmd" in file.folder.split("/"):
        return True
    return any(one.path.startswith(_COMMAND_LIBRARIES) for one in top.imports)


def _doubtful(folder: str, by_folder: Role) -> Role:
    """The roles that come from folder names which are also fair names for a package."""
    if Role.TEST in by_folder and _DOUBTFUL_TEST_FOLDERS.intersection(folder.split("/")):
        return by_folder & (_DOUBTFUL | Role.TEST)
    return by_folder & _DOUBTFUL


@once
def _is_imported_by_production(index: Index, folder: str) -> bool:
    """Directly, or through other folders with a telling name."""
    pending = [folder]
    for one in pending:
        for file, _ in _importers.find(index, GO, import_path(index, one)):
            if not _own_roles(file) and file.folder not in pending:
                if not roles_by_folder(file.folder):
                    return True
                pending.append(file.folder)
    return False


@Table
def _importers(file: SourceFile) -> Iterator[tuple[str | None, None]]:
    imports = () if file.name.endswith("_test.go") else file.fact(header).imports
    return ((one.path, None) for one in imports)
