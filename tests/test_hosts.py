"""The hosts' wire formats: recorded payloads in, and exactly the right keys out."""

import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.hooks import decision, hook, said
from tests.sandbox import CHECKOUT
from tests.test_guard_edits import TOKEN
from vglint.guard.edits.operations import Hunk, Patch, Replace, Write
from vglint.guard.events import Edit, Moment, Read, Shell
from vglint.guard.verdict import Effect, Remark, Verdict
from vglint.hosts.wire import HOST_NAMES, wire_of
from vglint.model.limits import MAX_EVENT_BYTES

PAYLOADS = CHECKOUT / "tests/payloads"
ROOT = Path("/repo")
OLD, NEW = ROOT / "old.py", ROOT / "new.py"
CONTENT = "def f():\n    return 1\n"
SHELLS = {
    "claude": "PreToolUse-Bash",
    "codex": "PreToolUse-Bash",
    "copilot": "PreToolUse-Bash",
    "cursor": "preToolUse-Shell",
    "gemini": "BeforeTool-run_shell_command",
    "opencode": "tool.execute.before-bash",
    "pi": "tool_call-bash",
}
WRITES = {
    "claude": "PreToolUse-Write",
    "codex": "PreToolUse-apply_patch",
    "copilot": "PreToolUse-Write",
    "cursor": "preToolUse-Write",
    "gemini": "BeforeTool-write_file",
    "opencode": "tool.execute.before-write",
    "pi": "tool_call-write",
}


def recorded(host, name, root=ROOT):
    text = (PAYLOADS / host / f"{name}.json").read_text(encoding="utf-8")
    return json.loads(text.replace('"/repo', json.dumps(str(root))[:-1]))


def event_of(host, payload):
    wire = wire_of(host)
    return wire.read(payload, wire.moments[payload[wire.event_key]], ROOT)


@pytest.mark.parametrize("host", HOST_NAMES)
def test_recorded_clean_work_hears_nothing(repo, host):
    files = {
        "old.py": "x = 1\ny = 2\n",
        "sub/k.py": "def f():\n    return 1\n",
        "missing.py": "a\n",
        "n.ipynb": '{"cells": [{"cell_type": "code", "id": "c1", "source": "x = 1"}]}',
    }
    repo.commit(files | {"k.py": "def g(a):\n    if a:\n        return 1\n"})
    names = sorted(path.stem for path in (PAYLOADS / host).iterdir())
    replies = {name: hook(repo, host, recorded(host, name, repo.root)) for name in names}
    assert {name: reply for name, reply in replies.items() if reply} == {}


@pytest.mark.parametrize("host", HOST_NAMES)
def test_the_same_work_is_the_same_event(host):
    shell, write = (event_of(host, recorded(host, names[host])) for names in (SHELLS, WRITES))
    assert (shell.moment, shell.action) == (Moment.BEFORE_TOOL, Shell("echo hi", ROOT))
    assert write.action.operations == (Write(NEW, CONTENT),)


REPLACE = Replace(OLD, (("x = 1", "x = 3"),))
MOVE = Patch(
    ROOT / "sub/k.py",
    (Hunk(("-  return 1", "+    return 2"), ("def f():",)),),
    ROOT / "sub/moved.py",
)


@pytest.mark.parametrize(
    ("name", "field", "expected"),
    [
        ("claude/PreToolUse-Read", "action", Read(OLD)),
        ("claude/PostToolUse-Write", "action", Edit((Write(NEW, CONTENT),), {NEW: None})),
        ("claude/PostToolUse-Bash", "has_failed", False),
        ("claude/PostToolUseFailure-Bash", "has_failed", True),
        ("claude/Stop-none", "is_repeat", False),
        ("claude/Stop-none.active", "is_repeat", True),
        ("codex/PreToolUse-Bash.workdir", "action", Shell("pwd", ROOT / "sub")),
        ("codex/PreToolUse-Bash", "can_ask", False),
        (
            "codex/PreToolUse-apply_patch.multi",
            "action",
            Edit((Write(ROOT / "b.py", "b = 1\n"), MOVE)),
        ),
        ("codex/PostToolUse-Bash.failed", "has_failed", None),
        ("codex/Stop-none.active", "is_repeat", True),
        ("gemini/BeforeTool-read_file", "action", Read(OLD)),
        ("gemini/AfterTool-replace", "action", Edit((REPLACE,), {OLD: "x = 1\ny = 2\n"})),
        ("gemini/AfterTool-write_file", "action", Edit((Write(NEW, CONTENT),), {NEW: None})),
        ("gemini/AfterTool-replace.missing", "has_failed", True),
        ("gemini/AfterTool-run_shell_command", "has_failed", False),
        ("gemini/AfterTool-run_shell_command.failed", "has_failed", True),
        ("gemini/AfterAgent-none.active", "is_repeat", True),
        ("pi/tool_call-read", "action", Read(OLD)),
        ("pi/tool_call-edit", "action", Edit((REPLACE,))),
        ("pi/tool_result-bash.failed", "has_failed", True),
        ("pi/input-none", "text", "Do the task."),
    ],
)
def test_what_is_read(name, field, expected):
    host, name = name.split("/")
    assert getattr(event_of(host, recorded(host, name)), field) == expected


