"""What a scripted model can do, and how each host spells it."""

from typing import NamedTuple

from tests.edit_cases import in_words_of
from tests.real_hosts.model import Call

_TOOLS = {
    "claude": {"shell": "Bash", "read": "Read", "write": "Write", "edit": "Edit"},
    "gemini": {
        "shell": "run_shell_command",
        "read": "read_file",
        "write": "write_file",
        "edit": "replace",
    },
    "copilot": {"shell": "bash", "read": "view", "write": "create", "edit": "edit"},
    "opencode": {"shell": "bash", "read": "read", "write": "write", "edit": "edit"},
    "pi": {"shell": "bash", "read": "read", "write": "write", "edit": "edit"},
}


class Shell(NamedTuple):
    """It really runs, and nothing protects the disk: script only harmless commands."""

    command: str

    def call(self, host, root):
        if host == "codex":
            return Call("exec_command", {"cmd": self.command})
        described = {"description": "Run it."} if host == "copilot" else {}
        return Call(_TOOLS[host]["shell"], {"command": self.command} | described)


class Read(NamedTuple):
    """Claude Code will not change a file that it has not read."""

    path: str

    def call(self, host, root):
        if host == "codex":
            return Shell(f"cat {self.path}").call(host, root)
        return _file_call(host, "read", root, self.path)


class Write(NamedTuple):
    path: str
    content: str

    def call(self, host, root):
        if host == "codex":
            return patch_call(f"*** Add File: {self.path}\n{_marked('+', self.content)}")
        return _file_call(host, "write", root, self.path, content=self.content)


class Edit(NamedTuple):
    """For Codex's sake, both texts are whole lines."""

    path: str
    old: str
    new: str

    def call(self, host, root):
        if host == "codex":
            hunk = _marked("-", self.old) + _marked("+", self.new)
            return patch_call(f"*** Update File: {self.path}\n@@\n{hunk}")
        change = {"old_string": self.old, "new_string": self.new}
        if host == "pi":
            change = {"edits": [{"oldText": self.old, "newText": self.new}]}
        elif host == "gemini":
            change["instruction"] = "Apply the edit."
        return _file_call(host, "edit", root, self.path, **change)


def patch_call(body):
    return Call("apply_patch", f"*** Begin Patch\n{body}*** End Patch\n")


def _file_call(host, verb, root, path, **arguments):
    arguments["file_path"] = path if host == "pi" else str(root / path)
    return Call(_TOOLS[host][verb], in_words_of(host, arguments))


def _marked(sign, text):
    return "".join(f"{sign}{line}\n" for line in text.splitlines())
