"""What each host keeps the guard from doing. The table in docs/hosts.md says the same."""

from typing import NamedTuple

from vglint.guard.catalog import Profile


class Gap(NamedTuple):
    host: str
    profile: Profile
    """The first that would do it."""
    text: str


_TOLD = "you are told if a secret gets through"
GAPS = (
    Gap(
        "claude",
        Profile.CORE,
        "the output of a command that fails cannot be masked; a secret in it halts the agent",
    ),
    Gap("codex", Profile.CORE, f"a command that is still running cannot be masked; {_TOLD}"),
    Gap(
        "codex", Profile.CORE, "hooks get no exit status, so a failure is known only by its output"
    ),
    Gap("copilot", Profile.CORE, "the error of a tool that fails cannot be masked"),
    Gap("copilot", Profile.STRICT, "a hook that times out lets the tool run"),
    Gap(
        "cursor", Profile.MINIMAL, "it is tested only by replaying payloads, never in Cursor itself"
    ),
    Gap("cursor", Profile.CORE, "only the results of MCP tools can be masked"),
    Gap("cursor", Profile.STRICT, "a hook that dies or times out lets the tool run"),
    Gap("opencode", Profile.CORE, "the error of a tool that fails cannot be masked"),
    Gap("gemini", Profile.STRICT, "a hook that dies or times out lets the tool run"),
)
