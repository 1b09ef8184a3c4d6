"""Reminders about how an agent works, and their budget."""

import json
import sqlite3

import pytest

from tests.hooks import Agent, decision, hook, said
from tests.samples import SWALLOW
from tests.test_guard_edits import PROJECT, SKIPPED, TOKEN
from vglint.guard.user_config import user_config_path
from vglint.journal.database import journal_path

INVENTED = "from tax import gross\n\nCOST = gross(1)\n"


@pytest.fixture
def agent(repo):
    repo.commit(PROJECT)
    agent = Agent(repo, "full")
    assert agent.prompt() == {}
    return agent


def spoke(replies):
    """Which replies said anything, counting from 1."""
    return [number for number, reply in enumerate(replies, 1) if reply]


def recorded(prefix):
    with sqlite3.connect(journal_path()) as journal:
        query = "SELECT name, text, path, key FROM remark WHERE name LIKE ? AND effect = 'record'"
        return journal.execute(query, [f"{prefix}%"]).fetchall()


def outcomes():
    return sorted((name.removeprefix("finding-"), rule) for name, rule, *_ in recorded("finding-"))


def edit_repeatedly(agent, times, path="cart.py"):
    return [agent.write(path, f"TOTAL = {number}\n")[1] for number in range(times)]


def test_the_third_identical_failure_is_reminded_of_once(agent):
    replies = [agent.ran("pytest", f"1 failed in 0.{n}s at 0x7f{n}", fails=True) for n in range(6)]
    assert spoke(replies) == [3]
    assert "3 times" in said(replies[2])


def test_progress_success_or_a_new_request_starts_the_count_again(agent):
    replies = [agent.ran("pytest", f"{n} failed", fails=True) for n in (3, 2, 1, 1)]
    replies += [agent.ran("./fit", f"loss is 0.{n}", fails=True) for n in (3, 2, 1)]
    replies += [agent.ran("pytest"), *(agent.ran("pytest", "1 failed", fails=True) for _ in "ab")]
    replies += [agent.prompt(), agent.ran("pytest", "1 failed", fails=True)]
    assert spoke(replies) == []


def test_without_an_exit_status_the_output_shows_a_failure(agent):
    def ran(command, output):
        fields = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_response": output}
        return hook(agent.repo, "codex", agent.payload("PostToolUse", **fields))

    assert spoke([ran("cat old.log", "FAILED test_a") for _ in range(3)]) == []
    assert spoke([ran("pytest", "3 passed, 0 failed") for _ in range(3)]) == []
    assert spoke([ran("pytest", "FAILED test_a") for _ in range(3)]) == [3]


def test_seven_reads_bring_one_reminder_a_request(agent):
    commands = ["cat tax.py", "cd tests && rg -n net . 2>/dev/null | head", "sed -n 1,9p cart.py"]
    replies = [agent.read("tax.py") for _ in range(4)] + [agent.ran(c) for c in commands * 2]
    replies += [agent.ran("mkdir docs"), *(agent.read("tax.py") for _ in range(7))]
    assert spoke(replies) == [7]


@pytest.mark.parametrize("action", ["sed -i s/a/b/ tax.py", "cat tax.py > b.py", "ls && pytest"])
def test_an_action_ends_a_streak(agent, action):
    replies = [agent.read("tax.py") for _ in range(6)]
    assert spoke([*replies, agent.ran(action), agent.read("tax.py")]) == []


def test_a_subagent_may_only_read(agent):
    agent.subagent = "explorer"
    assert spoke([agent.read("tax.py") for _ in range(7)]) == []


def test_repeated_advice_backs_off(agent):
    agent.profile, replies = "core", []
    for _ in range(4):
        agent.prompt()
        replies.append([agent.read("tax.py") for _ in range(7)][-1])
    assert spoke(replies) == [1, 2, 4]


