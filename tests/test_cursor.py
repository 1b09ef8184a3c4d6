"""Cursor, by replaying payloads. It also runs Claude Code's hooks, with the same payloads."""

import json
from itertools import count

import pytest

from tests.hooks import hook, said
from tests.test_guard_edits import PROJECT, TOKEN
from tests.test_hosts import recorded

INVENTED = "from tax import gross\n"


@pytest.fixture(params=["cursor", "claude"])
def send(request, repo, monkeypatch):
    repo.commit(PROJECT)
    (folder := repo.home / ".cursor").mkdir()
    monkeypatch.chdir(folder)  # Where Cursor starts a user's hook.
    numbers = count()

    def send(name, **fields):
        payload = recorded("cursor", name, repo.root) | {"generation_id": str(next(numbers))}
        return hook(repo, request.param, payload | fields)

    return send


def test_an_invention_is_told_after_its_edit_and_sends_the_agent_back_once(repo, send):
    write = {"file_path": str(repo.root / "new.py"), "content": INVENTED}
    assert send("beforeSubmitPrompt-none") == send("preToolUse-Write", tool_input=write) == {}
    repo.write({"new.py": INVENTED})
    assert "phantom-symbol" in send("postToolUse-Write", tool_input=write)["additional_context"]
    assert send("stop-none", status="aborted") == {}
    reminder = send("stop-none")["followup_message"]
    assert "phantom-symbol" in reminder
    assert send("beforeSubmitPrompt-none", prompt=reminder) == send("stop-none", loop_count=1) == {}


def test_a_question_is_a_refusal_until_the_user_allows_it(repo, send):
    repo.write({".env": "MODE=dev\n"})
    reply = send("preToolUse-Shell", tool_input={"command": "cat .env"})
    assert reply["permission"] == "deny"
    code = reply["user_message"].partition("vglint guard allow ")[2][:8]
    assert repo.vglint("guard", "allow", code).status == 0
    assert send("preToolUse-Shell", tool_input={"command": "cat .env"}) == {}


def test_only_the_result_of_an_mcp_tool_can_be_masked(send):
    output = json.dumps({"content": [{"type": "text", "text": TOKEN}]})
    masked = send("postToolUse-Read", tool_name="MCP:query", tool_output=output)
    warned = send("postToolUse-Shell", tool_output=output)
    assert set(masked) == {"updated_mcp_tool_output", "additional_context"}
    assert set(warned) == {"additional_context"}
    assert TOKEN not in said([masked, warned])


@pytest.mark.parametrize(("second", "is_judged"), [("core", False), ("strict", True)])
def test_of_two_hooks_the_second_judges_only_if_its_profile_does_more(repo, second, is_judged):
    write = {"file_path": str(repo.root / "new.py"), "content": f'KEY = "{TOKEN}"\n'}
    payload = recorded("cursor", "preToolUse-Write", repo.root) | {"tool_input": write}
    assert hook(repo, "claude", payload)["permission"] == "deny"
    assert bool(hook(repo, "cursor", payload, "--profile", second)) == is_judged
    assert hook(repo, "cursor", payload | {"tool_use_id": "a retry"})["permission"] == "deny"
