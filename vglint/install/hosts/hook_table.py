"""vglint's entries in the `hooks` table that Claude Code, Codex and Gemini CLI share."""

import json
import shlex
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

from vglint.guard.catalog import Profile
from vglint.hosts.wire import Json
from vglint.install.hosts.command import HookCommand, read_command
from vglint.install.hosts.json_text import JsonText, Keys
from vglint.model.limits import HOST_SECONDS

CODEX_ENDING_SECONDS = 3
"""Codex cuts a longer time-out for `SessionEnd` down to this, and then hashes the hook."""
TABLE = "hooks"
_EVERY_TOOL = (None, "", "*", ".*")


class Entry(NamedTuple):
    keys: Keys
    command: HookCommand
    handler: Json
    matcher: object

    @property
    def event(self) -> str:
        return str(self.keys[1])

    @property
    def group(self) -> int:
        return int(self.keys[2])

    @property
    def position(self) -> int:
        return int(self.keys[-1])


class HookTable:
    def __init__(self, host: str, text: str) -> None:
        """Raises ValueError."""
        self._host = host
        is_blank = not text.strip("\ufeff \t\r\n")
        self._json = JsonText("{}\n" if is_blank else text, allows_comments=host == "gemini")
        if not isinstance(self._table, dict):
            raise ValueError(f"`{TABLE}` is not an object")

    @property
    def text(self) -> str:
        """Empty if nothing is left."""
        return self._json.text if self._json.text.strip("\ufeff{} \t\r\n") else ""

    @property
    def command(self) -> HookCommand | None:
        return next((entry.command for entry in self.entries()), None)

    @property
    def events(self) -> list[str]:
        """Those at which vglint hears of every tool."""
        return [entry.event for entry in self.entries() if entry.matcher in _EVERY_TOOL]

    @property
    def empty_parts(self) -> list[str]:
        if TABLE in self._json.value and not self._table:
            return [TABLE]
        return [event for event, groups in self._table.items() if groups == []]

    def our_part(self) -> str:
        """A line an entry. It holds nothing foreign, which could be a secret."""
        return "".join(
            f"{entry.event}: {entry.command.line}{self._oddities(entry)}\n"
            for entry in self.entries()
        )

    def entries(self) -> Iterator[Entry]:
        for event, groups in self._table.items():
            for number, group in objects_in(groups):
                for position, handler in objects_in(group.get("hooks")):
                    if command := self._command_of(handler.get("command")):
                        keys = (TABLE, event, number, "hooks", position)
                        yield Entry(keys, command, handler, group.get("matcher"))

    def is_followed(self, entry: Entry) -> bool:
        """Whether removing it would give another hook a new position."""
        groups = self._table[entry.event]
        handlers = groups[entry.group]["hooks"]
        if len(handlers) > 1:
            return entry.position + 1 < len(handlers)
        return entry.group + 1 < len(groups)

    def install(self, command: HookCommand, kept: Collection[str] = ()) -> None:
        """Entries are changed in place or appended, since Codex trusts a hook by its position."""
        wanted = command.events
        standing = {
            entry.event: entry
            for entry in reversed([*self.entries()])
            if entry.event in wanted and entry.matcher in _EVERY_TOOL
        }
        for entry in reversed([*self.entries()]):
            if entry != standing.get(entry.event):
                self._remove(entry, [*kept, TABLE])
            elif entry.handler != (handler := self._handler(command, entry.event)):
                self._json.replace(entry.keys, handler)
        for event in wanted:
            if event not in standing:
                self._append(event, self._item(self._handler(command, event)))

    def uninstall(self, kept: Collection[str] = ()) -> None:
        """The parts that this empties go too, unless they are `kept`."""
        for entry in reversed([*self.entries()]):
            self._remove(entry, kept)

    @property
    def _table(self) -> Json:
        table: Json = self._json.value.get(TABLE, {})
        return table

    def _item(self, handler: Json) -> Json:
        """What an event's array holds for a hook."""
        return {"hooks": [handler]}

    def _handler(self, command: HookCommand, event: str) -> Json:
        timeout = HOST_SECONDS * 1000 if self._host == "gemini" else HOST_SECONDS
        if (self._host, event) == ("codex", "SessionEnd"):
            timeout = CODEX_ENDING_SECONDS
        handler = {"type": "command", "command": command.line, "timeout": timeout}
        # Only before a tool: a stop hook that blocked whenever it failed would never let go.
        fails_closed = command.profile is Profile.STRICT and event == "PreToolUse"
        return handler | {"onFailure": "block"} if fails_closed else handler

    def _oddities(self, entry: Entry) -> str:
        notes = [] if entry.matcher in _EVERY_TOOL else [f"only {json.dumps(entry.matcher)}"]
        notes += (
            []
            if entry.handler == self._handler(entry.command, entry.event)
            else ["with other options"]
        )
        return f" ({', '.join(notes)})" if notes else ""

    def _command_of(self, line: object) -> HookCommand | None:
        with suppress(ValueError):  # Unbalanced quotes, so it is not ours.
            if isinstance(line, str) and "vglint" in line:
                return read_command(shlex.split(line), self._host)
        return None

    def _append(self, event: str, group: Json) -> None:
        if TABLE not in self._json.value:
            self._json.append((), {event: [group]}, TABLE)
        elif event not in self._table:
            self._json.append((TABLE,), [group], event)
        elif isinstance(self._table[event], list):
            self._json.append((TABLE, event), group)
        else:
            raise ValueError(f"`{TABLE}.{event}` is not an array")

    def _remove(self, entry: Entry, kept: Collection[str]) -> None:
        groups = self._table[entry.event]
        if len(groups[entry.group].get("hooks", ())) > 1:
            self._json.remove(entry.keys)
        elif len(groups) > 1 or entry.event in kept:
            self._json.remove((TABLE, entry.event, entry.group))
        elif len(self._table) > 1 or TABLE in kept:
            self._json.remove((TABLE, entry.event))
        else:
            self._json.remove((TABLE,))


def objects_in(array: object) -> list[tuple[int, Json]]:
    items = array if isinstance(array, list) else []
    return [(number, item) for number, item in enumerate(items) if isinstance(item, dict)]
