"""Ranges of Python 3's minor versions."""

import re
from typing import NamedTuple

_LAST = 999
_CLAUSE = re.compile(r"([<>=!~^]*)\s*3\.(\d{1,3})(\.[\d*]+)?")


class Versions(NamedTuple):
    oldest: int
    newest: int

    def meets(self, other: "Versions") -> bool:
        return max(self.oldest, other.oldest) <= min(self.newest, other.newest)

    def joined(self, other: "Versions") -> "Versions":
        return Versions(min(self.oldest, other.oldest), max(self.newest, other.newest))

    def within(self, other: "Versions") -> "Versions":
        return Versions(max(self.oldest, other.oldest), min(self.newest, other.newest))


ANY_VERSION = Versions(0, _LAST)


def allowed_by(constraint: str) -> Versions:
    """The range of a constraint in the form of PEP 440, or in Poetry's."""
    allowed = ANY_VERSION
    for operator, digits, patch in () if "|" in constraint else _CLAUSE.findall(constraint):
        minor = int(digits)
        if operator in ("<", "<="):
            excludes_minor = operator == "<" and patch in ("", ".0")
            allowed = allowed.within(Versions(0, minor - excludes_minor))
        elif operator in ("", "=", "==", "~") or (operator == "~=" and patch):
            allowed = allowed.within(Versions(minor, minor))
        elif operator != "!=":
            allowed = allowed.within(Versions(minor, _LAST))
    return allowed if allowed.meets(allowed) else ANY_VERSION
