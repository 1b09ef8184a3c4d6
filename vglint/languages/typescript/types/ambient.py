"""Whether a name that a file does not bind may be a global.

Where a package, a page or a generated file may declare globals that cannot be seen, a name is
reported only if there is a sign that it is not one of them.
"""

import re
from collections import Counter
from collections.abc import Iterator

from vglint.index.index import Index, SourceFile
from vglint.languages.typescript.json_files import strings
from vglint.languages.typescript.packages import packages_above
from vglint.languages.typescript.resolution.aliases import settings_in
from vglint.languages.typescript.resolution.exports import exports
from vglint.languages.typescript.resolution.platforms import NODE_MODULES
from vglint.languages.typescript.resolution.requests import requests
from vglint.languages.typescript.resolution.subpaths import split_package
from vglint.languages.typescript.resolution.tsconfig import configs_for
from vglint.languages.typescript.scopes import bindings
from vglint.languages.typescript.types.additions import additions, of_project
from vglint.languages.typescript.types.platform import globals_of
from vglint.languages.typescript.types.references import references
from vglint.model.errors import nearest_name
from vglint.model.memo import once
from vglint.model.paths import folders_up, join
from vglint.model.words import word_set
from vglint.semantic.language import source_of
from vglint.syntax.dialects import TYPESCRIPT

_AUTO_IMPORTERS = word_set(
    "nuxt nuxt3 @nuxt/kit nitro nitropack unimport unplugin-auto-import wxt @analogjs/platform"
)
_GLOBAL_RUNNERS = re.compile(r"jest$|jest-cli|mocha|jasmine|cypress|karma|react-scripts|@wdio/")
_IMPORTED_RUNNERS = ("vitest", "node:test", "@playwright/test")
_TEST_GLOBALS = re.compile(r"""\bglobals["']?\s*:\s*true|--globals|vitest/globals""")
# The table has the globals of these, if they have any.
_DESCRIBED_TYPES = word_set(
    "node bun bun-types deno jest mocha jasmine vitest vite next react react-dom"
    " @testing-library/jest-dom"
)
# So many files do not all forget the same import.
_MANY_FILES = 3


def is_unbound(file: SourceFile, name: str) -> bool:
    declared = _dependencies(file.index, file.folder)
    if name in globals_of("tests"):
        return _imports_its_test_functions(file) and name not in of_project(file.index).globals
    is_script = file.dialect == "js" and not file.fact(additions).is_module
    if is_script or declared & _AUTO_IMPORTERS or name in of_project(file.index).globals:
        return False
    if any(name in _words_of_settings(file.index, up) for up in folders_up(file.folder)):
        return False
    users = _users(file.index)[name]
    if _is_known_as_local(file, name):
        return users < _MANY_FILES or not _may_have_unseen_globals(file)
    return not (
        users >= _MANY_FILES or is_of_a_package(file, name) or _may_have_unseen_globals(file)
    )


def is_of_a_package(file: SourceFile, name: str) -> bool:
    """A package names its global types after itself, as in `Express.Request` and `JQuery`."""
    declared = map(_folded, _dependencies(file.index, file.folder))
    return name[0].isupper() and name.lower().startswith((*declared,))


def _folded(name: str) -> str:
    return re.split(r"[^a-z]", name.lower().removeprefix("@types/").lstrip("@"))[0] or "-"


@once
def _dependencies(index: Index, folder: str) -> set[str]:
    return {one for package in packages_above(index, folder) for one in package.dependencies}


@once
def _imports_its_test_functions(file: SourceFile) -> bool:
    """Whether its runner is one that supplies no globals unless it is told to."""
    index = file.index
    if not any(one.specifier in _IMPORTED_RUNNERS for one in file.fact(requests)):
        return False
    texts = [text for up in folders_up(file.folder) for text in settings_in(index, up)]
    texts += (
        s for one in packages_above(index, file.folder) for s in one.table("scripts").values()
    )
    texts += (str(config.option("types")) for config in configs_for(index, file.folder))
    # A shared preset may switch the globals on, and then other files rely on them.
    users = _users(index)
    return not (
        any(map(_TEST_GLOBALS.search, texts))
        or any(map(_GLOBAL_RUNNERS.search, _dependencies(index, file.folder)))
        or any(users[name] >= _MANY_FILES for name in globals_of("tests"))
    )


@once
def _words_of_settings(index: Index, folder: str) -> set[str]:
    """A bundler's `define` and a linter's `globals` have a global's name as a key."""
    linters = (
        join(folder, one)
        for one in index.children(folder)
        if one.startswith((".eslintrc", ".jshintrc", "biome.", ".oxlintrc"))
    )
    texts = [*settings_in(index, folder), *(index.read(path) or "" for path in linters)]
    kept = (
        text
        for text in texts
        if re.search(r"(?i)define|globals|ProvidePlugin|replace|inject", text)
    )
    return {word for text in kept for word in re.findall(r"""([\w$]+)[\w.]*["']?\s*[:=]""", text)}


def _own_files(index: Index) -> Iterator[SourceFile]:
    return (file for file in index.own_files if file.language == TYPESCRIPT)


@once
def _users(index: Index) -> Counter[str]:
    """How many files use each name without binding it."""
    return Counter(name for file in _own_files(index) for name in file.fact(references).names)


@once
def _importable(index: Index) -> set[str]:
    names = set(NODE_MODULES)
    for file in _own_files(index):
        offer = file.fact(exports)
        names.update(offer.values, offer.types, offer.renamed)
        names.update(name for one in file.fact(requests) for name in one.names)
    return names


def _is_known_as_local(file: SourceFile, name: str) -> bool:
    """Whether other files import it, or this one binds it or a near spelling somewhere."""
    if name in _importable(file.index):
        return True
    scopes = bindings(source_of(file))
    return bool(nearest_name(name, [*scopes.values.bindings, *scopes.types.bindings], 0.85))


@once
def _may_have_unseen_globals(file: SourceFile) -> bool:
    index, folder = file.index, file.folder
    if not packages_above(index, folder):
        return True
    if file.dialect == "js" and source_of(file).has(b"document.", b"window."):
        return True
    declared = _dependencies(index, folder)
    wanted = {one.removeprefix("@types/") for one in declared if one.startswith("@types/")}
    wanted -= {one.lstrip("@").replace("/", "__") for one in declared}
    for config in configs_for(index, folder):
        listed = strings(config.option("types"))
        wanted.update(split_package(one)[0] for one in listed if not one.startswith("."))
        places = [*config.places("include"), *config.places("files")]
        places += (join(config.folder, one) for one in listed if one.startswith("."))
        missing = (one for one in places if one.endswith(".d.ts") and "*" not in one)
        if config.is_unknown or any(
            not index.is_file(one) and "next-env" not in one for one in missing
        ):
            return True
    return bool((wanted | _referenced(index)) - _DESCRIBED_TYPES)


@once
def _referenced(index: Index) -> set[str]:
    """The packages that `/// <reference />` names, and the paths that lead nowhere."""
    return {
        split_package(value)[0] if kind == "types" else value
        for file in _own_files(index)
        for kind, value in file.fact(additions).references
        if kind == "types" or not index.is_file(join(file.folder, value))
    }
