"""Replacing a tool's result in Claude Code, which ignores one that is not in that tool's shape."""

from vglint.guard.events import Event, Moment
from vglint.guard.verdict import Effect, Verdict, let_through
from vglint.hosts.replacement import instead
from vglint.hosts.wire import Json, reminder, specific, with_notices

FAILURE = "PostToolUseFailure"
_PLACEHOLDER = "[hidden by vglint]"
# Their values are from fixed lists, and a result with any other is ignored.
_TAGS = ("type", "kind", "status", "mode", "method", "action", "outcome", "edit_mode", "cell_type")
_DEEPEST = 8


def replace_result(event_name: str, event: Event, verdict: Verdict) -> Json:
    reason = instead(verdict)
    output = _hidden(event) if reason else verdict.result
    if output is None or event_name == FAILURE:
        return reminder(event_name, Moment.AFTER_TOOL, Verdict(let_through(verdict.remarks)))
    said = (reason or verdict.text(Effect.REDACT), verdict.text(Effect.ADVISE))
    context = "\n".join(filter(None, said))
    reply = specific(event_name, updatedToolOutput=output, additionalContext=context)
    return with_notices(reply, verdict)


def _hidden(event: Event) -> object:
    """None if the event could not be read, and the tool's shape is not known."""
    if event.tool in ("Bash", "PowerShell"):
        return {"stdout": _PLACEHOLDER, "stderr": "", "interrupted": False, "isImage": False}
    if event.tool == "Read":
        file = {"filePath": "", "content": _PLACEHOLDER}
        return {"type": "text", "file": file | {"numLines": 1, "startLine": 1, "totalLines": 1}}
    if event.tool.startswith("mcp__"):
        return [{"type": "text", "text": _PLACEHOLDER}]
    return _emptied(event.result, _DEEPEST)


def _emptied(value: object, depth: int) -> object:
    if isinstance(value, dict):
        return {
            key: item if key in _TAGS and _is_tag(item) else _emptied(item, depth - 1)
            for key, item in (value.items() if depth else ())
        }
    if isinstance(value, list):
        return []
    return _PLACEHOLDER if isinstance(value, str) else value


def _is_tag(value: object) -> bool:
    return isinstance(value, str) and value.replace("_", "").isalpha() and value.islower()
