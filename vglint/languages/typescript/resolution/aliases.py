"""Specifiers that a bundler, a test runner or a declaration may give a meaning.

Their settings are programs, so all that is learnt is that a name is not certainly absent.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

import msgspec

from vglint.index.index import Index, SourceFile
from vglint.index.tables import Table
from vglint.languages.typescript.packages import packages_above
from vglint.languages.typescript.resolution.exports import declared_modules
from vglint.languages.typescript.resolution.probing import probe
from vglint.languages.typescript.resolution.subpaths import split_package
from vglint.model.memo import once
from vglint.model.paths import folders_up, join
from vglint.syntax.dialects import TYPESCRIPT

_SETTINGS = re.compile(
    r"(?:.*[.-]conf(?:ig)?(?:\..*)?|(?:webpack|rollup|esbuild|vite|vitest|jest|gatsby)[.-].*"
    r"|config-overrides.*|build\..*|server|deno(?:\..*)?|import[-_]?map)\.(?:[cm]?[jt]s|jsonc?)"
    r"|(?i:imports)\.json|\.babelrc.*|index\.html"
)
_SETTINGS_FOLDERS = ("config", "configs", "build", "webpack", ".storybook", ".vitepress")
_PACKAGE_FIELDS = ("jest", "babel", "browser", "alias", "_moduleAliases", "react-native")
_REDIRECTS = re.compile(
    r"""[aA]lias|moduleNameMapper|[eE]xternal|resolveId|onResolve|[vV]irtual|remotes|fallback"""
    r"""|"imports"|"browser"|"react-native"|extraNodeModules"""
)
_SEARCHES = re.compile(
    r"\b(?:modules['\"]?\s*:\s*\[|modules\.(?:push|unshift)|root['\"]?\s*:\s*\[|modulePaths"
    r"|moduleDirectories|NODE_PATH)"
)
_IMPORTED = re.compile(r"""(?:\bfrom|\bimport\(?|\brequire\()\s*["'][^"'\n]*["']""")
_QUOTED_OR_KEY = re.compile(
    r"""(?:["'`]\^?|/\^)\(?([\w@~#$][\w@~#$./:-]*)|(?<![\w$])([\w$]++) ?:"""
)
_SEARCHED_FOLDERS = ("", "src", "app", "lib", "client", "app/javascript", "test", "tests")


def may_be_alias(index: Index, folder: str, specifier: str) -> bool:
    first, name = specifier.partition("/")[0], split_package(specifier)[0]
    dependencies = (one for above in packages_above(index, folder) for one in above.dependencies)
    if any(one.startswith(f"{first}/") for one in dependencies):
        first = name  # It is a scope of real packages, which settings name for many reasons.
    return (
        any(is_redirected(index, folder, key) for key in {specifier, name, first})
        or any(_is_on_search_path(index, up, specifier) for up in folders_up(folder))
        or any(probe(index, join(up, "__mocks__", specifier)) for up in folders_up(folder))
    )


def is_redirected(index: Index, folder: str, key: str) -> bool:
    """Whether settings that redirect imports have this word as a string or a key."""
    return any(key in _redirected_words(index, up) for up in folders_up(folder))


def is_declared(index: Index, specifier: str) -> bool:
    """Whether a `declare module` covers a specifier. A bare `*` would cover inventions too."""
    declared = _ambient_modules(index)
    patterns = (pattern.partition("*") for pattern in declared if "*" in pattern and pattern != "*")
    return specifier in declared or any(
        specifier.startswith(start) and specifier.endswith(end) for start, _, end in patterns
    )


def is_augmented(index: Index, specifier: str, name: str) -> bool:
    """Whether a `declare module` block of the same package, or of the project, adds a name."""
    package = split_package(specifier)[0]
    return any(
        name in names and (not package or split_package(declared)[0] in (package, ""))
        for declared, names in _ambient_modules(index).items()
    )


@Table
def _declaring_modules(file: SourceFile) -> Iterator[tuple[None, None]]:
    if file.dialect != "js" and file.fact(declared_modules):
        yield None, None


@once
def _ambient_modules(index: Index) -> dict[str, set[str]]:
    """The names that the project's `declare module` blocks give to each specifier."""
    found = defaultdict(set)
    own = (file for file, _ in _declaring_modules.find(index, TYPESCRIPT, None))
    for file in (*own, *index.foreign_files(TYPESCRIPT)):
        if file.dialect == "d.ts" or not (file.dialect == "js" or file.is_vendored):
            for specifier, names in file.fact(declared_modules).items():
                found[specifier].update(names)
    return dict(found)


@once
def _redirected_words(index: Index, folder: str) -> set[str]:
    texts = filter(_REDIRECTS.search, settings_in(index, folder))
    found = (match for text in texts for match in _QUOTED_OR_KEY.findall(text.replace("\\", "")))
    return {(quoted or key).rstrip("$/") for quoted, key in found}


def _is_on_search_path(index: Index, folder: str, specifier: str) -> bool:
    return any(
        probe(index, join(folder, below, specifier)) for below in _search_path(index, folder)
    )


@once
def _search_path(index: Index, folder: str) -> set[str]:
    texts = list(filter(_SEARCHES.search, settings_in(index, folder)))
    words = {word for text in texts for word in re.findall(r"\w[\w/-]*", text)}
    named = {word for word in words if index.is_folder(join(folder, word))}
    return named.union(_SEARCHED_FOLDERS) if texts else set()


@once
def settings_in(index: Index, folder: str) -> list[str]:
    texts = [_IMPORTED.sub("", index.read(path) or "") for path in _settings_files(index, folder)]
    for package in packages_above(index, folder)[:1]:
        if package.folder == folder:
            fields = {key: package.fields[key] for key in _PACKAGE_FIELDS if key in package.fields}
            texts.append(msgspec.json.encode(fields).decode())
            texts += (one for one in package.table("scripts").values() if "NODE_PATH" in one)
    return texts


def _settings_files(index: Index, folder: str) -> Iterator[str]:
    yield from (join(folder, name) for name in index.children(folder) if _SETTINGS.fullmatch(name))
    for name in _SETTINGS_FOLDERS:
        for child in index.children(join(folder, name)):
            if name.startswith(".") or name == "webpack" or _SETTINGS.fullmatch(child):
                yield join(folder, name, child)
