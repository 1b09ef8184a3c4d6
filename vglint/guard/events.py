"""What an agent does, in no host's words."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any, Literal

from vglint.guard.edits.operations import Operation


class Moment(StrEnum):
    SESSION_START = "session-start"
    PROMPT = "prompt"
    BEFORE_TOOL = "before-tool"
    AFTER_TOOL = "after-tool"
    BEFORE_MODEL = "before-model"
    """Tools have run, and their results are about to be sent."""
    STOP = "stop"
    SESSION_END = "session-end"
    # The finer stages, which only some hosts report, and only to be watched.
    TURN_START = "turn-start"
    TOOL_START = "tool-start"
    TOOL_PROGRESS = "tool-progress"
    TOOL_END = "tool-end"
    LOOP_END = "loop-end"


@dataclass
class Shell:
    command: str
    cwd: Path
    syntax: Literal["bash", "powershell"] = "bash"
    memo: dict[Hashable, Any] = field(default_factory=dict, compare=False, repr=False, init=False)


@dataclass(frozen=True)
class Read:
    path: Path


@dataclass(frozen=True)
class Search:
    path: Path
    shows_content: bool


@dataclass(frozen=True)
class Edit:
    operations: tuple[Operation, ...]
    originals: Mapping[Path, str | None] = field(default_factory=dict)
    """After the tool: the text that each file had, where the host says. None if it was new."""


Action = Shell | Read | Search | Edit


@dataclass(frozen=True, kw_only=True)
class Event:
    """Paths in it are absolute."""

    host: str
    moment: Moment
    session: str
    cwd: Path
    tool: str = ""
    """The host's own name for it."""
    call: str = ""
    """The host's id for this use of the tool, where it has one."""
    identity: str = ""
    """The same for every hook that is handed this event, where a host may run several."""
    agent: str = ""
    """The subagent, where the host names one."""
    arguments: Mapping[str, object] = field(default_factory=dict)
    """As the host gave them."""
    result: object = None
    """After the tool: its output and metadata, as JSON values in the host's own shape."""
    action: Action | None = None
    """None for a tool that the guard does not know."""
    is_read_only: bool = False
    """The tool has no `action`, but the host's adapter knows that it changes nothing."""
    requests: Callable[[], Sequence[str]] = field(default=tuple, compare=False, repr=False)
    """Fetches the user's latest requests, oldest first. There are none if they are unknown."""
    results_given: Callable[[], Iterable[object]] = field(default=tuple, compare=False, repr=False)
    """Fetches this turn's results as the agent got them, where some of them skip the hooks."""
    has_failed: bool | None = None
    """After the tool. None where the host does not say."""
    is_unfinished: bool = False
    """After the tool: its command was interrupted, or is still running in the background."""
    instructions: tuple[Path, ...] = ()
    """As a session starts: the files that the host reads standing instructions from."""
    text: str = ""
    """The user's prompt, or the agent's final answer."""
    is_repeat: bool = False
    """The agent is stopping again after a hook sent it back, or the prompt is that hook's."""
    is_notice: bool = False
    """The prompt is the host's own, such as word that a background task has ended."""
    can_ask: bool = True
    """Whether the host can put a question to the user."""
    can_advise: bool = True
    """Whether the agent would hear advice."""
    has_stages: bool = False
    """Whether the host reports the finer stages."""
    turn: int | None = None
    """At the start of a turn: its number within the request, from 0."""
    can_hide: bool = True
    """After the tool: whether the host lets its result be replaced."""

    @property
    def begins_request(self) -> bool:
        """A host may send its notices, or the guard's reminder, as if the user had typed them."""
        return self.moment is Moment.PROMPT and not self.is_repeat and not self.is_notice


def strings_in(value: object) -> Iterator[str]:
    """Those in a call's arguments or result, in order, but for the labels of a result's parts."""
    pending = [value]
    while pending:
        match pending.pop():
            case str(text) if text:
                yield text
            case dict(table):
                pending += (item for key, item in reversed(table.items()) if key != "type")
            case list(items):
                pending += reversed(items)
