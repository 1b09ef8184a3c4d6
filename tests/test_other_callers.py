"""Tools, prompts and programs other than the usual ones."""

import sqlite3
from unittest.mock import patch

import pytest

from tests.hooks import Agent, decision, hook, said
from tests.test_guard_edits import PROJECT, TOKEN

COPILOT = {"timestamp": "2026-12-30T00:00:00Z"}


@pytest.mark.parametrize(
    ("tool", "command"),
    [
        ("Monitor", "git push -f"),
        ("PowerShell", "Remove-Item -Recurse -Force .\\tests"),
        ("mcp__terminal__run", ["git", "push", "-f"]),
    ],
)
def test_any_tool_that_carries_a_command_is_judged(repo, tool, command):
    repo.commit(PROJECT)
    assert decision(Agent(repo).before(tool, command=command)) == "ask"
    assert Agent(repo).before(tool, command="git status") == {}


def test_a_hosts_notice_begins_no_request(repo):
    repo.commit(PROJECT)
    agent = Agent(repo)
    agent.prompt()
    agent.stop()
    repo.write({"ship.py": "from tax import gross\n"})
    agent.prompt("<task-notification>\n<task-id>b1</task-id>\n</task-notification>")
    assert "phantom-symbol" in said(agent.stop())


def test_copilot_is_judged_by_its_own_arguments_and_never_wedged(repo):
    def before(tool, **arguments):
        return Agent(repo).send("PreToolUse", tool_name=tool, tool_input=arguments, **COPILOT)

    assert before("Read", path="a.py") == before("Edit", patch="unheard of") == {}
    assert decision(before("Write", path="a.py", file_text=f'KEY = "{TOKEN}"\n')) == "deny"


@pytest.mark.parametrize(
    "payload",
    [
        {"hookEventName": "PreToolUse", "sessionId": "s", "tool_name": "readFile"},
        {"hook_event_name": "afterAgentThought", "cursor_version": "2"},
    ],
)
def test_an_editor_that_runs_claudes_hooks_is_not_stopped(repo, payload):
    assert hook(repo, "claude", payload) == {}


@pytest.mark.parametrize(("output", "halts"), [(TOKEN, True), ("password=hunter22", False)])
def test_only_a_sure_secret_halts_claude_before_the_model(repo, output, halts):
    calls = [{"tool_name": "Bash", "tool_response": f"Exit code 1\n{output}"}]
    reply = Agent(repo).send("PostToolBatch", tool_calls=calls)
    assert (decision(reply) == "block", output in said(reply)) == (halts, False)


def test_allowing_a_call_on_a_full_disk_gives_a_message(repo):
    full = sqlite3.OperationalError("database or disk is full")
    with patch("vglint.cli.guard.grant", side_effect=full):
        result = repo.vglint("guard", "allow", "0000")
    assert (result.status, "disk is full" in result.err) == (2, True)
