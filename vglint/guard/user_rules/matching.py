"""Trying a rule's `match` on an event, and what its question is asked about."""

import json
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from vglint.guard.context import Context
from vglint.guard.edits.operations import Operation, Write
from vglint.guard.events import Edit, Event, Moment, Read, Search, Shell, strings_in
from vglint.guard.secrecy import masked_text
from vglint.guard.user_rules.rule import Match, Timing
from vglint.secrets.redaction import redact

WATCHED_CHARACTERS = 8_000
_CUT = "\n[cut]"
_WITH_ARGUMENTS = (Timing.TOOL_CALL, Timing.TOOL_EXECUTION_START)
_PATH_KEYS = ("path", "file_path", "dir_path")


class _Use(NamedTuple):
    """One thing that a call does. A patch may do several."""

    kinds: tuple[str, ...] = ()
    """Names that stand for this sort of tool on every host."""
    paths: tuple[Path, ...] = ()


@dataclass(frozen=True)
class Subject:
    """An event, as the rules of one timing see it."""

    context: Context
    timing: Timing

    def matches(self, match: Match) -> bool:
        if not any(self._is_named(use, match) for use in _uses(self.context.event)):
            return False
        if match.contains is None or match.contains in self.text:
            return True
        # JSON escapes quotes and newlines, which a user who copies a command does not expect.
        return self.timing in _WITH_ARGUMENTS and any(
            match.contains in self._shortened(text)
            for text in strings_in(self.context.event.arguments)
        )

    @cached_property
    def text(self) -> str:
        event = self.context.event
        if self.timing in _WITH_ARGUMENTS:
            text = json.dumps(event.arguments, ensure_ascii=False, separators=(",", ":"))
        elif self.timing.is_for_tools:
            text = masked_text(event.result)
        else:
            text = event.text
        return self._shortened(text)

    def state(self) -> dict[str, object]:
        """What the judge is shown."""
        event = self.context.event
        if self.timing in _WITH_ARGUMENTS:
            is_whole = not self.text.endswith(_CUT)
            facts: dict[str, object] = {"arguments": event.arguments if is_whole else self.text}
        elif self.timing.is_for_tools:
            facts = {"output": self.text, "is_error": event.has_failed}
        else:
            facts = {"text": self.text, "turn": event.turn}
        if event.moment is not Moment.PROMPT:
            facts["request"] = next(reversed(event.requests()), None)
        facts |= {"event": str(self.timing), "tool": event.tool or None}
        return {name: fact for name, fact in facts.items() if fact is not None}

    def _shortened(self, text: str) -> str:
        """Masked first, since a secret that is cut in two no longer looks like one."""
        if self.timing.only_watches and len(text) > WATCHED_CHARACTERS:
            return redact(text)[:WATCHED_CHARACTERS] + _CUT
        return text

    def _is_named(self, use: _Use, match: Match) -> bool:
        event = self.context.event
        if match.tools and {event.tool, *use.kinds}.isdisjoint(match.tools):
            return False
        if match.path_prefix is None:
            return True
        # On some hosts the working directory follows the agent's `cd`.
        bases = (event.cwd, self.context.workspace.project.root)
        prefixes = [_normal(base / os.path.expanduser(match.path_prefix)) for base in bases]
        return any(_normal(path).is_relative_to(up) for path in use.paths for up in prefixes)


def _uses(event: Event) -> list[_Use]:
    match event.action:
        case Shell():
            return [_Use(("bash",))]
        case Read(path):
            return [_Use(("read",), (path,))]
        case Search(path, shows_content):
            return [_Use(("grep" if shows_content else "find",), (path,))]
        case Edit(operations) if operations:
            return [_Use(_kinds(event.tool, one), (one.path, one.target)) for one in operations]
    given = (event.arguments.get(key) for key in _PATH_KEYS)
    paths = (event.cwd / os.path.expanduser(path) for path in given if isinstance(path, str))
    return [_Use(paths=tuple(paths))]


def _kinds(tool: str, operation: Operation) -> tuple[str, ...]:
    if not isinstance(operation, Write):
        return ("edit",)
    is_both = operation.content is None or tool.lower() == "edit"
    return ("write", "edit") if is_both else ("write",)


def _normal(path: Path) -> Path:
    return Path(os.path.normpath(path))
