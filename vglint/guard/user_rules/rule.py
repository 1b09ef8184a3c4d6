"""What a rule is: when it is tried, what it matches, and what it may do."""

import re
from enum import StrEnum
from typing import NamedTuple

from vglint.config.schema import Options
from vglint.guard.events import Moment
from vglint.guard.verdict import Effect

DEFAULT_THRESHOLD = 0.9
_ID = re.compile(r"\w[\w.:-]{0,79}")


class RuleAction(StrEnum):
    """There is no `allow`, so no rule can lift another's block."""

    WARN = "warn"
    CONFIRM = "confirm"
    BLOCK = "block"
    HIDE = "hide"


EFFECTS = {
    RuleAction.WARN: Effect.ADVISE,
    RuleAction.CONFIRM: Effect.ASK,
    RuleAction.BLOCK: Effect.DENY,
    RuleAction.HIDE: Effect.HIDE,
}


class Timing(StrEnum):
    """Spelt as Pi Jev Guard spells them, so that its rules carry over."""

    INPUT = "input"
    TOOL_CALL = "tool_call"
    TOOL_RESULT = "tool_result"
    TURN_END = "turn_end"
    TURN_START = "turn_start"
    TOOL_EXECUTION_START = "tool_execution_start"
    TOOL_EXECUTION_UPDATE = "tool_execution_update"
    TOOL_EXECUTION_END = "tool_execution_end"
    AGENT_END = "agent_end"

    @property
    def is_for_tools(self) -> bool:
        return self.startswith("tool_")

    @property
    def only_watches(self) -> bool:
        return TIMINGS[self].stand_in is not None


class TimingTraits(NamedTuple):
    meaning: str
    moment: Moment
    actions: tuple[RuleAction, ...] = (RuleAction.WARN,)
    """Weakest first. The last is taken when a question cannot be answered."""
    stand_in: Moment | None = None
    """For a timing that only watches: the nearest moment, on a host that lacks its own."""


_GATE = (RuleAction.WARN, RuleAction.CONFIRM, RuleAction.BLOCK)
TIMINGS = {
    Timing.INPUT: TimingTraits("you send a prompt", Moment.PROMPT, _GATE),
    Timing.TOOL_CALL: TimingTraits("a tool is about to run", Moment.BEFORE_TOOL, _GATE),
    Timing.TOOL_RESULT: TimingTraits(
        "the agent is about to read a result", Moment.AFTER_TOOL, (RuleAction.WARN, RuleAction.HIDE)
    ),
    Timing.TURN_END: TimingTraits("the agent gives its final answer", Moment.STOP),
    Timing.TURN_START: TimingTraits("a turn begins", Moment.TURN_START, stand_in=Moment.PROMPT),
    Timing.TOOL_EXECUTION_START: TimingTraits(
        "a tool starts", Moment.TOOL_START, stand_in=Moment.BEFORE_TOOL
    ),
    Timing.TOOL_EXECUTION_UPDATE: TimingTraits(
        "a running tool prints", Moment.TOOL_PROGRESS, stand_in=Moment.AFTER_TOOL
    ),
    Timing.TOOL_EXECUTION_END: TimingTraits(
        "a tool ends", Moment.TOOL_END, stand_in=Moment.AFTER_TOOL
    ),
    Timing.AGENT_END: TimingTraits("the agent's loop ends", Moment.LOOP_END, stand_in=Moment.STOP),
}


class Match(Options, frozen=True, kw_only=True, omit_defaults=True):
    """All that is given must hold."""

    tools: tuple[str, ...] | None = None
    contains: str | None = None
    path_prefix: str | None = None


class UserRule(Options, frozen=True, kw_only=True, omit_defaults=True):
    id: str
    when: Timing
    match: Match = Match()
    question: str | None = None
    threshold: float = DEFAULT_THRESHOLD
    action: RuleAction
    on_error: RuleAction | None = None
    message: str = ""
    enabled: bool = True

    @property
    def fallback(self) -> RuleAction:
        """What is done when the question cannot be answered."""
        return self.on_error or TIMINGS[self.when].actions[-1]

    def fault(self) -> str | None:
        """What is wrong with it, beyond the types of its fields."""
        legal, match = TIMINGS[self.when].actions, self.match
        if not _ID.fullmatch(self.id):
            return "`id` must be one word of up to 80 letters, digits, `_`, `-`, `.` and `:`"
        for key, action in (("action", self.action), ("on-error", self.fallback)):
            if action not in legal:
                return f"`{key}` cannot be {action} at {self.when}; use {' or '.join(legal)}"
        if not 0 <= self.threshold <= 1:
            return "`threshold` must be from 0 to 1"
        if self.question is not None and not self.question.strip():
            return "`question` is empty"
        if "" in (match.contains, match.path_prefix, *(match.tools or ())) or match.tools == ():
            return "a condition in `match` is empty; leave it out to match everything"
        if (match.tools or match.path_prefix) and not self.when.is_for_tools:
            return f"{self.when} involves no tool, so it cannot match `tools` or `path-prefix`"
        return None
