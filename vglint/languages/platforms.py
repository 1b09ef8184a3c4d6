"""What runtimes, bundlers and frameworks supply to code with no package of that name."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct
from tomli import loads

from vglint.index.index import Index


class Platform(Struct, frozen=True):
    packages: str = ""
    files: str = ""
    modules: str = ""
    folders: str = ""


def platforms_of(
    index: Index, folder: str, language: str, dependencies: Collection[str]
) -> Iterator[Platform]:
    """Those that the code in a folder may run on."""
    for one in _table()[language].values():
        is_declared = any(name in dependencies for name in one.packages.split())
        has_a_sign = any(any(index.above(folder, name)) for name in one.files.split())
        if is_declared or has_a_sign or not (one.packages or one.files):
            yield one


def is_supplied(
    index: Index, folder: str, language: str, dependencies: Collection[str], module: str
) -> bool:
    platforms = platforms_of(index, folder, language, dependencies)
    return any(_pattern(one.modules).match(module) for one in platforms if one.modules)


@cache
def _pattern(modules: str) -> re.Pattern[str]:
    names = (re.escape(name).replace(r"\*", ".*") for name in modules.split())
    return re.compile(f"(?:{'|'.join(names)})(?:/|$)")


@cache
def _table() -> dict[str, dict[str, Platform]]:
    text = (Path(__file__).parent / "data" / "platforms.toml").read_text(encoding="utf-8")
    return msgspec.convert(loads(text), dict[str, dict[str, Platform]])
