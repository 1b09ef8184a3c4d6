"""Work that goes around the usual shell and edit tools."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.real_hosts.model import Call
from tests.real_hosts.steps import Shell, Write
from tests.test_guard_edits import PROJECT, TOKEN
from vglint.journal.database import journal_path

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


@pytest.mark.parametrize("host", ["copilot", "opencode"], indirect=True)
def test_the_patches_of_other_models_are_judged(agent):
    key = "input" if agent.name == "copilot" else "patchText"
    steps = (Write("hub.py", f'TOKEN = "{TOKEN}"\n'), Write("ship.py", "from tax import gross\n"))
    calls = (Call("apply_patch", {key: one.call("codex", agent.repo.root).input}) for one in steps)
    refusal, advice, *_ = agent.play(*calls, model="gpt-5.4")
    assert ("hardcoded-secret" in refusal, "phantom-symbol" in advice) == (True, True)
    assert agent.repo.git("status", "--porcelain") == "?? ship.py"


@pytest.mark.parametrize("host", ["copilot", "opencode"], indirect=True)
def test_with_every_hook_that_the_host_runs_an_event_is_judged_once(agent):
    agent.install("--project")
    assert agent.repo.spawn("install", "--yes", "--project", "--host", "claude").status == 0
    advice, at_stop = agent.play(Write("ship.py", "from tax import gross\n"))
    assert (advice.count("[phantom-symbol]"), at_stop.count("[phantom-symbol]")) == (1, 1)
    with closing(sqlite3.connect(journal_path())) as journal:
        rows = journal.execute("SELECT host FROM event WHERE moment = 'before-tool'").fetchall()
    assert rows == [(agent.name,)]


@pytest.mark.parametrize("host", ["copilot"], indirect=True)
def test_copilot_is_guarded_by_claude_codes_hooks_alone(host):
    host.repo.commit(PROJECT)
    host.install("--without-kit")
    assert host.repo.spawn("uninstall", "--yes").status == 0
    assert host.repo.spawn("install", "--yes", "--project", "--host", "claude").status == 0
    assert "phantom-symbol" in host.play(Write("ship.py", "from tax import gross\n"))[0]


@pytest.mark.parametrize("host", ["copilot"], indirect=True)
def test_committed_hooks_do_not_stop_a_teammate_who_lacks_vglint(host):
    host.repo.commit(PROJECT)
    host.install("--project", "--without-kit")
    hooks = host.repo.root / ".github/hooks/vglint.json"
    hooks.write_text(hooks.read_text().replace("vglint", "not-installed"))
    assert "hello" in host.play(Shell("echo hello"))[0]


@pytest.mark.parametrize("host", ["opencode"], indirect=True)
def test_a_subagents_work_is_raised_when_its_parent_stops(agent):
    task = Call("task", {"description": "Help", "prompt": "Help.", "subagent_type": "general"})
    *earlier, at_stop = agent.play(task, INVENTION)
    assert ("phantom-symbol" in "".join(earlier), "phantom-symbol" in at_stop) == (False, True)
