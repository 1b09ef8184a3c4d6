"""Where a project keeps its modules."""

from __future__ import annotations

import re

from vglint.index.index import Index
from vglint.index.layout import Layout
from vglint.languages.python.manifests.contents import canonical, strings_in
from vglint.languages.python.manifests.pyproject import values_at
from vglint.languages.python.manifests.reading import PROJECT_FILES, contents_of
from vglint.languages.toml_files import toml_document
from vglint.model.memo import once
from vglint.model.paths import folders_up, join

_USUAL_ROOTS = ("src", "lib", "python")
_PYTEST_SETTINGS = ("tool.pytest.ini_options.pythonpath", "tool.pytest.pythonpath")
_ROOT_SETTINGS = (
    "tool.setuptools.package-dir.",
    "tool.setuptools.packages.find.where",
    "tool.hatch.build.sources",
    "tool.hatch.build.targets.wheel.sources",
    "tool.pdm.build.package-dir",
    "tool.maturin.python-source",
    "tool.uv.build-backend.module-root",
    "tool.mypy.mypy_path",
    "tool.pyright.extraPaths",
)
_INI_FILES = ("pytest.ini", "tox.ini", "setup.cfg", "mypy.ini")
_FOLDER = r"[\w./-]+"


def places(index: Index) -> dict[str, list[str]]:
    """For each name, the folders that hold a module so called, or a folder with Python in it."""
    return _places(index.layout)


@once
def _places(layout: Layout) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    seen = {""}
    for path in layout.paths:
        if path.endswith((".py", ".pyi", ".pyx", ".so", ".pyd")):
            folder, _, name = path.rpartition("/")
            found.setdefault(name.partition(".")[0], []).append(folder)
            while folder not in seen:
                seen.add(folder)
                folder, _, name = folder.rpartition("/")
                found.setdefault(name, []).append(folder)
    return found


def import_name(index: Index, path: str) -> str:
    """The dotted name of a module's file, from the nearest folder that is surely on the path."""
    folder = path.rpartition("/")[0]
    packages = [one for one in folders_up(folder) if one and is_package(index, one)]
    project = next((one for one in folders_up(folder) if is_project(index, one)), "")
    roots = [one for one in roots_at(index, project) if one in folders_up(folder)]
    root = packages[-1].rpartition("/")[0] if packages else max(roots, key=len, default="")
    name = re.sub(r"(?:/__init__)?\.py\w?$", "", path.removeprefix(root))
    return name.strip("/").replace("/", ".")


def holds_python(index: Index, folder: str) -> bool:
    parent, _, name = folder.rpartition("/")
    return not folder or parent in places(index).get(name, ())


def is_package(index: Index, folder: str) -> bool:
    return "__init__.py" in index.children(folder)


def is_project(index: Index, folder: str) -> bool:
    children = index.children(folder)
    return "pyproject.toml" in children or (
        not is_package(index, folder) and any(name in children for name in PROJECT_FILES)
    )


@once
def search_path(index: Index, folder: str) -> list[str]:
    """The folders that a file's absolute imports may start from, nearest first."""
    roots: list[str] = []
    for above in folders_up(folder):
        if not above or is_project(index, above) or not is_package(index, above):
            roots += roots_at(index, above)
        else:
            roots += pytest_roots(index, above)
        if is_project(index, above):
            # What lies in `src/` without an `__init__.py` is a namespace package, and no root.
            sources = tuple(f"{root}/" for root in roots_at(index, above)[1:])
            roots = [
                one for one in roots if one in roots_at(index, above) or not one.startswith(sources)
            ]
    return list(dict.fromkeys(roots))


@once
def roots_at(index: Index, folder: str) -> list[str]:
    """A folder, and the source folders that it has or names."""
    usual = [join(folder, name) for name in _USUAL_ROOTS]
    named = [join(folder, one) for one in _configured_roots(index, folder)]
    roots = [
        folder,
        *named,
        *pytest_roots(index, folder),
        *(one for one in usual if not is_package(index, one)),
    ]
    return [root for root in dict.fromkeys(roots) if index.is_folder(root)]


def _configured_roots(index: Index, folder: str) -> list[str]:
    document = toml_document(index, join(folder, "pyproject.toml"))
    roots = strings_in(list(values_at(document, *_ROOT_SETTINGS)))
    for listed in values_at(document, "tool.poetry.packages"):
        for package in listed if isinstance(listed, list) else ():
            roots += strings_in(package.get("from")) if isinstance(package, dict) else ()
    packages = strings_in(list(values_at(document, "tool.hatch.build.targets.wheel.packages")))
    roots += [package.rpartition("/")[0] for package in packages]
    roots += _ini_values(index, folder, "where|mypy_path|package_dir")
    roots += re.findall(
        r"""["']{2}\s*:\s*["'](.+?)["']""", index.read(join(folder, "setup.py")) or ""
    )
    return [one for listed in roots for one in re.findall(_FOLDER, listed)]


@once
def pytest_roots(index: Index, folder: str) -> list[str]:
    """What the `pythonpath` setting in a folder puts at the front of the path."""
    document = toml_document(index, join(folder, "pyproject.toml"))
    listed = strings_in(list(values_at(document, *_PYTEST_SETTINGS)))
    listed += _ini_values(index, folder, "python_?paths?")
    return [join(folder, one) for one in re.findall(_FOLDER, " ".join(listed))]


def _ini_values(index: Index, folder: str, keys: str) -> list[str]:
    texts = filter(None, (index.read(join(folder, name)) for name in _INI_FILES))
    pattern = rf"(?m)^(?:{keys})[ \t]*=(.*(?:\n[ \t]+.*)*)"
    return [value for text in texts for value in re.findall(pattern, text)]


@once
def projects_with(index: Index, name: str) -> dict[str, str]:
    """The source folders that offer a top-level module, each with its project's folder."""
    offered = {}
    for root in sorted(set(places(index).get(name, ()))):
        project = next((one for one in folders_up(root) if is_project(index, one)), None)
        if project is not None and root in roots_at(index, project):
            offered[root] = project
    return offered


@once
def distribution_at(index: Index, folder: str) -> str:
    paths = (join(folder, name) for name in PROJECT_FILES)
    names = (contents_of(index, path).name for path in paths if index.is_file(path))
    return canonical(next(filter(None, names), folder.rpartition("/")[2]))
