"""JSON files, with comments allowed, and pnpm's YAML. A value of the wrong type counts as empty."""

import re
from typing import Any, NamedTuple

import msgspec

from vglint.index.files import Files
from vglint.model.jsonc import load_jsonc
from vglint.model.memo import once


class Document(NamedTuple):
    value: object = None
    problem: str = ""
    problem_row: int = 1


@once
def json_at(files: Files, path: str) -> Document:
    if (text := files.read(path)) is None:
        return Document(problem="it is too large or cannot be opened")
    if path.endswith(".yaml"):
        return _from_yaml(text)
    try:
        value = msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        if path.rpartition("/")[2] == "package.json":
            return _malformed(text.encode(), error)
        return _with_comments(text)
    return _as_object(value)


def table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def strings(value: object) -> list[str]:
    """A string, or those of a list."""
    return [one for one in (value if isinstance(value, list) else [value]) if isinstance(one, str)]


def _from_yaml(text: str) -> Document:
    import yaml

    try:
        return Document(yaml.load(text, yaml.BaseLoader))
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        return Document(problem="it is not valid YAML", problem_row=mark.line + 1 if mark else 1)


def _with_comments(text: str) -> Document:
    try:
        return _as_object(load_jsonc(text))
    except (ValueError, RecursionError) as error:
        return _malformed(text.encode(), error)


def _as_object(value: object) -> Document:
    return Document(value) if isinstance(value, dict) else Document(problem="it is not an object")


def _malformed(data: bytes, error: Exception) -> Document:
    place = re.search(r"(?:byte|offset) (\d+)", str(error.args[0]))
    row = data.rstrip().count(b"\n", 0, int(place[1]) if place else len(data)) + 1
    return Document(problem="it is not valid JSON", problem_row=row)
