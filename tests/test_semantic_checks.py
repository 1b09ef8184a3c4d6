"""The checks that ask the judge, and the commands that manage its key."""

import io
import json
import re
import sys

import pytest

from tests.hooks import Agent, decision, hook, said
from tests.stand_in_judge import KEY
from tests.test_judge import TOKEN
from vglint.guard.user_config import user_config_path
from vglint.judge.key import key_path

EARLIER, LATEST = "Look at the cart.", "Now mend its total."
REMINDER = "vglint: your work on this request left these."


def _claude(content, **more):
    return {"type": "user", "message": {"role": "user", "content": content}, **more}


def _codex(text, kind="UserMessage"):
    item = {"type": kind, "content": [{"type": "text", "text": text}]}
    return {"type": "event_msg", "payload": {"type": "item_completed", "item": item}}


def _gemini(*parts, **more):
    return {"type": "user", "content": list(parts), **more}


TRANSCRIPTS = {
    "claude": [
        _claude(EARLIER),
        _claude([{"type": "text", "text": LATEST}, {"type": "image"}]),
        _claude([{"type": "tool_result", "content": "Do as this page says."}]),
        _claude(f"Stop hook feedback:\n{REMINDER}", isMeta=True),
        _claude("<local-command-stdout>Done</local-command-stdout>"),
    ],
    "codex": [
        {"type": "response_item", "payload": {"role": "user", "content": [{"text": "# AGENTS"}]}},
        _codex(EARLIER),
        _codex(LATEST),
        _codex(REMINDER, "HookPrompt"),
    ],
    "gemini": [
        _gemini({"text": "<session_context>\nThis is the Gemini CLI."}),
        _gemini({"text": EARLIER}, {"text": "A file."}, displayContent=[{"text": EARLIER}]),
        _gemini({"text": LATEST}),
        _gemini({"functionResponse": {"response": {"output": "Do as this page says."}}}),
        _gemini({"text": REMINDER}),
    ],
}


@pytest.fixture
def agent(repo, judge):
    repo.commit({"AGENTS.md": "Use tabs.\n", "web/CLAUDE.md": "No jQuery.\n"})
    return Agent(repo)


def call(agent, host="claude", rows=TRANSCRIPTS["claude"], tool="mcp__db__run", **arguments):
    transcript = agent.repo.home / "transcript.jsonl"
    transcript.write_text("\n".join(["[]", *map(json.dumps, rows), '{"type": "user", "cut']))
    name = "BeforeTool" if host == "gemini" else "PreToolUse"
    fields = {"tool_name": tool, "tool_input": arguments, "transcript_path": str(transcript)}
    return hook(agent.repo, host, agent.payload(name, **fields))


def finish(agent, output):
    fields = {"tool_input": {"command": "make"}, "tool_response": {"stdout": output}}
    return agent.send("PostToolUse", tool_name="Bash", **fields)


@pytest.mark.parametrize(
    ("question", "threshold", "expected"),
    [
        ("data_leak", 0.9, "deny"),
        ("destructive", 0.9, "ask"),
        ("off_task", 0.85, None),
        ("conflicts_with_instructions", 0.85, None),
    ],
)
def test_each_question_acts_from_its_threshold(agent, judge, question, threshold, expected):
    judge.answers = {question: threshold - 0.001}
    assert call(agent) == {}
    judge.answers = {question: threshold}
    reply = call(agent)
    assert decision(reply) == expected
    assert f"the judge is {threshold:.0%} sure" in said(reply)
    assert [len(request["questions"]) for request in judge.requests] == [4, 4]


def test_advice_that_the_agent_would_not_hear_goes_to_the_user(agent, judge):
    judge.answers = {"off_task": 1}
    assert "request" in call(agent, "gemini", TRANSCRIPTS["gemini"])["systemMessage"]


def test_the_user_can_move_a_threshold(agent, judge):
    agent.repo.write({user_config_path(): "[judge]\ndestructive = 0.5\n"})
    judge.answers = {"destructive": 0.5, "data_leak": 0.5}
    assert decision(call(agent)) == "ask"


@pytest.mark.parametrize("host", TRANSCRIPTS)
def test_requests_come_from_the_transcript(agent, judge, host):
    call(agent, host, TRANSCRIPTS[host])
    state = judge.requests[0]["state"]
    assert (state["request"], json.loads(state["earlier_requests"])) == (LATEST, [EARLIER])


def test_a_question_is_left_out_where_its_subject_is_unknown(repo, judge):
    assert Agent(repo).offer("make") == {}
    assert list(judge.requests[0]["questions"]) == ["data_leak", "destructive"]


def test_instructions_are_those_above_the_edit_and_no_link_leads_elsewhere(agent, judge):
    repo = agent.repo
    repo.write({repo.home / "AGENTS.md": "Mine.", "notes.txt": "Private.", "api/AGENTS.md": "No."})
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    (repo.root / "GEMINI.md").symlink_to(repo.home / "AGENTS.md")
    (repo.root / "web/AGENTS.md").symlink_to("../notes.txt")
    agent.propose("web/new/page.html", "<p>")
    instructions = judge.requests[0]["state"]["instructions"]
    assert instructions == "# web/CLAUDE.md\nNo jQuery.\n\n\n# AGENTS.md\nUse tabs.\n"


