"""The built-in checks by name, and the profiles that run them."""

from enum import StrEnum


class Profile(StrEnum):
    """Each runs the checks of those before it too."""

    MINIMAL = "minimal"
    CORE = "core"
    FULL = "full"
    STRICT = "strict"

    def includes(self, other: "Profile") -> bool:
        return list(Profile).index(other) <= list(Profile).index(self)


REDACT_OUTPUT = "redact-output"
COMPLETION_CHECK = "completion-check"
BUILT_IN = {
    REDACT_OUTPUT: Profile.CORE,
    "stop": Profile.CORE,
    "before-edit": Profile.MINIMAL,
    "after-edit": Profile.MINIMAL,
    "search-first": Profile.MINIMAL,
    "shell": Profile.MINIMAL,
    "read": Profile.MINIMAL,
    "repeated-failure": Profile.CORE,
    "read-streak": Profile.CORE,
    COMPLETION_CHECK: Profile.CORE,
    "churn": Profile.FULL,
    "overlap": Profile.FULL,
    "session-metrics": Profile.FULL,
    "instruction-budget": Profile.STRICT,
    "semantic-action": Profile.CORE,
    "semantic-output": Profile.CORE,
}
"""The checks that the user can switch off, each with the first profile that runs it."""
