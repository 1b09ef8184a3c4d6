"""What a file is for, by its name, its package and the conventions of web frameworks."""

from __future__ import annotations

import re

from vglint.index.index import Index, SourceFile
from vglint.languages.shipped import unless_shipped
from vglint.languages.typescript.packages import nearest_package, packages_above
from vglint.languages.typescript.regions import is_program
from vglint.languages.typescript.scripts import chore_files
from vglint.model.folders import roles_by_folder
from vglint.model.memo import once
from vglint.model.paths import join
from vglint.model.roles import Role

_TOOLS = (
    "astro|babel|commitlint|cypress|drizzle|esbuild|eslint|jest|karma|knip|metro|next|nuxt"
    "|playwright|postcss|prettier|rolldown|rollup|rspack|stylelint|svelte|tailwind|tsdown|tsup"
    "|vite|vitest|wdio|webpack"
)
# Matched against the whole of a lower-case name, less its suffix.
_BY_NAME = {
    Role.TEST: r"tests?|.*\.(?:tests?|spec|cy|e2e|mocks?|tst|(?:test|spec)-d|(?:e2e|int)-spec)"
    r"(?:\..*)?|.*_test|setup[-_.]?(?:tests?|jest|vitest)(?:\..*)?"
    r"|(?:.*\.)?test(?:s|ing)?[-_.]?(?:utils?|helpers?|setup)|(?:jest|vitest)[-_.]?setup.*",
    Role.TEST | Role.FIXTURE: r".*\.fixtures?",
    Role.EXAMPLE: r".*\.(?:stories|story|examples?|demo)|examples?",
    Role.BENCHMARK: r"(?:.*[._])?bench|(?:.*\.)?benchmarks?",
    Role.TOOLING: rf"\..*|(?:gulp|grunt|danger|jake|knex|plop)file(?:\..*)?"
    r"|(?:docusaurus|webpack)\..*"
    rf"|(?:{_TOOLS})\.(?:.*\.)?(?:config|conf|workspace)(?:\..*)?",
    Role.GENERATED: r".*[._-]generated(?:\.d)?|.*\.gen(?:\.d)?|.*[._]pb(?:\.d)?|next-env\.d",
    Role.VENDORED: r".*\.min",
    Role.CLI: r"(?:.*[._-])?cli",
}
_NAMES = re.compile("|".join(f"({pattern})" for pattern in _BY_NAME.values()))
_ROLE_OF_GROUP = dict(enumerate(_BY_NAME, 1))
_CONFIG = re.compile(r"\.conf(?:ig)?\.")

_BY_FOLDER = {
    Role.TEST: "test-d __typetests__ __tests_dts__ typetests dts-test __e2e__",
    Role.EXAMPLE: "__stories__ __examples__",
    Role.BENCHMARK: "__benchmarks__ __bench__",
    Role.TOOLING: ".vscode .changeset .devcontainer .claude",
    Role.CLI: "cli",
}
_ROLE_OF_FOLDER = {name: role for role, names in _BY_FOLDER.items() for name in names.split()}
_AT_PACKAGE_ROOT = {"bin": Role.CLI, "build": Role.TOOLING, "prisma": Role.TOOLING}
_END_TO_END_RUNNERS = ("playwright.config.ts", "playwright.config.js")

_WEB_FRAMEWORKS = {"next", "nuxt", "astro", "gatsby", "expo", "vue", "svelte", "solid-js"}
_WEB_FRAMEWORKS |= {"react", "preact", "@angular/core", "@sveltejs/kit", "@remix-run/react"}
_ROUTERS = {"app", "pages", "routes"}
_SERVED = {"src", "public", "static", "assets"}
_FEATURE_NAMES = {"scripts", "script", "docs", "doc", "playground", "tutorial", "tutorials"}
_ROUTE_FILES = {"page", "layout", "route", "+page", "+layout", "+server"}
_MAY_MISLEAD = Role.EXAMPLE | Role.BENCHMARK | Role.TOOLING | Role.TEST


def roles(file: SourceFile, by_folder: Role) -> Role:
    index = file.index
    found = by_folder
    if by_folder & _MAY_MISLEAD and not file.fact(is_program):
        is_route = file.name.partition(".")[0] in _ROUTE_FILES
        found = by_folder & ~_MAY_MISLEAD | _without_feature_names(index, file.folder, is_route)
        found = unless_shipped(file, found)
    if match := _NAMES.fullmatch(file.name.rpartition(".")[0].lower()):
        found |= _ROLE_OF_GROUP[match.lastindex or 0]
    if _is_chore(file):
        found |= Role.TOOLING
    if file.fact(is_program):
        found |= Role.CLI
    return found | _by_package(index, file.folder)


def _is_chore(file: SourceFile) -> bool:
    """Deeper in a package, `x.config.ts` holds the product's own settings."""
    index = file.index
    if _CONFIG.search(file.name) and file.folder == _package_folder(index, file.folder):
        return True
    return any(file.path in chore_files(index, one) for one in packages_above(index, file.folder))


@once
def _by_package(index: Index, folder: str) -> Role:
    package = nearest_package(index, folder)
    found = Role.CLI if package and package.has_commands else Role.NONE
    for segment in folder.split("/"):
        found |= _ROLE_OF_FOLDER.get(segment, Role.NONE)
    root = _package_folder(index, folder)
    if "playwright" in root and any(join(root, one) in index.paths for one in _END_TO_END_RUNNERS):
        found |= Role.TEST
    top = folder.removeprefix(root).lstrip("/").partition("/")[0]
    return found | _AT_PACKAGE_ROOT.get(top, Role.NONE)


@once
def _without_feature_names(index: Index, folder: str, is_route: bool) -> Role:
    """The roles of a folder, less those of segments that name a URL or a feature of a web app."""
    root = _package_folder(index, folder)
    top, *below = folder.removeprefix(root).lstrip("/").split("/")
    if top not in _SERVED | _ROUTERS or not _is_web_app(index, root):
        return roles_by_folder(folder) & _MAY_MISLEAD
    found = roles_by_folder(root)
    in_router = not _ROUTERS.isdisjoint((top, *below[:1]))
    for segment in below:
        role = roles_by_folder(segment)
        if in_router:
            # Tests may sit beside routes, but `app/test/page.tsx` is served.
            found |= Role.NONE if is_route and "_" not in segment else role & Role.TEST
        elif segment not in _FEATURE_NAMES:
            found |= role
    return found & _MAY_MISLEAD


def _is_web_app(index: Index, root: str) -> bool:
    package = nearest_package(index, root)
    if package and not _WEB_FRAMEWORKS.isdisjoint(package.dependencies):
        return True
    return any(join(root, folder, "index.html") in index.paths for folder in ("", *_SERVED))


def _package_folder(index: Index, folder: str) -> str:
    package = nearest_package(index, folder)
    return package.folder if package else ""
