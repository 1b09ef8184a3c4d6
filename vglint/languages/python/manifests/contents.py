"""What the readers of every form of manifest fill in."""

import re
from dataclasses import dataclass, field

from vglint.model.resolution import Dependency

_REQUIREMENT = re.compile(
    r"(?P<name>[A-Za-z0-9][\w.-]*+)\s*+(?:\[(?P<extras>[^\]]*)\])?\s*+"
    r"(?:@\s*(?P<address>\S+)|(?P<version>[(<>=!~][^;]*))?\s*(?:;.*)?"
)
_CREDENTIALS = re.compile(r"(?<=//)[^/]*@|\?[^#]*")


class MalformedError(Exception):
    def __init__(self, problem: str, row: int = 1) -> None:
        self.problem = problem
        self.row = row


@dataclass
class Contents:
    dependencies: list[Dependency] = field(default_factory=list)
    extras: list[str] = field(default_factory=list)
    """Those asked of dependencies. An extra is often named for the package that it adds, or
    ends that package's name."""
    includes: list[str] = field(default_factory=list)
    """Requirements files, relative to the manifest's folder."""
    name: str = ""
    """The distribution that it builds."""
    python: str = ""
    """The constraint on Python's version."""
    governs: bool = False
    """Whether it claims to list what the code needs, unlike a list of tools."""
    is_complete: bool = True
    problem: MalformedError | None = None

    def require(self, requirement: str, row: int) -> bool:
        """Add a requirement in the form of PEP 508, if that is what it is."""
        match = _REQUIREMENT.fullmatch(requirement.strip())
        if match:
            version = (match["version"] or "").strip("() \t")
            self.add(match["name"], version, row, match["address"] or "")
            extras = re.findall(r"[\w.-]+", match["extras"] or "")
            self.extras += [*extras, *(f"{match['name']}-{extra}" for extra in extras)]
        return match is not None

    def add(self, name: str, version: str, row: int, address: str = "") -> None:
        registry = None if address else ""
        self.dependencies.append(Dependency(name, version, row, remote_source(address), registry))


def remote_source(address: str) -> str:
    """An address without its credentials; empty if it is a local path."""
    is_remote = ":" in address and not address.startswith(("file:", "{root:", "${PROJECT"))
    return _CREDENTIALS.sub("", address) if is_remote else ""


class Rows:
    """Finds where values are written, for parsers that keep no positions."""

    def __init__(self, text: str) -> None:
        self._rows: dict[str, list[int]] = {}
        for row, line in enumerate(text.split("\n"), 1):
            if not line.lstrip().startswith("#"):
                for word in re.findall(r"""(?:^[\s-]*+|["'=] *+)([\w.-]+)""", line):
                    self._rows.setdefault(word, []).append(row)
        self._lines = text.split("\n")

    def of(self, value: str, *, is_key: bool = False) -> int:
        """The first row that holds a requirement, or that starts with a key."""
        name = re.match(r"[\w.-]*", value.strip())
        rows = self._rows.get(name[0] if name else "", [1])
        for row in rows:
            line = self._lines[row - 1].lstrip(" \t\"'")
            if line.startswith(value) if is_key else value in line:
                return row
        return rows[0]


def canonical(name: str) -> str:
    """A distribution's name as registries compare it."""
    return re.sub(r"[-_.]+", "-", name).lower()


def strings_in(value: object) -> list[str]:
    """The strings in a value, or in its lists and tables at any depth."""
    found, pending = [], [value]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            found.append(value)
        elif isinstance(value, list | dict):
            pending += reversed(value.values() if isinstance(value, dict) else value)
    return found