SAID = "vglint: R"
BLOCK = {"decision": "block", "reason": SAID}


def specific(name, **fields):
    return {"hookSpecificOutput": {"hookEventName": name, **fields}}


def permission(word):
    return specific("PreToolUse", permissionDecision=word, permissionDecisionReason=SAID)


@pytest.mark.parametrize(
    ("host", "name", "effect", "expected"),
    [
        ("claude", "PreToolUse", "deny", permission("deny")),
        ("claude", "PreToolUse", "ask", permission("ask")),
        ("claude", "PreToolUse", "advise", specific("PreToolUse", additionalContext=SAID)),
        ("claude", "PreToolUse", "notify", {"systemMessage": SAID}),
        ("claude", "PostToolUse", "advise", specific("PostToolUse", additionalContext=SAID)),
        ("claude", "Stop", "advise", BLOCK),
        ("codex", "PreToolUse", "deny", permission("deny")),
        ("codex", "PreToolUse", "ask", permission("deny")),
        ("codex", "PostToolUse", "advise", specific("PostToolUse", additionalContext=SAID)),
        ("codex", "Stop", "advise", BLOCK),
        ("codex", "Stop", "notify", {"systemMessage": SAID}),
        ("gemini", "BeforeTool", "deny", {"decision": "deny", "reason": SAID}),
        ("gemini", "BeforeTool", "ask", {"decision": "ask", "systemMessage": SAID}),
        ("gemini", "AfterTool", "advise", specific("AfterTool", additionalContext=SAID)),
        ("gemini", "AfterAgent", "advise", BLOCK),
        ("pi", "tool_call", "deny", {"deny": SAID}),
        ("pi", "tool_call", "ask", {"ask": SAID}),
        ("pi", "tool_result", "advise", {"warn": SAID}),
        ("pi", "tool_result", "notify", {"notice": SAID}),
    ],
)
def test_replies_have_exactly_the_hosts_keys(host, name, effect, expected):
    wire = wire_of(host)
    remarks = [Remark("a", Effect(effect), "R"), Remark("b", Effect.RECORD, "unsaid")]
    assert wire.reply(name, wire.moments[name], Verdict(remarks)) == expected


@pytest.mark.parametrize("host", HOST_NAMES)
def test_a_recorded_write_with_a_secret_is_denied(repo, host):
    text = json.dumps(recorded(host, WRITES[host], repo.root))
    payload = b"\xef\xbb\xbf" + text.replace("return 1", f"return '{TOKEN}'").encode()
    reply = hook(repo, host, payload)
    keys = {
        "cursor": {"permission", "user_message", "agent_message"},
        "gemini": {"decision", "reason"},
        "opencode": {"deny"},
        "pi": {"deny"},
    }.get(host, {"hookSpecificOutput"})
    assert (decision(reply), set(reply)) == ("deny", keys)


@pytest.mark.parametrize("host", HOST_NAMES)
def test_bad_input_before_a_tool_is_put_to_the_user(repo, host):
    whole = json.dumps(recorded(host, SHELLS[host], repo.root)).encode()
    payloads = [
        *(b"", b"[]", b"\xff\x00", b"[" * 100_000, whole[:20], whole[:-5]),
        whole.replace(b'"echo hi"', b"7"),
        whole.replace(b'"command"', b'"other"'),
        whole.replace(b"echo hi", TOKEN.encode().ljust(MAX_EVENT_BYTES)),
    ]
    replies = [hook(repo, host, payload) for payload in payloads]
    assert set(map(decision, replies)) == {"deny" if host in ("codex", "cursor") else "ask"}
    assert TOKEN not in said(replies)


@pytest.mark.parametrize("host", HOST_NAMES)
def test_bad_input_at_any_other_time_only_tells_the_user(repo, host):
    wire = wire_of(host)
    for name, moment in wire.moments.items():
        reply = hook(repo, host, json.dumps({wire.event_key: name, "cwd": "/"}).encode()[:-2])
        if moment not in (Moment.BEFORE_TOOL, Moment.AFTER_TOOL):
            keys = {"cursor": set(), "opencode": {"notice"}, "pi": {"notice"}}
            assert set(reply) == keys.get(host, {"systemMessage"})


ODD = st.sampled_from([None, 7, True, "", "\0", "\ud800", "~/", "a" * 5000, [], [7], {}, {"a": 1}])


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(sorted(PAYLOADS.glob("*/*.json"))), ODD, st.data())
def test_any_one_odd_field_gets_a_reply_and_no_crash(repo, path, value, data):
    host = path.parent.name
    payload = recorded(host, path.stem, repo.root)
    table = data.draw(st.sampled_from([t for t in (payload, *payload.values()) if type(t) is dict]))
    table[data.draw(st.sampled_from([*table, "cwd"]))] = value
    assert "Error at" not in said(hook(repo, host, payload))


def test_advice_that_gemini_would_drop_goes_to_the_user(repo):
    repo.write({"pnpm-lock.yaml": ""})
    call = {"tool_name": "run_shell_command", "tool_input": {"command": "npm install"}}
    reply = hook(repo, "gemini", {"hook_event_name": "BeforeTool", "cwd": str(repo.root), **call})
    assert list(reply) == ["systemMessage"]
    assert "pnpm install" in reply["systemMessage"]
