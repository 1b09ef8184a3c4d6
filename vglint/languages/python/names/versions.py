"""Ranges of Python 3's minor versions."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from vglint.languages.source import Source

_LAST = 999
_TEST = re.compile(r"sys\.version_info (>=|<) \(3, (\d{1,3})\)")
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


def branches(source: Source, statement: Node, around: Versions) -> Iterator[tuple[Node, Versions]]:
    """The blocks of a stub's `if`, each with the versions that may take it."""
    for clause in (statement, *statement.children_by_field_name("alternative")):
        taken, condition = around, source.field(clause, "condition")
        if " or " not in condition and "not " not in condition:
            for operator, digits in _TEST.findall(condition):
                since, before = Versions(int(digits), _LAST), Versions(0, int(digits) - 1)
                taken = taken.within(since if operator == ">=" else before)
                if " and " not in condition:
                    around = around.within(before if operator == ">=" else since)
        if block := clause.child_by_field_name("consequence") or clause.child_by_field_name("body"):
            yield block, taken
