"""The project's virtual environment, read as text."""

from __future__ import annotations

import re

from vglint.index.environment import Environment
from vglint.languages.python.manifests.contents import canonical
from vglint.languages.python.resolution.declared import Declared
from vglint.languages.python.resolution.modules import Home, Module, module_in
from vglint.model.memo import once
from vglint.model.paths import folders_up, join

_USUAL_FOLDERS = (".venv", "venv", "env", ".env", ".pixi/envs/default")


@once
def site_packages(environment: Environment, declared: Declared) -> str | None:
    for folder in folders_up(declared.manifest.rpartition("/")[0]):
        for name in _USUAL_FOLDERS:
            if site := _site_in(environment, join(folder, name)):
                return site
    # The active environment may be another project's, with other versions, or vglint's own.
    for variable in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        site = (prefix := environment.variable(variable)) and _site_in(environment, prefix)
        if site and any(_is_from_a_folder(environment, site, name) for name in declared.built):
            return site
    return None


def _site_in(environment: Environment, prefix: str) -> str | None:
    if not environment.is_folder(prefix):
        return None
    libraries = [f"lib/{name}" for name in environment.children(f"{prefix}/lib")]
    sites = (f"{prefix}/{library}/site-packages" for library in (*libraries, "Lib"))
    return next(filter(environment.is_folder, sites), None)


def _is_from_a_folder(environment: Environment, site: str, distribution: str) -> bool:
    record = _records(environment, site).get(distribution)
    return bool(record) and "dir_info" in (environment.read(f"{record}/direct_url.json") or "")


@once
def installed_module(environment: Environment, site: str, name: str) -> Module | None:
    module = module_in(environment, Home.INSTALLED, [site], name)
    if module:
        module.is_open |= module.is_namespace
    return module


def is_installed(environment: Environment, site: str, distribution: str) -> bool:
    return distribution in _records(environment, site)


def is_linked(environment: Environment, site: str, name: str) -> bool:
    """Whether an editable install, which lives outside the environment, provides a module."""
    for entry in environment.children(site):
        if entry.endswith(".pth") or entry.startswith("__editable__"):
            text = environment.read(f"{site}/{entry}") or ""
            folders = [
                join(site, line) for line in text.splitlines() if line.startswith(("/", "."))
            ]
            if f"'{name}':" in text or module_in(environment, Home.INSTALLED, folders, name):
                return True
    return False


@once
def modules_of(environment: Environment, site: str, distribution: str) -> frozenset[str]:
    """The top-level modules that a distribution installed; for one with none, those it requires."""
    own = _own_modules(environment, site, distribution)
    record = _records(environment, site).get(distribution)
    if own or not record:
        return own
    required = re.findall(
        r"(?m)^Requires-Dist: ([\w.-]+)", environment.read(f"{record}/METADATA") or ""
    )
    return frozenset().union(*(_own_modules(environment, site, canonical(one)) for one in required))


def _own_modules(environment: Environment, site: str, distribution: str) -> frozenset[str]:
    if not (record := _records(environment, site).get(distribution)):
        return frozenset()
    listed = environment.read(f"{record}/top_level.txt") or ""
    files = environment.read(f"{record}/RECORD") or ""
    found = re.findall(r"(?m)^(\w+)(?:/|(?:\.[\w-]+)?\.(?:py|so|pyd),)", files)
    return frozenset((*listed.split(), *found))


@once
def _records(environment: Environment, site: str) -> dict[str, str]:
    names = (one for one in environment.children(site) if one.endswith((".dist-info", ".egg-info")))
    return {canonical(one.rpartition(".")[0].partition("-")[0]): f"{site}/{one}" for one in names}
