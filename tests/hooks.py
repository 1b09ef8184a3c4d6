"""Playing an agent's host against `vglint hook`."""

import io
import json
import sys
from dataclasses import dataclass
from unittest.mock import patch

from tests.sandbox import Sandbox


def hook(repo, host, payload, *options):
    """The reply to one payload, judged in this process."""
    data = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
    stdin = io.TextIOWrapper(io.BytesIO(data))
    with patch.object(sys, "stdin", stdin), patch.dict("os.environ", VGLINT_NO_SERVER="1"):
        result = repo.vglint("hook", host, *options)
    assert (result.status, result.err) == (0, "")
    return json.loads(result.out or "{}")


def decision(reply):
    """`deny`, `ask`, `block` or None, in any host's words."""
    specific = reply.get("hookSpecificOutput", {})
    named = next((word for word in ("deny", "ask") if word in reply), None)
    return (
        specific.get("permissionDecision")
        or reply.get("decision", reply.get("permission"))
        or named
    )


def said(reply):
    """All the text of a reply."""
    return json.dumps(reply, ensure_ascii=False)


@dataclass
class Agent:
    """Claude Code, as its hooks see it. Shell commands are only offered, never run."""

    repo: Sandbox
    profile: str = "core"
    session: str = "one"
    subagent: str | None = None

    def payload(self, name, **fields):
        return {
            "session_id": self.session,
            "cwd": str(self.repo.root),
            "hook_event_name": name,
            "agent_id": self.subagent,
            **fields,
        }

    def send(self, name, *, host="claude", **fields):
        return hook(self.repo, host, self.payload(name, **fields), "--profile", self.profile)

    def prompt(self, text="Do the task."):
        return self.send("UserPromptSubmit", prompt=text)

    def stop(self, again=False):
        return self.send("Stop", stop_hook_active=again, last_assistant_message="Done.")

    def finish(self, again=False):
        """Stops after a passing check, so that `completion-check` has nothing to say."""
        self.ran("pytest", "1 passed")
        return self.stop(again)

    def before(self, tool, **arguments):
        return self.send("PreToolUse", tool_name=tool, tool_input=arguments)

    def offer(self, command):
        return self.before("Bash", command=command)

    def after(self, tool, arguments, response):
        return self.send(
            "PostToolUse", tool_name=tool, tool_input=arguments, tool_response=response
        )

    def read(self, path):
        return self.after("Read", {"file_path": str(self.repo.root / path)}, {})

    def ran(self, command, output="", fails=False, **arguments):
        """The reply after a command that is only said to have run."""
        self.before("Bash", command=command, **arguments)
        arguments["command"] = command
        if not fails:
            return self.after("Bash", arguments, {"stdout": output})
        error = f"Exit code 1\n{output}"
        return self.send("PostToolUseFailure", tool_name="Bash", tool_input=arguments, error=error)

    def propose(self, path, content):
        return self.before("Write", file_path=str(self.repo.root / path), content=content)

    def write(self, path, content):
        """The replies before and after a write that goes ahead."""
        file = self.repo.root / path
        original = file.read_text() if file.exists() else None
        before = self.propose(path, content)
        self.repo.write({path: content})
        response = {"type": "update" if original else "create", "originalFile": original}
        return before, self.after("Write", {"file_path": str(file), "content": content}, response)
