"""Comparing file patterns, roughly: each tool has a dialect of its own."""

import re
from fnmatch import fnmatchcase

from .values import words_in

_MOST_CHOICES = 64
_NOT_SOURCE = words_in(
    "node_modules dist build out output target coverage htmlcov venv env site vendor vendored"
    " third_party generated gen pb2 pb min bundle __pycache__ egg eggs tmp temp cache public"
    " static assets fixtures __fixtures__ fixture testdata snap snapshots __snapshots__ lock"
    " json md svg css html yaml yml txt"
)
_CHECKED_DOT_NAMES = (".github", ".py", ".ts", ".js", ".go", ".rs")


def covers(wide: str, narrow: str) -> bool:
    """Whether all that `narrow` matches, `wide` does."""
    patterns = _choices(wide)
    return all(any(_matches(one, path) for one in patterns) for path in _choices(narrow))


def is_housekeeping(pattern: str) -> bool:
    """Whether it names output, caches or other people's code, which nobody means to check."""
    parts = [part for part in _plain(pattern).split("/") if part.strip(".*")]
    is_hidden = any(p.startswith(".") and not p.startswith(_CHECKED_DOT_NAMES) for p in parts)
    words = set(re.findall(r"\w+", pattern.lower().replace("_pb2", ".pb2")))
    return is_hidden or ".d.ts" in pattern or not words.isdisjoint(_NOT_SOURCE)


def leaf(pattern: str) -> str:
    """The last name in a pattern, which survives a move to another folder."""
    names = re.findall(r"[\w-]+(?=[^/]*$)", _plain(pattern).rstrip("/*"))
    return re.sub("[-_]", "", names[0]).lower().removesuffix("s") if names else pattern


def _plain(pattern: str) -> str:
    bare = re.sub(r"<rootDir>|\$\{configDir\}|[\\^$]", "", pattern).replace("/.*", "/*")
    return re.sub(r"^\.?/|/\*\*(?:/\*)?$|/\*?$", "", bare).replace("**/", "*").replace("**", "*")


def _choices(pattern: str) -> list[str]:
    choices = [""]
    for at, part in enumerate(re.split(r"\{([^{}]*)\}", _plain(pattern))):
        endings = part.split(",") if at % 2 else [part]
        choices = [start + end for start in choices for end in endings][:_MOST_CHOICES]
    return choices


def _matches(pattern: str, path: str) -> bool:
    if pattern in ("", ".", path):
        return True
    return fnmatchcase(path, pattern) or fnmatchcase(path, f"{pattern}/*")
