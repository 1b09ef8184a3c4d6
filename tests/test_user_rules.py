"""The user's own rules, as each host's hook applies them."""

import json
import re

import pytest

from tests.hooks import Agent, decision, hook, said
from tests.test_guard_edits import TOKEN
from vglint.guard.user_config import user_config_path

EVENTS = {
    "claude": ("UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"),
    "codex": ("UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"),
    "gemini": ("BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent"),
    "pi": ("input", "tool_call", "tool_result", "agent_before_settle"),
}
SHELLS = {"claude": "Bash", "codex": "Bash", "gemini": "run_shell_command", "pi": "bash"}
OUTPUTS = {
    "claude": lambda text: {"stdout": text, "stderr": ""},
    "codex": lambda text: text,
    "gemini": lambda text: {"llmContent": text},
    "pi": lambda text: [{"type": "text", "text": text}],
}


class Host:
    """A host under the profile that does least."""

    def __init__(self, name, repo):
        self.name, self.repo = name, repo

    def send(self, event, **fields):
        name = EVENTS[self.name][event] if isinstance(event, int) else event
        payload = {"type" if self.name == "pi" else "hook_event_name": name, **fields}
        return hook(self.repo, self.name, payload, "--profile", "minimal")

    def prompt(self, text="Go on."):
        return self.send(0, **{"text" if self.name == "pi" else "prompt": text})

    def stop(self, text):
        return self.send(3, **{"text" if self.name == "pi" else "last_assistant_message": text})

    def call(self, tool, arguments, event=1, **fields):
        keys = ("toolName", "input") if self.name == "pi" else ("tool_name", "tool_input")
        return self.send(event, **dict(zip(keys, (tool, arguments), strict=True)), **fields)

    def offer(self, command):
        return self.call(SHELLS[self.name], {"command": command})

    def ran(self, command, output, event=2, **fields):
        fields["content" if self.name == "pi" else "tool_response"] = OUTPUTS[self.name](output)
        return self.call(SHELLS[self.name], {"command": command}, event, **fields)

    def write(self, path):
        if self.name == "codex":
            patch = f"*** Begin Patch\n*** Add File: {path}\n+x\n*** End Patch"
            return self.call("apply_patch", {"command": patch})
        tool = {"claude": "Write", "gemini": "write_file", "pi": "write"}[self.name]
        return self.call(tool, {"path" if self.name == "pi" else "file_path": path, "content": "x"})


@pytest.fixture(params=EVENTS)
def host(request, repo):
    return Host(request.param, repo)


@pytest.fixture
def add(repo):
    def add(name, when, action, **fields):
        flags = [f"--{key.replace('_', '-')}={value}" for key, value in fields.items()]
        result = repo.vglint(
            "guard", "add", "--id", name, "--when", when, "--action", action, *flags
        )
        assert result.status == 0, result.err

    return add


def notice(reply):
    """What the user is told, in a reply that does nothing else."""
    assert set(reply) <= {"systemMessage", "notice", "watch"}
    return reply.get("systemMessage") or reply.get("notice", "")


def advice(reply):
    return reply.get("warn") or reply.get("hookSpecificOutput", {}).get("additionalContext", "")


def test_a_tool_is_blocked_by_its_kind_on_every_host(host, add):
    add("no-deploy", "tool_call", "block", tools="bash", contains='ship "it"', message="Ask Ops.")
    reply = host.offer('make ship "it"')
    assert (decision(reply), "[no-deploy] Ask Ops." in said(reply)) == ("deny", True)
    assert host.offer('make SHIP "it"') == host.write('ship "it"') == {}
    host.repo.vglint("guard", "disable", "no-deploy")
    assert host.offer('make ship "it"') == {}


def test_a_path_prefix_stops_at_a_boundary(host, add):
    add("frozen", "tool_call", "block", tools="write", path_prefix="./vendor/")
    paths = ("vendor/a.txt", "docs/../vendor/b/c.txt", "vendored/a.txt", "vendor/../a.txt")
    assert [decision(host.write(path)) for path in paths] == ["deny", "deny", None, None]


def test_a_prefix_holds_after_cd_and_for_tools_that_the_guard_does_not_know(repo, add):
    add("private", "tool_call", "block", path_prefix="notes")
    repo.write({"src/a.txt": ""})
    arguments = {"tool_name": "mcp__files__get", "tool_input": {"path": "../notes/a.txt"}}
    assert decision(Agent(repo).send("PreToolUse", cwd=str(repo.root / "src"), **arguments))


