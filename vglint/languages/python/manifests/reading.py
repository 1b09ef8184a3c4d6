"""Choosing the reader of a manifest."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from vglint.index.index import Index
from vglint.languages.python.manifests.contents import Contents, MalformedError, Rows
from vglint.languages.python.manifests.pyproject import read_pipfile, read_pyproject
from vglint.languages.python.manifests.requirements import read_conda, read_requirements
from vglint.languages.toml_files import toml_file
from vglint.model.memo import once
from vglint.model.paths import join
from vglint.model.resolution import Manifest
from vglint.model.toml_text import load_toml

PROJECT_FILES = ("pyproject.toml", "setup.cfg", "setup.py")


def manifest(index: Index, path: str) -> Manifest:
    contents = contents_of(index, path)
    if contents.problem:
        return Manifest(problem=contents.problem.problem, problem_row=contents.problem.row)
    return Manifest(tuple(contents.dependencies))


@once
def contents_of(index: Index, path: str) -> Contents:
    if (text := index.read(path)) is None:
        return Contents(is_complete=False)
    try:
        return _read(index, path, text)
    except MalformedError as problem:
        return Contents(problem=problem)


@lru_cache(maxsize=1024)
def _pyproject(text: str, has_setup: bool) -> Contents:
    """A lasting process meets the same text after every edit."""
    return read_pyproject(load_toml(text), Rows(text), has_setup)


def _read(index: Index, path: str, text: str) -> Contents:
    folder, _, name = path.rpartition("/")
    if name in ("pyproject.toml", "pixi.toml", "Pipfile"):
        document, problem, row = toml_file(index, path)
        if problem:
            raise MalformedError(problem, row)
        if name == "pixi.toml":
            return replace(
                read_pyproject({"tool": {"pixi": document}}, Rows(text), False), governs=True
            )
        if name == "Pipfile":
            return read_pipfile(document, Rows(text))
        return _pyproject(text, index.is_file(join(folder, "setup.py")))
    if name.endswith((".yml", ".yaml")):
        return read_conda(text)
    if name not in PROJECT_FILES:
        return read_requirements(text)
    # Its parsers are slow to import, and most projects have neither file.
    from vglint.languages.python.manifests.setup_files import read_setup_cfg, read_setup_py

    if name == "setup.cfg":
        return read_setup_cfg(text)
    # Inside a package, it is an ordinary module.
    is_script = "setuptools" in text or "distutils" in text or "skbuild" in text
    return read_setup_py(text) if is_script else Contents()
