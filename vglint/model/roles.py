"""What a file, or a part of one, is for."""

from enum import Flag, auto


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


NOT_OURS = Role.FIXTURE | Role.GENERATED | Role.VENDORED
NOT_PRODUCTION = NOT_OURS | Role.TEST | Role.EXAMPLE | Role.BENCHMARK | Role.TOOLING
