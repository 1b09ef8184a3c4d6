"""Judging the approvals that `codex app-server` asks of its client. It declines, or passes on."""

import json
import shlex
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from vglint.guard.catalog import Profile
from vglint.guard.edits.operations import Operation, Write
from vglint.guard.events import Action, Edit, Event, Moment, Search, Shell
from vglint.guard.guard import Guard, failure
from vglint.guard.verdict import Effect, Verdict
from vglint.hosts.places import settings_files
from vglint.hosts.transcripts import MOST_REQUESTS, typed_texts
from vglint.hosts.unified_diff import read_diff
from vglint.hosts.wire import STOPPING, Json, field, location
from vglint.model.errors import describe_crash

HOST = "codex-app-server"
"""Not `codex`, whose events in the journal prove that its hooks run."""
_COMMAND, _FILES = "item/commandExecution/requestApproval", "item/fileChange/requestApproval"
_OLD_COMMAND, _OLD_FILES = "execCommandApproval", "applyPatchApproval"
_APPROVALS = (_COMMAND, _FILES, _OLD_COMMAND, _OLD_FILES)
_TOLD = (*STOPPING, Effect.ADVISE, Effect.NOTIFY)


@dataclass(frozen=True)
class _Thread:
    cwd: Path
    requests: tuple[str, ...] = ()


class Approvals:
    def __init__(self, guard: Guard, profile: Profile, tell: Callable[[str], None]) -> None:
        """`tell` gives the user the reasons, for which most answers have no room."""
        self._guard = guard
        self._profile = profile
        self._tell = tell
        self._unknown_thread = _Thread(Path.cwd())
        self._threads: dict[str, _Thread] = {}
        self._changes: dict[tuple[str, str], object] = {}

    def answer(self, line: bytes) -> bytes | None:
        """The reply to a line from the server, or None if the line is for the client."""
        try:
            message = json.loads(line)
        except (ValueError, RecursionError):
            return None
        match message:
            case {"id": number, "method": method} if method in _APPROVALS:
                decision = self._decide(method, message)
                reply = {"id": number, "result": {"decision": decision}}
                return f"{json.dumps(reply)}\n".encode() if decision else None
        try:
            self._note(message)
        except Exception as error:
            self._tell(_complaint("a message from the server was passed over", error).text(*_TOLD))
        return None

    def _decide(self, method: str, message: Json) -> object:
        try:
            verdict = self._judge(self._read(method, field(message, "params", Json)))
        except Exception as error:
            verdict = _complaint("an approval goes to the client unchecked", error)
        if said := verdict.text(*_TOLD):
            self._tell(said)
        if verdict.effect is not Effect.DENY:
            return None
        is_old = method in (_OLD_COMMAND, _OLD_FILES)
        return {"denied": {"rejection": verdict.text(*STOPPING)}} if is_old else "decline"

    def _judge(self, event: Event) -> Verdict:
        return self._guard.judge(event, self._profile, settings_files())

    def _read(self, method: str, params: Json) -> Event:
        """Tools have the names that Codex's hooks give them, so the user's rules fit both."""
        is_old = method in (_OLD_COMMAND, _OLD_FILES)
        thread = field(params, "conversationId" if is_old else "threadId", str, "")
        call = field(params, "callId" if is_old else "itemId", str, "")
        cwd = location(self._thread(thread).cwd, field(params, "cwd", str, ""))
        if method in (_COMMAND, _OLD_COMMAND):
            command = _command_in(params)
            event = self._event(thread, "Bash", Shell(command, cwd))
            return replace(event, call=call, arguments={"command": command})
        if is_old:
            changes = [*_old_changes(field(params, "fileChanges", dict[str, Json]))]
        else:
            changes = field({"changes": self._changes.get((thread, call))}, "changes", list[Json])
        edit = Edit(tuple(_operation(change, cwd) for change in changes))
        event = self._event(thread, "apply_patch", edit)
        return replace(event, call=call, arguments={"changes": changes})

    def _event(self, name: str, tool: str, action: Action) -> Event:
        thread = self._thread(name)
        return Event(
            host=HOST,
            moment=Moment.BEFORE_TOOL,
            session=name,
            cwd=thread.cwd,
            tool=tool,
            action=action,
            requests=lambda: thread.requests,
        )

    def _thread(self, name: str) -> _Thread:
        return self._threads.get(name, self._unknown_thread)

    def _note(self, message: object) -> None:
        """An approval names neither its project nor its changes: they come before it."""
        match message:
            case {"result": {"thread": {"id": str(name), "cwd": str(cwd)}}} | {
                "params": {"thread": {"id": str(name), "cwd": str(cwd)}}
            }:
                thread = self._thread(name)
                self._threads[name] = replace(thread, cwd=location(thread.cwd, cwd))
            case {"method": "item/started", "params": {"threadId": str(name), "item": item}}:
                self._note_item(name, item)
            case {"method": "item/fileChange/patchUpdated", "params": dict(params)}:
                key = (field(params, "threadId", str), field(params, "itemId", str))
                self._changes[key] = params.get("changes")
            case {"method": "turn/completed", "params": {"threadId": name}}:
                self._changes = {key: c for key, c in self._changes.items() if key[0] != name}

    def _note_item(self, name: str, item: object) -> None:
        thread = self._thread(name)
        match item:
            case {"type": "fileChange", "id": str(call), "changes": changes}:
                self._changes[name, call] = changes
            case {"type": "userMessage", "content": content}:
                requests = (*thread.requests, *typed_texts([content]))
                self._threads[name] = replace(thread, requests=requests[-MOST_REQUESTS:])
            # A search needs no approval, yet `write-mode = "block"` waits to hear of one.
            case {"commandActions": [{"type": "search"}, *_]}:
                self._judge(self._event(name, "Bash", Search(thread.cwd, shows_content=False)))


def _complaint(outcome: str, error: Exception) -> Verdict:
    cause = str(error) if type(error) is ValueError else describe_crash(error)
    return Verdict([failure(f"{outcome}: {cause}")])


def _command_in(params: Json) -> str:
    """As the model wrote it, without the shell that Codex wraps it in."""
    if isinstance(params.get("command"), list):
        command = shlex.join(field(params, "command", list[str]))
    else:
        command = field(params, "command", str)
    with suppress(ValueError):
        match shlex.split(command):
            case [shell, "-c" | "-lc", script] if Path(shell).name in ("bash", "sh", "zsh"):
                return script
    return command


def _old_changes(by_path: dict[str, Json]) -> Iterator[Json]:
    for path, change in by_path.items():
        kind = {"type": change.get("type"), "move_path": change.get("move_path")}
        yield {
            "path": path,
            "kind": kind,
            "diff": change.get("unified_diff", change.get("content")),
        }


def _operation(change: Json, cwd: Path) -> Operation:
    path, kind = location(cwd, field(change, "path", str)), field(change, "kind", Json)
    match kind.get("type"):
        case "add":
            return Write(path, field(change, "diff", str))
        case "delete":
            return Write(path, None)
        case "update":
            target = location(cwd, field(kind, "move_path", str, str(path)))
            return read_diff(path, field(change, "diff", str), target)
    return Operation(path)
