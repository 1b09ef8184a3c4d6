"""The latest requests and results, from the host's own record of a session.

No host documents its format, so whatever is not recognised is passed over.
"""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from vglint.guard.verdict import SIGNATURE

MOST_REQUESTS = 3
_TAIL_BYTES = 16 * 2**20
# What hosts and hooks write in the user's name.
_NOT_TYPED = (
    SIGNATURE,
    "[Request interrupted",
    "<bash-",
    "<hook_",
    "<local-command-",
    "<session_context>",
    "<system-reminder>",
    "<system_notification>",
    "<task-notification>",
)


def latest_requests(host: str, path: Path) -> list[str]:
    """Oldest first."""
    if host not in _CONTENTS:
        return []
    lines = (line for line in reversed(_last_lines(path)) if b'"user' in line.lower())
    texts = (_typed_text(_CONTENTS[host](_row(line))) for line in lines)
    return [*islice(filter(None, texts), MOST_REQUESTS)][::-1]


def latest_results(host: str, path: Path) -> Iterator[object]:
    """Codex tells no hook of the output of a command that is still running."""
    for line in reversed(_last_lines(path) if host == "codex" else []):
        match _row(line):
            case {"payload": {"type": "task_started"}}:
                return
            case {"payload": {"type": "function_call_output" | "custom_tool_call_output"} as entry}:
                yield entry.get("output")


def typed_texts(contents: Iterable[object]) -> list[str]:
    """From the contents of the user's messages, each of which is text or a list of parts."""
    return [*filter(None, map(_typed_text, contents))]


def _typed_text(content: object) -> str:
    return "\n".join(t for t in _texts(content) if not t.lstrip().startswith(_NOT_TYPED)).strip()


def _texts(content: object) -> Iterator[str]:
    for part in content if isinstance(content, list) else [content]:
        match part:
            case str(text) | {"text": str(text)}:
                yield text


def _last_lines(path: Path) -> list[bytes]:
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                file.seek(max(0, os.fstat(file.fileno()).st_size - _TAIL_BYTES))
                return file.read().split(b"\n")
    return []


def _row(line: bytes) -> object:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def _claude(row: object) -> object:
    match row:
        case {"isMeta": True} | {"isSidechain": True} | {"isCompactSummary": True}:
            return None
        case {"type": "user", "message": {"content": content}}:
            return content
        case {"attachment": {"type": "queued_command", "prompt": content}}:
            return content
    return None


def _codex(row: object) -> object:
    match row:
        case {"type": "event_msg", "payload": {"item": {"type": "UserMessage"} as item}}:
            return item.get("content")
    return None


def _copilot(row: object) -> object:
    match row:
        case {"type": "user.message", "data": {"content": content}}:
            return content
    return None


def _gemini(row: object) -> object:
    """Where a prompt names files, its `content` holds their text too."""
    match row:
        case {"type": "user", "displayContent": content} if content:
            return content
        case {"type": "user", "content": content}:
            return content
    return None


_CONTENTS: dict[str, Callable[[object], object]] = {
    "claude": _claude,
    "codex": _codex,
    "copilot": _copilot,
    "gemini": _gemini,
}