def test_lint_advice_backs_off_but_new_findings_and_the_stop_do_not(agent):
    agent.profile, replies = "core", []
    for _ in range(3):
        agent.repo.write({"ship.py": "RATE = 1\n"})
        replies.append(agent.write("ship.py", INVENTED)[1])
    assert spoke(replies) == [1, 2]
    others = [agent.write(f"m{n}.py", f"from tax import rate{n}\n")[1] for n in range(5)]
    assert spoke(others) == [1, 2, 3, 4, 5]
    assert "rate4" in said(reply := agent.stop()) and "ship.py" in said(reply)


@pytest.mark.parametrize(("is_on", "heard"), [(False, 4), (True, 3)])
def test_a_request_gets_four_reminders_and_completion_is_one_of_them(agent, is_on, heard):
    agent.profile = "core"
    if not is_on:
        agent.repo.write({user_config_path(): "[checks]\ncompletion-check = false\n"})

    def fail(command):
        return [agent.ran(command, "no", fails=True) for _ in range(3)][-1]

    assert len(spoke([fail(f"deploy {n}") for n in range(5)])) == heard
    agent.write("tax.py", PROJECT["tax.py"] + "RATE = 1\n")
    assert bool(agent.stop()) == is_on
    assert not fail("deploy 8")
    agent.prompt()
    assert fail("deploy 9")


def test_churn_counts_edits(agent):
    assert spoke(edit_repeatedly(agent, 10)) == [5, 10]
    assert spoke(edit_repeatedly(agent, 5, "notes.md")) == []


def test_a_check_is_switched_off_by_its_id(agent):
    agent.repo.write({user_config_path(): "[checks]\nchurn = false\ncompletion-check = false\n"})
    assert spoke([*edit_repeatedly(agent, 5), agent.stop()]) == []


def test_two_sessions_on_one_file_are_each_told_once(agent):
    other = Agent(agent.repo, "full", "two")
    replies = [edit_repeatedly(one, 1)[0] for one in (agent, agent, other, agent, other, agent)]
    assert spoke(replies) == [3, 4]
    assert "another session edited `cart.py`" in said(replies[2])


def test_a_session_that_ended_or_went_quiet_overlaps_nobody(agent, monkeypatch):
    edit_repeatedly(agent, 1)
    agent.send("SessionEnd")
    assert edit_repeatedly(Agent(agent.repo, "full", "two"), 1) == [{}]
    monkeypatch.setattr("time.time", lambda: 2e10)
    assert edit_repeatedly(Agent(agent.repo, "full", "three"), 1) == [{}]


def test_subagents_overlap_unless_they_take_turns(agent):
    first, second = (Agent(agent.repo, "full", subagent=name) for name in "ab")
    replies = edit_repeatedly(agent, 1)
    agent.before("Agent", prompt="Go on.")
    replies += edit_repeatedly(first, 1) + edit_repeatedly(second, 1)
    agent.after("Agent", {"prompt": "Go on."}, {})
    assert spoke(replies + edit_repeatedly(agent, 1)) == [3]


def test_the_end_of_a_session_is_measured(agent):
    Agent(agent.repo, "full", "two").write("tax.py", PROJECT["tax.py"] + "RATE = 1\n")
    edit_repeatedly(agent, 3)
    for number in range(3):
        agent.propose(f"hub{number}.py", f'TOKEN = "{TOKEN}"\n')
        agent.ran("pytest", f"1 failed {TOKEN[:20]}", fails=True)
    agent.stop()
    assert (agent.send("SessionEnd"), agent.send("SessionEnd")) == ({}, {})
    ((_, text, _, _),) = recorded("session-metrics")
    expected = {"prompts": 1, "tools": 9, "edits": 3, "files": 1, "denied": 3, "checks-failed": 3}
    assert json.loads(text).items() >= expected.items()
    assert sorted(recorded("signal-")) == [
        ("signal-failing-checks", "3", "", ""),
        ("signal-friction", "5", "", ""),
        ("signal-repeated-rule", "3", "", "hardcoded-secret"),
        ("signal-rework", "3", "cart.py", ""),
        ("signal-stopped", "3", "", "hardcoded-secret"),
        ("signal-stuck", "1", "", ""),
        ("signal-unverified", "1", "", ""),
    ]
    with sqlite3.connect(journal_path()) as journal:
        state = str(journal.execute("SELECT * FROM state").fetchall())
    assert [word for word in ("failed", "TOTAL", TOKEN[:20]) if word in state] == []


