"""The standard library: typeshed's stubs, and our interpreter's sources for what those omit."""

import os
import sys
from functools import cache

from vglint.index.files import Files
from vglint.languages.python.names.versions import ANY_VERSION, Versions
from vglint.languages.python.resolution.modules import Home, Module, module_in
from vglint.languages.python.resolution.typeshed import module_lifetimes, stubs_folder
from vglint.model.memo import once

OLDEST_DESCRIBED = 10
"""Typeshed forgets the names that were removed before this minor version."""
_NOT_STANDARD = ("typing_extensions", "mypy_extensions")
_NEVER_READ = ("__main__", "test")


@once
def standard_module(environment: Files, name: str) -> Module | None:
    if name not in standard_names():
        return None
    folders = () if name in _NEVER_READ else (stubs_folder(), os.path.dirname(os.__file__))
    found = module_in(environment, Home.STANDARD, folders, name)
    return found or Module(name, Home.STANDARD, environment, is_open=True)


@cache
def standard_names() -> frozenset[str]:
    """The top-level modules of any version."""
    described = (
        name for name in module_lifetimes() if "." not in name and name not in _NOT_STANDARD
    )
    return frozenset({*described, *sys.stdlib_module_names, *_NEVER_READ})


def lifetime(module: Module) -> Versions:
    return (
        module_lifetimes().get(module.name, ANY_VERSION)
        if module.home is Home.STANDARD
        else ANY_VERSION
    )
