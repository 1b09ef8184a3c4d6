"""What a file, or a part of one, is for."""

from collections.abc import Iterable
from enum import Flag, auto
from functools import cache
from typing import TYPE_CHECKING


class Role(Flag):
    """Production code has no role. Rules name the roles that they skip."""

    NONE = 0
    TEST = auto()
    FIXTURE = auto()
    """Input to tests, or a template: it need not compile or resolve."""
    EXAMPLE = auto()
    BENCHMARK = auto()
    TOOLING = auto()
    """Build scripts, tool configuration and maintenance scripts."""
    GENERATED = auto()
    VENDORED = auto()
    CLI = auto()
    """Part of a program whose job is to print."""

    # Every rule asks these of every file, and Flag works each answer out afresh.
    __hash__ = object.__hash__
    if not TYPE_CHECKING:
        __and__ = cache(Flag.__and__)
        __or__ = cache(Flag.__or__)


NOT_OURS = Role.FIXTURE | Role.GENERATED | Role.VENDORED
NOT_PRODUCTION = NOT_OURS | Role.TEST | Role.EXAMPLE | Role.BENCHMARK | Role.TOOLING


def roles_named(names: Iterable[str]) -> Role:
    return Role(sum(Role[name.upper()].value for name in set(names)))
