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
from vglint.languages.typescript.resolution.subpaths import split_package, types_package
from vglint.languages.typescript.resolution.tsconfig import configs_for
from vglint.languages.typescript.scopes import bindings
from vglint.languages.typescript.types.additions import additions, of_project
from vglint.languages.typescript.types.platform import globals_of
from vglint.languages.typescript.types.references import references
from vglint.model.errors import nearest_name
from vglint.model.memo import once
from vglint.model.paths import folders_up, join
from vglint.model.roles import Role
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
# Next.js writes these into a folder that is not committed.
_OF_NEXT = word_set("PageProps LayoutProps RouteContext")
_DECLARES_VALUES = re.compile(r"^@types/(?:dom|w3c|web|wicg)|globals|imports")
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
    if _loads_globals(file, name) or (name in _OF_NEXT and "next" in declared):
        return False
    users = _users(file.index)[name]
    if _is_known_as_local(file, name):
        # JavaScript need not declare the globals that a page's other scripts make.
        return users < _MANY_FILES or not (file.dialect == "js" or _may_be_unseen(file, name))
    return not (users >= _MANY_FILES or is_of_a_package(file, name) or _may_be_unseen(file, name))


def _loads_globals(file: SourceFile, name: str) -> bool:
    """Whether this very file asks a package for its global values, or for its types."""
    bare = (one.specifier for one in file.fact(requests) if not one.names)
    if any(split_package(one)[0] and _DECLARES_VALUES.search(one) for one in bare):
        return True
    types = (value for kind, value in file.fact(additions).references if kind == "types")
    return name[0].isupper() and not all(map(_is_described, types))


def _is_described(types: str) -> bool:
    return split_package(types.removeprefix("@types/"))[0] in _DESCRIBED_TYPES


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


def _may_be_unseen(file: SourceFile, name: str) -> bool:
    """Most packages that declare globals declare only types. Test runners declare values too."""
    index, folder = file.index, file.folder
    if not packages_above(index, folder):
        return True
    # An Astro page's scripts share their globals with its inline ones.
    if file.dialect in ("js", "astro") and source_of(file).has(
        b"document.", b"window.", b"customElements."
    ):
        return True
    sources = _unseen_sources(index, folder)
    if not name[0].islower() or Role.TEST in file.roles:
        return bool(sources)
    # The script of a service makes one object with a short name, such as `gtag` or `chrome`.
    is_short = (
        name.islower() and len(name) > 1 and any(one.startswith("@types/") for one in sources)
    )
    return is_short or any(
        _DECLARES_VALUES.search(one) or name.startswith(_folded(one)) for one in sources
    )


@once
def _unseen_sources(index: Index, folder: str) -> set[str]:
    """The packages and the missing files that the compiler would take globals from."""
    declared = _dependencies(index, folder)
    modules = {types_package(one) for one in declared | _imported_packages(index)}
    found = {one for one in declared if one.startswith("@types/")} - modules
    for config in configs_for(index, folder):
        found.update(one for one in strings(config.option("types")) if not one.startswith("."))
        listed = [*config.places("include"), *config.places("files")]
        listed += (join(config.folder, one) for one in strings(config.option("types")))
        files = (one for one in listed if one.endswith(".d.ts") and "*" not in one)
        found.update(one for one in files if not index.is_file(one) and "next-env" not in one)
        found.update(["globals of an unread config"] if config.is_unknown else [])
    home = packages_above(index, folder)[0].folder
    found.update(value for where, value in _referenced(index) if home in folders_up(where))
    return {one for one in found if not _is_described(one)}


@once
def _imported_packages(index: Index) -> set[str]:
    taken = (one for file in _own_files(index) for one in file.fact(requests))
    return {split_package(one.specifier)[0] for one in taken} - {""}


@once
def _referenced(index: Index) -> list[tuple[str, str]]:
    """Each package or missing path that a `/// <reference />` names, after its folder."""
    return [
        (file.folder, value)
        for file in _own_files(index)
        for kind, value in file.fact(additions).references
        if kind == "types" or not index.is_file(join(file.folder, value))
    ]
