"""The packages that lock files pin, and that scripts install with no manifest."""

from __future__ import annotations

import re

from vglint.index.index import Index
from vglint.languages.python.manifests.contents import canonical, strings_in
from vglint.languages.python.manifests.pyproject import values_at
from vglint.languages.python.resolution.distributions import possible_modules, with_companions
from vglint.languages.toml_files import toml_file
from vglint.model.memo import once
from vglint.model.paths import folders_up, join

_TOML_ENTRY = r'(?m)^name = "([\w.-]+)"'
_LOCK_FILES = {
    "uv.lock": _TOML_ENTRY,
    "poetry.lock": _TOML_ENTRY,
    "pdm.lock": _TOML_ENTRY,
    "pylock.toml": _TOML_ENTRY,
    "Pipfile.lock": r'"([\w.-]+)": \{',
    "requirements.lock": r"(?m)^([\w.-]+)==",
    "requirements-dev.lock": r"(?m)^([\w.-]+)==",
    "conda-lock.yml": r"(?m)^- name: ([\w.-]+)",
}
_SCRIPT = r"Dockerfile|Makefile|[jJ]ustfile|noxfile\.py|\.(?:sh|ya?ml)$"
_INSTALL = (
    r"(?:(?:pip3?|conda|mamba)(?: -\w+)* install|uv add|session\.install\(|--with )"
    r"((?:\\\n|[^\n&;|])*)"
)
_TOX_DEPENDENCIES = r"(?m)^deps\s*=(.*(?:\n[ \t]+.*)*)"
# A host such as Home Assistant or Odoo installs what each of its plugins lists.
_PLUGIN_MANIFEST = r"^_*manifest_*\.(?:py|json)$|^fastmcp\.json$"
_PLUGIN_DEPENDENCIES = (
    r"""(?:dependencies|requirements)["']?\s*[=:]\s*[(\[{]((?:"[^"]*"|'[^']*'|[^"')\]])*)"""
)
_RECIPES = {
    _SCRIPT: _INSTALL,
    r"^tox\.ini$": _TOX_DEPENDENCIES,
    _PLUGIN_MANIFEST: _PLUGIN_DEPENDENCIES,
}
_ENVIRONMENTS = {
    "hatch.toml": ("envs.*.dependencies", "envs.*.extra-dependencies"),
    "tox.toml": ("*.deps", "env.*.deps"),
}


@once
def locked(index: Index, folder: str) -> frozenset[str]:
    """The modules of the packages that a folder's lock files pin, squashed."""
    names: set[str] = set()
    for name, pattern in _LOCK_FILES.items():
        if index.is_file(path := join(folder, name)):
            names.update(re.findall(pattern, index.read(path) or ""))
    return frozenset().union(*(possible_modules(canonical(name)) for name in names))


@once
def installed_by_recipes(index: Index, folder: str) -> frozenset[str]:
    """The same for Hatch, tox, nox, Dockerfiles, Makefiles, CI and plugins, around a folder."""
    folders = (*folders_up(folder), ".github/workflows")
    return frozenset().union(*(_installed_in(index, one) for one in folders))


@once
def _installed_in(index: Index, folder: str) -> frozenset[str]:
    listed: list[str] = []
    for recipe, pattern in _RECIPES.items():
        for name in filter(re.compile(recipe).search, index.children(folder)):
            listed += re.findall(pattern, index.read(join(folder, name)) or "")
    for name, keys in _ENVIRONMENTS.items():
        if index.is_file(path := join(folder, name)):
            document, _, _ = toml_file(index, path)
            listed += strings_in(list(values_at(document, *keys)))
    return frozenset().union(*map(possible_modules, with_companions(_names_in(listed))))


def installed_by_commands(text: str) -> set[str]:
    return _names_in(re.findall(_INSTALL, text))


def _names_in(listed: list[str]) -> set[str]:
    words = re.findall(r"(?<![\w./-])[A-Za-z][\w.-]*", re.sub("#.*", "", "\n".join(listed)))
    return set(map(canonical, words))