def test_the_conditions_must_hold_of_one_file_in_a_patch(repo, add):
    add("frozen", "tool_call", "block", tools="edit", path_prefix="vendor")
    repo.write({"a.txt": "a\n", "vendor/a.txt": "a\n"})

    def patch(added, updated):
        body = f"*** Add File: {added}\n+x\n*** Update File: {updated}\n@@\n-a\n+b\n"
        command = f"*** Begin Patch\n{body}*** End Patch"
        return decision(Host("codex", repo).call("apply_patch", {"command": command}))

    assert (patch("vendor/b.txt", "a.txt"), patch("b.txt", "vendor/a.txt")) == (None, "deny")


def test_confirmations_merge_and_a_block_beats_them(repo, add):
    add("one", "tool_call", "confirm", contains="make")
    add("two", "tool_call", "confirm", contains="ship")
    add("three", "tool_call", "block", contains="prod")
    asked = Agent(repo).offer("make ship")
    assert (decision(asked), re.findall(r"\[(\w+)\]", said(asked))) == ("ask", ["one", "two"])
    assert decision(Agent(repo).offer("make ship prod")) == "deny"
    repo.vglint("guard", "mode", "observe")
    assert "[three]" in notice(Agent(repo).offer("make ship prod"))


def test_consent_covers_one_call_of_an_unknown_tool(repo, add):
    add("mail", "tool_call", "confirm", tools="send")
    codex = Host("codex", repo)
    (code,) = re.findall(r"guard allow (\w+)", said(codex.call("send", {"to": "a"})))
    repo.vglint("guard", "allow", code)
    assert [decision(codex.call("send", {"to": to})) for to in "baa"] == ["deny", None, "deny"]


def test_a_prompt_is_blocked_or_confirmed(host, add):
    add("stop-it", "input", "block", contains="payroll")
    add("sure", "input", "confirm", contains="release")
    assert decision(host.prompt("Open payroll")) in ("block", "deny")
    assert host.prompt("Open the docs") == {}
    is_own_reminder = host.name == "gemini"
    assert (host.prompt("vglint: payroll.py is too long") == {}) is is_own_reminder
    reply = host.prompt("Cut a release")
    if host.name == "pi":
        assert decision(reply) == "ask"
    else:
        host.repo.vglint("guard", "allow", *re.findall(r"guard allow (\w+)", said(reply)))
        assert host.prompt("Cut a release") == {}


def test_a_result_is_hidden_and_is_matched_only_once_masked(host, add):
    add("private", "tool_result", "hide", contains="INTERNAL", message="Not for you.")
    add("peek", "tool_result", "warn", contains=TOKEN[8:20])
    reply = said(host.ran("cat plan", "INTERNAL merger plan"))
    assert ("Not for you." in reply, "merger" in reply) == (True, False)
    assert host.ran("cat INTERNAL", f"token {TOKEN}") == {}


def test_a_warning_about_a_call_reaches_the_agent_once(host, add):
    add("slow", "tool_call", "warn", contains="make", message="It is slow.")
    replies = [host.offer("make"), host.ran("make", "ok"), host.ran("ls", "ok")]
    assert not any(map(decision, replies))
    assert "".join(map(advice, replies)).count("It is slow.") == 1


def test_a_warning_about_an_answer_waits_for_the_next_prompt(host, add):
    add("hedge", "turn_end", "warn", contains="should work", message="Test it.")
    assert "Test it." in notice(host.stop("It should work."))
    assert ["Test it." in advice(host.prompt()) for _ in range(2)] == [True, False]


@pytest.fixture
def watching(add):
    for when in ("turn_start", "agent_end"):
        add(when, when, "warn", contains="tea")
    for stage in ("start", "update", "end"):
        add(stage, f"tool_execution_{stage}", "warn", tools="bash", contains="tea")


def watchers(reply):
    return re.findall(r"\[(\w+)\]", notice(reply))


@pytest.mark.parametrize("host", ["claude", "codex", "gemini"], indirect=True)
def test_watching_uses_the_nearest_event_and_tells_only_the_user(host, watching):
    replies = [host.prompt("tea"), host.offer("ls tea"), host.ran("ls", "tea"), host.stop("tea")]
    assert [*map(watchers, replies)] == [
        ["turn_start"],
        ["start"],
        ["update", "end"],
        ["agent_end"],
    ]
    assert host.offer("ls tea") == host.ran("cat", "x " * 4000 + "tea") == {}