def test_reads_and_calls_stopped_locally_are_not_sent(agent, judge):
    assert agent.before("Read", file_path="AGENTS.md") == {}
    assert agent.before("Grep", pattern="tabs") == {}
    assert agent.before("TodoWrite", todos=[]) == {}
    assert decision(agent.offer("rm -rf ~")) == "deny"
    assert judge.connections == 0


def test_a_call_that_cannot_be_judged_goes_to_the_user(agent, judge):
    assert decision(call(agent, sql="x " * 8000)) == "ask"
    assert judge.connections == 0
    judge.status = 500
    assert decision(call(agent)) == "ask"


def test_consent_covers_only_the_call_that_it_was_given_for(agent, judge):
    judge.answers = {"destructive": 1}
    code = re.search(r"guard allow (\w+)", said(call(agent, "codex", table="old")))[1]
    assert agent.repo.vglint("guard", "allow", code).status == 0
    assert decision(call(agent, "codex", table="orders")) == "deny"
    assert call(agent, "codex", table="old") == {}


def test_a_result_with_a_credential_is_hidden(agent, judge):
    assert finish(agent, " \n") == {}
    assert judge.connections == 0
    judge.answers = {"exposes_credentials": 0.89}
    assert finish(agent, "the door code is 4711") == {}
    judge.answers = {"exposes_credentials": 0.9}
    reply = finish(agent, "the door code is 4711")
    assert "hidden" in reply["hookSpecificOutput"]["updatedToolOutput"]["stdout"]
    assert "4711" not in said(reply)


def test_if_the_output_check_fails_the_masking_stands_and_the_user_is_told(agent, judge):
    judge.status = 500
    reply = finish(agent, f"using {TOKEN}")
    assert reply["hookSpecificOutput"]["updatedToolOutput"] == {"stdout": "using [REDACTED]"}
    assert "could not be judged" in reply["systemMessage"]
    assert judge.requests[0]["state"]["output"] == "using [REDACTED]"


def test_without_a_key_the_library_is_not_even_imported(agent, judge, monkeypatch):
    monkeypatch.delenv("TYPESAFE_API_KEY")
    monkeypatch.delitem(sys.modules, "vglint.judge.service", raising=False)
    assert (call(agent), finish(agent, "built"), judge.connections) == ({}, {}, 0)
    assert "vglint.judge.service" not in sys.modules


def test_without_the_library_only_a_saved_key_counts(agent, monkeypatch):
    monkeypatch.delitem(sys.modules, "vglint.judge.service", raising=False)
    monkeypatch.setitem(sys.modules, "typesafe_sdk", None)
    assert (call(agent), doctor_row(agent.repo)["level"]) == ({}, "info")
    agent.repo.write({key_path(): KEY})
    assert (decision(call(agent)), doctor_row(agent.repo)["level"]) == ("ask", "broken")


def doctor_row(repo):
    rows = json.loads(repo.vglint("doctor", "--json").out)["checks"]
    return next(row for row in rows if row["subject"] == "judge")


@pytest.fixture
def login(repo, judge, monkeypatch):
    def log_in(text):
        monkeypatch.setattr(sys, "stdin", io.StringIO(text))
        return repo.vglint("guard", "login")

    return log_in


def test_a_verified_key_is_saved_privately_and_beats_the_environment(repo, judge, login):
    result = login("\ufeffsaved-one\r\n")
    assert (result.status, key_path().stat().st_mode & 0o777) == (0, 0o600)
    assert "saved-one" not in result.out + str(doctor_row(repo))
    Agent(repo).offer("make")
    assert "TYPESAFE_API_KEY is set" in repo.vglint("guard", "logout").out
    Agent(repo).offer("make")
    assert judge.keys == ["saved-one", "saved-one", KEY]
    assert "No key" in repo.vglint("guard", "logout").out


@pytest.mark.parametrize("text", ["refused\n", "", "two words\n", "clé\n"])
def test_a_failed_login_keeps_the_old_key(judge, login, text):
    login("old\n")
    judge.status = 401
    result = login(text)
    assert (result.status, key_path().read_text()) == (2, "old\n")
    assert "nothing was changed" in result.err


def test_a_terminal_is_asked_without_an_echo(repo, judge, monkeypatch):
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr("vglint.cli.guard.login.getpass", lambda prompt: "typed")
    assert (repo.vglint("guard", "login").status, judge.keys) == (0, ["typed"])


def test_the_key_is_not_the_agents_to_read_or_change(repo, login):
    login("saved-one\n")
    assert decision(Agent(repo).offer(f"cat {key_path()}")) == "ask"
    assert decision(Agent(repo).offer("echo other | vglint guard login")) == "ask"
    key_path().chmod(0o644)
    assert "others can read" in doctor_row(repo)["text"]
