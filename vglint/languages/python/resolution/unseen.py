"""The reasons why a module that has no file may exist all the same."""

from __future__ import annotations

import re
from collections.abc import Iterable

from vglint.index.index import Index
from vglint.languages.python.manifests.contents import canonical
from vglint.languages.python.resolution.declared import declared_anywhere
from vglint.languages.python.resolution.layout import places
from vglint.languages.python.resolution.modules import Home, Module, module_in, submodule_names
from vglint.model.errors import nearest_name
from vglint.model.memo import once
from vglint.model.paths import folders_up, join

_GENERATED_ENDINGS = ("_pb2", "_pb2_grpc")
_BUILD_SCRIPTS = ("setup.py", "build.py", "hatch_build.py", "CMakeLists.txt", "meson.build")
_BUILD_SETTING = (
    r"""(?m)(?:module-name|version[-_]?file\w*|write[-_]to|target|\{\s*name|^file)\s*=(.*)"""
)


@once
def may_have_submodule(index: Index, module: Module, name: str) -> bool:
    if (module.is_open and not _is_misspelt(module, name)) or _makes_modules(module):
        return True
    if module.home is Home.STANDARD:
        return name.startswith("_") or not module.has_stub
    if module.home is Home.INSTALLED:
        return False
    own_name = module.name.rpartition(".")[2]
    # Another part of a namespace package, or a package of the same name that comes first.
    is_rivalled = module.is_namespace or own_name in ("tests", "test")
    if is_rivalled and any(
        f"/{one}".endswith(f"/{own_name}") for one in places(index).get(name, ())
    ):
        return True
    if module.is_namespace:
        prefix = canonical(f"{module.name}.{name}.")
        if any(f"{one}-".startswith(prefix) for one in declared_anywhere(index)):
            return True
    return may_appear(index, module.folders, name) or _is_registered_by_rust(index, module, name)


def _is_registered_by_rust(index: Index, module: Module, name: str) -> bool:
    """An extension adds its submodules to `sys.modules` under their dotted names."""
    if not any(_is_compiled(index, folder) for folder in module.folders):
        return False
    texts = (index.read(path) or "" for path in index.paths if path.endswith(".rs"))
    return any(f'"{module.name}.{name}"' in text for text in texts)


def _is_misspelt(module: Module, name: str) -> bool:
    """Another distribution's part of a namespace is hardly named almost as one of ours is."""
    if module.home is not Home.PROJECT or not module.is_namespace or name[-1].isdigit():
        return False
    return nearest_name(name, submodule_names(module), 0.85) is not None


def may_appear(index: Index, folders: Iterable[str], name: str) -> bool:
    """Whether a build makes the module in one of these folders, or git ignores it there."""
    return name.endswith(_GENERATED_ENDINGS) or any(
        _may_appear_in(index, folder, name) for folder in folders
    )


@once
def _may_appear_in(index: Index, folder: str, name: str) -> bool:
    return (
        any(name in _built_names(index, above) for above in folders_up(folder))
        or (name.startswith("_") and _is_compiled(index, folder))
        or _is_built_on_disk(index, folder, name)
        or index.may_hide(join(folder, f"{name}.py"))
        or index.may_hide(join(folder, name, "__init__.py"))
    )


def _is_built_on_disk(index: Index, folder: str, name: str) -> bool:
    found = module_in(index.environment, Home.INSTALLED, [folder], name)
    return found is not None and found.is_open


def _makes_modules(module: Module) -> bool:
    return module.home is not Home.STANDARD and any(
        names is None or names.makes_modules
        for one in module.lineage()
        for _, names in one.namespaces()
    )


def _is_compiled(index: Index, folder: str) -> bool:
    signs = ("Cargo.toml", "CMakeLists.txt", "meson.build")
    return any(sign in index.children(above) for above in folders_up(folder) for sign in signs)


@once
def _built_names(index: Index, folder: str) -> frozenset[str]:
    """The words with which the build files in a folder may name a module that they make."""
    texts = re.findall(_BUILD_SETTING, index.read(join(folder, "pyproject.toml")) or "")
    texts += re.findall(_BUILD_SETTING, index.read(join(folder, "setup.cfg")) or "")
    texts += re.findall(r"\[lib\][^\[]*?name\s*=(.*)", index.read(join(folder, "Cargo.toml")) or "")
    for name in _BUILD_SCRIPTS:
        script = index.read(join(folder, name)) or ""
        pattern = (
            r"(?:Extension|_module|_library|write_to|version_file)\W{1,80}(?:name\W+)?([\w./]+)"
        )
        texts += re.findall(pattern, script) + re.findall(r"/(_?version)\.py", script)
    return frozenset(re.findall(r"\w+", " ".join(texts)))
