"""Installing into Copilot, Cursor and OpenCode, and registering the MCP server."""

import json
import subprocess
import sys

import pytest

from tests.test_guard_edits import TOKEN
from tests.test_hosts import recorded
from vglint.hosts.wire import HOST_NAMES

THEIRS = {
    ".claude.json": '{\n  "numStartups": 3,\n  "mcpServers": {}\n}\n',
    ".codex/config.toml": '# Mine.\r\nmodel = "a"\r\n\r\n[mcp_servers.db]\r\ncommand = "db"\r\n',
    ".copilot/mcp-config.json": '\ufeff{"mcpServers": {"db": {"command": "db"}}}',
    ".cursor/hooks.json": '{\n\t"version": 1,\n\t"hooks": {"stop": [{"command": "a"}]}\n}',
    ".gemini/settings.json": '{\n  // Mine.\n  "theme": "dark"\n}\n',
    ".config/opencode/opencode.jsonc": '{\n  "model": "a" // Mine.\n}\n',
}
EVERY_HOST = [f"--host={host}" for host in HOST_NAMES]


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


@pytest.mark.parametrize("theirs", [{}, THEIRS], ids=["new", "used"])
@pytest.mark.parametrize("scope", [[], ["--project"]], ids=["user", "project"])
def test_uninstall_gives_back_every_byte(repo, theirs, scope):
    repo.write({repo.home / name: text for name, text in theirs.items()})
    before = files_in(repo.root.parent)
    assert repo.vglint("install", "--yes", "--with-mcp", *EVERY_HOST, *scope).status == 0
    registered = [text for text in files_in(repo.root.parent).values() if b'"mcp"' in text]
    assert len(registered) == len(HOST_NAMES)
    assert "Nothing to change" in repo.vglint("install", "--yes", *EVERY_HOST, *scope).out
    assert repo.vglint("uninstall", "--yes", *scope).status == 0
    assert files_in(repo.root.parent) == before


def test_the_server_can_go_alone_and_another_of_its_name_is_left(repo):
    other = '{"mcpServers": {"vglint": {"command": "other"}}}'
    repo.write({repo.home / ".claude.json": other})
    result = repo.vglint("install", "--yes", "--with-mcp", "--host=claude", "--host=pi")
    assert (result.status, "another server" in result.err) == (1, True)
    repo.vglint("install", "--yes", "--without-mcp", "--host=claude", "--host=pi")
    assert (repo.home / ".claude.json").read_text() == other
    assert sorted(one.name for one in (repo.home / ".pi/agent").iterdir()) == [
        "AGENTS.md",
        "extensions",
        "prompts",
    ]


def test_without_the_sdk_nothing_is_registered(repo, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    result = repo.vglint("install", "--yes", "--with-mcp", "--host=claude")
    assert (result.status, "`mcp` extra" in result.err) == (2, True)
    assert [*files_in(repo.home)] == [".gitconfig"]


def test_copilots_project_hooks_can_be_committed_and_run_elsewhere(repo, monkeypatch):
    repo.vglint("install", "--yes", "--project", "--host=copilot")
    text = (repo.root / ".github/hooks/vglint.json").read_text()
    assert sys.prefix not in text
    payload = recorded("copilot", "PreToolUse-Write", repo.root)
    payload["tool_input"]["file_text"] = f'KEY = "{TOKEN}"\n'
    command = ["bash", "-c", json.loads(text)["hooks"]["PreToolUse"][0]["bash"]]
    monkeypatch.setenv("VGLINT_NO_SERVER", "1")

    def run(path):
        monkeypatch.setenv("PATH", path)
        done = subprocess.run(command, input=json.dumps(payload), capture_output=True, text=True)
        return done.returncode, "deny" in done.stdout

    assert run("/usr/bin:/bin") == (0, False)
    assert run(f"{sys.prefix}/bin:/usr/bin:/bin") == (0, True)


def test_a_github_folder_is_no_sign_of_copilot(repo, monkeypatch):
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    repo.write({".github/workflows/ci.yml": ""})
    assert "no agent was found" in repo.vglint("install", "--yes", "--project").err


def test_opencode_keeps_reading_the_users_claude_md(repo):
    repo.write({repo.home / ".claude/CLAUDE.md": "Mine.\n"})
    repo.vglint("install", "--yes", "--host=opencode")
    assert not (repo.home / ".config/opencode/AGENTS.md").exists()
    assert "Working with vglint" in (repo.home / ".claude/CLAUDE.md").read_text()


@pytest.mark.parametrize("host", ["copilot", "cursor", "opencode"])
def test_status_and_doctor_know_the_host(repo, host):
    repo.vglint("install", "--yes", "--host", host)
    state = json.loads(repo.vglint("status", "--json").out)["hosts"][host]
    assert "no event" in state["reason"]
    assert repo.vglint("doctor", "--strict").status == 0


def test_doctor_sees_copilots_switch(repo):
    repo.vglint("install", "--yes", "--host=copilot")
    repo.write({".github/copilot/settings.json": '{"disableAllHooks": true}'})
    result = repo.vglint("doctor", "--strict")
    assert (result.status, "disableAllHooks" in result.out) == (2, True)