def test_pi_forwards_only_the_stages_that_are_watched(repo, watching):
    pi = Host("pi", repo)
    repo.vglint("guard", "disable", "start")
    assert pi.prompt("tea") == {
        "watch": ["turn_start", "tool_execution_update", "tool_execution_end", "agent_end"]
    }
    assert pi.ran("ls tea", "tea") == pi.stop("tea") == {}
    assert watchers(pi.send("turn_start", text="tea", turnIndex=1)) == ["turn_start"]
    assert watchers(pi.ran("ls", "tea", "tool_execution_update")) == ["update"]
    assert watchers(pi.ran("ls", "tea", "tool_execution_end")) == ["end"]
    assert watchers(pi.send("agent_end", text="tea")) == ["agent_end"]


def test_a_request_gets_twenty_warnings_from_watching(repo, watching):
    claude = Host("claude", repo)
    assert sum(bool(claude.offer(f"ls tea{number}")) for number in range(22)) == 20
    claude.prompt()
    assert claude.offer("ls tea0")


def test_the_questions_of_a_timing_share_a_request_after_a_match(repo, add, judge):
    add("costly", "tool_call", "block", tools="bash", question="Costly?", threshold=0.7)
    add("slow", "tool_call", "confirm", tools="bash", question="Slow?")
    add("local", "tool_call", "block", contains="payroll")
    agent = Agent(repo, "minimal")
    assert agent.propose("a.txt", "x") == {}
    assert decision(agent.offer("cat payroll")) == "deny"
    assert judge.requests == []
    for odds, expected in (((0.69, 0.89), None), ((0.69, 0.9), "ask"), ((0.7, 0), "deny")):
        judge.answers = dict(zip(("costly", "slow"), odds, strict=True))
        assert decision(agent.offer(f"make KEY={TOKEN}")) == expected
    assert [len(request["questions"]) for request in judge.requests] == [2, 2, 2]
    Host("pi", repo).call("bash", {"command": "make"}, requests=["Build it."])
    assert judge.requests[-1]["state"]["request"] == "Build it."
    assert "make KEY=" in json.dumps(judge.requests)
    assert TOKEN not in json.dumps(judge.requests)


@pytest.mark.parametrize("fault", ["no key", "status", "odds", "size"])
def test_an_unanswered_question_takes_the_on_error_action(repo, add, judge, monkeypatch, fault):
    add("default", "tool_call", "warn", contains="make", question="Costly?")
    add("chosen", "tool_call", "block", contains="ship", question="Slow?", on_error="confirm")
    add("result", "tool_result", "warn", question="Private?")
    if fault == "no key":
        monkeypatch.delenv("TYPESAFE_API_KEY")
    judge.status = 500 if fault == "status" else 200
    judge.answers = dict.fromkeys(("default", "chosen", "result"), 7 * (fault == "odds"))
    padding, pi = " x" * 9000 * (fault == "size"), Host("pi", repo)
    assert [decision(pi.offer(word + padding)) for word in ("make", "ship")] == ["deny", "ask"]
    assert "went unanswered" in pi.ran("ls", f"a.txt{padding}")["hide"]


def test_progress_is_put_to_the_judge_three_times_a_call(repo, add, judge):
    add("stuck", "tool_execution_update", "warn", question="Stuck?")
    for _ in range(5):
        Host("pi", repo).ran("make", "x " * 20_000, "tool_execution_update", toolCallId="one")
    outputs = [request["state"]["output"] for request in judge.requests]
    assert outputs == ["x " * 4000 + "\n[cut]"] * 3


def test_broken_rules_pause_prompts_and_tools(repo, add):
    add("frozen", "tool_call", "block", tools="write")
    user_config_path().write_text(user_config_path().read_text().replace('"block"', '"blok"'))
    agent = Agent(repo, "minimal")
    replies = [agent.propose("a.txt", "x"), agent.prompt()]
    assert [*map(decision, replies)] == ["ask", "block"]
    assert all("did you mean `block`?" in said(reply) for reply in replies)


def test_a_repository_has_no_say(repo):
    rule = '[[rules]]\nid = "x"\nwhen = "tool_call"\naction = "block"\n'
    repo.write({"vglint/config.toml": rule, ".config/vglint/config.toml": rule})
    assert Agent(repo).offer("ls") == {}
