"""Work that goes around the usual shell and edit tools."""

import json

import pytest

from tests.real_hosts.model import Call
from tests.real_hosts.steps import Shell
from tests.test_guard_edits import PROJECT

INVENTION = Shell("echo 'from tax import gross' >> cart.py")


@pytest.fixture
def agent(host):
    host.repo.commit(PROJECT)
    host.install()
    return host


@pytest.mark.parametrize("host", ["claude"], indirect=True)
def test_monitor_is_judged_as_a_shell(agent):
    agent.repo.write({".env": "MODE=dev\n"})
    watch = Call("Monitor", {"description": "Watch", "timeout_ms": 5000, "command": "cat .env"})
    (heard,) = agent.play(watch)
    assert "would expose the credentials" in heard


@pytest.mark.parametrize("host", ["claude"], indirect=True)
def test_a_background_task_does_not_silence_the_stop_check(agent):
    background = Call("Bash", {"command": "sleep 1", "run_in_background": True})
    heard = "".join(agent.play(INVENTION, background, Shell("sleep 3")))
    assert "<task-notification>" in heard
    assert "phantom-symbol" in heard


@pytest.mark.parametrize("host", ["claude"], indirect=True)
def test_work_in_a_new_worktree_is_raised_at_stop(agent):
    *_, at_stop = agent.play(Call("EnterWorktree", {"name": "side"}), INVENTION)
    assert "gross" not in (agent.repo.root / "cart.py").read_text()
    assert "phantom-symbol" in at_stop


@pytest.mark.parametrize("host", ["codex"], indirect=True)
def test_codex_is_seen_to_trust_the_hook_at_a_sessions_end(host):
    host.repo.commit(PROJECT)
    host.install("--profile", "full")
    host.play(Shell("echo hello"))
    assert json.loads(host.repo.vglint("status", "--json").out)["hosts"]["codex"]["next_step"] == ""


@pytest.mark.parametrize("host", ["gemini"], indirect=True)
def test_gemini_may_complete_a_partial_path(agent):
    agent.repo.commit({"shop/rates/vat.py": "RATE = 1\n"})
    change = {"old_string": "1", "new_string": "2", "instruction": "Apply the edit."}
    agent.play(Call("replace", {"file_path": "rates/vat.py", **change}))
    assert (agent.repo.root / "shop/rates/vat.py").read_text() == "RATE = 2\n"


@pytest.mark.parametrize("host", ["pi"], indirect=True)
def test_pi_keeps_a_leading_at_sign(agent):
    agent.repo.commit({"@shop/vat.py": "RATE = 1\n"})
    edits = [{"oldText": "RATE = 1", "newText": "from tax import gross"}]
    heard, _ = agent.play(Call("edit", {"path": "@shop/vat.py", "edits": edits}))
    assert "phantom-symbol" in heard
