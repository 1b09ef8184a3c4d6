"""pyproject.toml and Pipfile."""

from collections.abc import Iterator

from vglint.languages.python.manifests.contents import (
    Contents,
    MalformedError,
    Rows,
    canonical,
    remote_source,
    strings_in,
)
from vglint.languages.python.manifests.requirements import add_line
from vglint.languages.toml_files import Table, string, table
from vglint.model.resolution import Dependency

_LISTED_BY_A_HOOK = "tool.hatch.metadata.hooks.*.dependencies"
_LISTS = (
    "project.dependencies",
    "project.optional-dependencies.*",
    "dependency-groups.*",
    "build-system.requires",
    "tool.uv.dev-dependencies",
    "tool.rye.dev-dependencies",
    "tool.pdm.dev-dependencies.*",
    "tool.flit.metadata.requires",
    "tool.flit.metadata.requires-extra.*",
    "tool.hatch.envs.*.dependencies",
    "tool.hatch.envs.*.extra-dependencies",
    "tool.hatch.build.hooks.*.dependencies",
    "tool.hatch.build.targets.*.hooks.*.dependencies",
    _LISTED_BY_A_HOOK,
    "tool.hatch.metadata.hooks.*.optional-dependencies.*",
    "tool.tox.*.deps",
    "tool.tox.env.*.deps",
)
_TABLES = (
    "tool.poetry.dependencies",
    "tool.poetry.dev-dependencies",
    "tool.poetry.group.*.dependencies",
    "tool.pixi.dependencies",
    "tool.pixi.pypi-dependencies",
    "tool.pixi.target.*.dependencies",
    "tool.pixi.target.*.pypi-dependencies",
    "tool.pixi.feature.*.dependencies",
    "tool.pixi.feature.*.pypi-dependencies",
)
_FILES = (
    "tool.setuptools.dynamic.dependencies.file",
    "tool.setuptools.dynamic.optional-dependencies.*.file",
    "tool.hatch.metadata.hooks.requirements_txt.files",
    "tool.hatch.metadata.hooks.requirements_txt.optional-dependencies",
)
_NOT_PIPFILE_PACKAGES = ("source", "requires", "scripts", "pipenv")


def read_pyproject(document: Table, rows: Rows, has_setup: bool) -> Contents:
    project, poetry = table(document, "project"), table(document, "tool", "poetry")
    if not isinstance(project.get("dependencies", []), list):
        raise MalformedError("`dependencies` is not a list", rows.of("dependencies", is_key=True))
    contents = Contents(
        name=string(project, "name") or string(poetry, "name"),
        python=string(project, "requires-python")
        or string(table(poetry, "dependencies"), "python"),
        governs=bool(project or "dependencies" in poetry),
        includes=strings_in(list(values_at(document, *_FILES))),
    )
    for path in (*_LISTS, *_TABLES):
        first = len(contents.dependencies)
        for listed in values_at(document, path):
            _add_table(contents, listed if path in _TABLES else None, rows)
            for entry in listed if isinstance(listed, list) else ():
                if isinstance(entry, str) and not contents.require(entry, rows.of(entry)):
                    add_line(contents, entry, rows.of(entry))
        contents.dependencies[first:] = (
            _placed(one, path, document) for one in contents.dependencies[first:]
        )
    if "dependencies" in strings_in(project.get("dynamic")):
        is_listed = "dependencies" in poetry or any(values_at(document, _LISTED_BY_A_HOOK))
        contents.is_complete &= bool(contents.includes or is_listed or has_setup)
    return contents


def _placed(dependency: Dependency, path: str, document: Table) -> Dependency:
    """With where it comes from, by the list that holds it and by uv's sources."""
    sources = {
        canonical(name): one for name, one in table(document, "tool", "uv", "sources").items()
    }
    source = sources.get(canonical(dependency.name))
    is_from_conda = "pixi" in path and "pypi" not in path
    return dependency._replace(
        source=dependency.source or remote_source(_address(table(source))),
        registry=None if source or is_from_conda else dependency.registry,
        is_locked=not path.startswith(("build-system", "tool.hatch", "tool.tox")),
    )


def read_pipfile(document: Table, rows: Rows) -> Contents:
    contents = Contents(governs=True)
    for category, packages in document.items():
        if category not in _NOT_PIPFILE_PACKAGES:
            _add_table(contents, packages, rows)
    return contents


def values_at(document: Table, *paths: str) -> Iterator[object]:
    """The values at dotted paths, in which `*` is any key."""
    for path in paths:
        level: list[object] = [document]
        for key in path.split("."):
            tables = [one for one in level if isinstance(one, dict)]
            if key == "*":
                level = [value for one in tables for value in one.values()]
            else:
                level = [one[key] for one in tables if key in one]
        yield from level


def _add_table(contents: Contents, packages: object, rows: Rows) -> None:
    for name, value in packages.items() if isinstance(packages, dict) else ():
        for entry in value if isinstance(value, list) else [value]:
            details = entry if isinstance(entry, dict) else {"version": entry}
            if name != "python":
                row = rows.of(name, is_key=True)
                contents.add(
                    name,
                    string(details, "version"),
                    row,
                    _address(details) or _other_place(details),
                )
                contents.extras += strings_in(details.get("extras"))


def _other_place(details: Table) -> str:
    return "." if {"path", "source", "index"} & details.keys() else ""


def _address(details: Table) -> str:
    return string(details, "git") or string(details, "url") or string(details, "file")
