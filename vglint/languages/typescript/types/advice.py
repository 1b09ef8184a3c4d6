"""How to bring in a name that TypeScript code uses without binding it."""

import posixpath

from vglint.index.index import SourceFile
from vglint.languages.typescript.resolution.exports import exports
from vglint.languages.typescript.resolution.platforms import NODE_MODULES
from vglint.languages.typescript.resolution.probing import CODE_SUFFIX
from vglint.languages.typescript.resolution.requests import requests
from vglint.languages.typescript.resolution.resolver import is_relative
from vglint.languages.typescript.types.platform import module_names
from vglint.syntax.dialects import TYPESCRIPT

HABITS = {
    "True": "true",
    "False": "false",
    "None": "null",
    "nil": "null",
    "append": "push add",
    "add": "push set",
    "push": "add",
    "contains": "includes has",
    "includes": "has",
    "has": "includes",
    "len": "length size",
    "length": "size",
    "size": "length",
    "count": "length size",
    "remove": "delete splice",
    "put": "set",
    "strip": "trim",
    "lower": "toLowerCase",
    "upper": "toUpperCase",
    "items": "entries",
}
_OFTEN_TAKEN_FROM = ("path", "fs", "fs/promises", "url", "crypto", "os", "child_process", "util")


def import_advice(file: SourceFile, name: str) -> str:
    """The project's own definition comes first, then its habit, then Node's modules."""
    others = [one for one in file.index.own_files if one.language == TYPESCRIPT and one is not file]
    for other in sorted(
        others, key=lambda one: -len(posixpath.commonprefix([one.path, file.path]))
    ):
        offer = other.fact(exports)
        is_default = offer.renamed.get(name) == "default"
        is_own = name in offer.values | offer.types and not offer.listed.get(name, ("",))[0]
        if is_default or is_own:
            return _statement(name if is_default else f"{{ {name} }}", _specifier(file, other))
    taken = (one for other in [file, *others] for one in other.fact(requests) if name in one.names)
    standard = (f"node:{one}" for one in _OFTEN_TAKEN_FROM if name in module_names(one))
    if name in NODE_MODULES:
        return _statement(name, f"node:{name}")
    specifiers = (one.specifier for one in taken if not is_relative(one.specifier))
    specifier = next(specifiers, "") or next(standard, "")
    return specifier and _statement(f"{{ {name} }}", specifier)


def _statement(names: str, specifier: str) -> str:
    return f'add `import {names} from "{specifier}"`'


def _specifier(file: SourceFile, other: SourceFile) -> str:
    """With a suffix if the file's other imports have one."""
    path = posixpath.relpath(f"/{CODE_SUFFIX.sub('', other.path)}", f"/{file.folder}")
    own = (one.specifier for one in file.fact(requests) if is_relative(one.specifier))
    suffix = next(filter(None, map(CODE_SUFFIX.search, own)), [""])[0]
    return f"{'' if path.startswith('../') else './'}{path}{suffix}"
