"""The secrets in a project's own credential files, such as `.env`."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from io import StringIO
from pathlib import Path
from urllib.parse import unquote

from vglint.model.text import decode
from vglint.secrets.files import DOTENV, holds_credentials
from vglint.secrets.known import also_masking, is_distinct, is_secret_setting
from vglint.secrets.redaction import secrets_in
from vglint.secrets.texture import looks_random

_DEEPEST = 2
"""As deep as `apps/web/.env`."""
_MOST_FOLDERS = 400
_MOST_BYTES = 2**18
_MAY_HOLD_THEM = re.compile(r"(?i)^\.|env|secret|credential|account|\.(?:key|tfvars)$")
_ALSO_PRIVATE = re.compile(r"\.envrc|.*\.tfvars|(?:secrets?|credentials)\.(?:json|toml|ya?ml)")
_NOT_ENTERED = ("node_modules", "target", "vendor", "venv", "build", "dist", "tests", "testdata")
_SAMPLES = (".env.example", ".env.sample", ".env.template")
_NAMES_NO_SECRET = re.compile(r"(?i)public|(?:^|_)(?:id|name|host|sha|commit|version|bucket)$")


def stored_secrets(root: Path, cwd: Path) -> set[str]:
    """From the folders near the project's root, and those around the agent."""
    around = [folder for folder in (cwd, *cwd.parents) if folder.is_relative_to(root)]
    folders = dict.fromkeys([*map(str, around), *_near_top(str(root))])
    values: set[str] = set()
    for folder in folders:
        for name in _listing(folder)[1]:
            if _ALSO_PRIVATE.fullmatch(name) or holds_credentials(Path(folder, name)):
                values |= _values_in(Path(folder, name))
    return values


def _near_top(root: str) -> list[str]:
    found, level = [root], [root]
    for _ in range(_DEEPEST):
        level = [inner for folder in level for inner in _listing(folder)[0]][:_MOST_FOLDERS]
        found += level
    return found[:_MOST_FOLDERS]


def _listing(folder: str) -> tuple[list[str], list[str]]:
    try:
        status = os.stat(folder)
        return _listed(folder, status.st_mtime_ns, status.st_size)
    except (OSError, ValueError):
        return [], []


@lru_cache(maxsize=2 * _MOST_FOLDERS)
def _listed(folder: str, *_stamp: int) -> tuple[list[str], list[str]]:
    """Its folders, and the names of the files that deserve a closer look."""
    _, folders, files = next(os.walk(folder), ("", [], []))
    entered = (name for name in sorted(folders) if name[0] != "." and name not in _NOT_ENTERED)
    return [os.path.join(folder, name) for name in entered], [*filter(_MAY_HOLD_THEM.search, files)]


def _values_in(path: Path) -> set[str]:
    """What the example beside it holds too is no secret, and stands all over the docs."""
    is_dotenv = bool(DOTENV.fullmatch(path.name)) or path.name == ".envrc"
    samples = "\n".join(_text(path.with_name(name)) for name in _SAMPLES) if is_dotenv else ""
    return {value for value in _secrets(_text(path), is_dotenv) if value not in samples}


def _text(path: Path) -> str:
    with suppress(OSError):
        if path.is_file() and path.stat().st_size <= _MOST_BYTES:
            return decode(path.read_bytes())
    return ""


@lru_cache(maxsize=64)
def _secrets(text: str, is_dotenv: bool) -> frozenset[str]:
    with also_masking(tuple):
        values = {*secrets_in(text), *(_settings(text) if is_dotenv else ())}
    return frozenset(filter(is_distinct, (*values, *map(unquote, values))))


def _settings(text: str) -> Iterator[str]:
    from dotenv.parser import parse_stream

    for binding in parse_stream(StringIO(text)):
        name, value = binding.key or "", binding.value or ""
        is_made = re.fullmatch(r"[\w+/=.-]{20,}", value) and looks_random(value[:200])
        if is_secret_setting(name, value) or (is_made and not _NAMES_NO_SECRET.search(name)):
            yield value