def test_each_finding_gets_one_outcome(agent):
    agent.propose("hub.py", f'TOKEN = "{TOKEN}"\n')
    agent.write("ship.py", INVENTED)
    agent.write("cart.py", INVENTED)
    agent.write("cart.py", "# vglint: ignore[phantom-symbol] added later\n" + INVENTED)
    agent.repo.write({"retry.py": SWALLOW.replace("run", "retry")})
    agent.stop()
    settled = [("fixed", "hardcoded-secret"), ("suppressed", "phantom-symbol")]
    assert outcomes() == settled
    agent.repo.write({"retry.py": "LIMIT = 3\n"})
    assert spoke([agent.stop(again=True), agent.stop(again=True), agent.prompt()]) == []
    later = [("fixed", "swallowed-error"), ("ignored", "phantom-symbol")]
    assert outcomes() == sorted(settled + later)
    with sqlite3.connect(journal_path()) as journal:
        raised = journal.execute("SELECT key FROM remark WHERE effect != 'record' AND key != ''")
        assert {key for (key,) in raised} == {key for *_, key in recorded("finding-")}


def test_an_interrupted_request_is_settled_with_the_next(agent):
    agent.write("ship.py", INVENTED)
    agent.write("tests/test_tax.py", SKIPPED)
    agent.prompt()
    assert outcomes() == []
    agent.stop()
    agent.prompt()
    assert outcomes() == [("ignored", "phantom-symbol"), ("suppressed", "test-weakening")]


def orders(count, start=0):
    return "".join(f"- Never touch part {number}.\n" for number in range(start, start + count))


def test_the_instruction_budget_counts_what_the_host_loads(agent):
    managed = f"<!-- vglint-start -->\n{orders(20, 100)}<!-- vglint-end -->\n"
    asides = f"```\n{orders(20, 200)}```\n- The parser is in src.\n"
    agent.repo.write({"CLAUDE.md": orders(15) + managed + asides, "AGENTS.md": orders(40, 300)})

    def start(session, profile="strict"):
        return Agent(agent.repo, profile, session).send("SessionStart")

    assert start("within") == {}
    agent.repo.write({agent.repo.home / ".claude/CLAUDE.md": orders(16)})
    assert [*start("over")] == ["systemMessage"]
    agent.repo.write({agent.repo.home / ".claude/CLAUDE.md": orders(16, 50)})
    assert "31 standing" in start("far")["hookSpecificOutput"]["additionalContext"]
    assert (start("far"), start("lenient", "full")) == ({}, {})


def test_the_instruction_budget_follows_the_rule_on_length(agent):
    agent.repo.write({"CLAUDE.md": "Prose.\n" * 201})
    reply = Agent(agent.repo, "strict").send("SessionStart")
    assert ("201 lines" in said(reply), decision(reply)) == (True, None)


@pytest.mark.parametrize(("profile", "expected"), [("full", None), ("strict", "deny")])
def test_strict_stops_a_tool_whose_check_failed(agent, monkeypatch, profile, expected):
    agent.profile = profile
    monkeypatch.setattr("vglint.guard.edits.before._judge", lambda *_: 1 / 0)
    monkeypatch.setattr("vglint.guard.edits.request.left_wrong", lambda *_: 1 / 0)
    assert decision(agent.propose("ship.py", "RATE = 1\n")) == expected
    assert decision(agent.before("Write")) == (expected or "ask")
    assert [*agent.stop()] == ["systemMessage"]


@pytest.mark.parametrize("name", [".claude/settings.json", ".codex/hooks.json"])
def test_strict_has_the_host_block_a_tool_if_the_hook_dies(repo, name):
    def blocking(profile):
        host = name[1:].partition("/")[0]
        assert repo.vglint("install", "--yes", "--host", host, "--profile", profile).status == 0
        hooks = json.loads((repo.home / name).read_text())["hooks"]
        return [event for event, (group,) in hooks.items() if "onFailure" in group["hooks"][0]]

    assert (blocking("strict"), blocking("full")) == (["PreToolUse"], [])
