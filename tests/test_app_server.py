"""`vglint app-server`, around stand-ins for Codex."""

import json
import shlex
import signal
import subprocess
import sys
from contextlib import closing
from difflib import unified_diff
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.test_guard_edits import PROJECT, TOKEN
from vglint.guard.catalog import Profile
from vglint.guard.guard import Guard
from vglint.guard.user_config import user_config_path
from vglint.hosts.codex_approvals import Approvals
from vglint.hosts.unified_diff import read_diff

ECHO = """
import sys
for line in sys.stdin.buffer:
    sys.stdout.buffer.write(line)
    sys.stdout.flush()
sys.exit(7)
"""
LEAK = f'TOKEN = "{TOKEN}"\n'
LEAKING_DIFF = f"@@ -0,0 +1 @@\n+{LEAK}"


def encoded(message):
    return f"{json.dumps(message)}\n".encode()


def command_approval(script):
    params = {"threadId": "t", "itemId": "i", "command": shlex.join(["/bin/bash", "-lc", script])}
    return {"method": "item/commandExecution/requestApproval", "id": 0, "params": params}


def started(**item):
    return {"method": "item/started", "params": {"threadId": "t", "item": {"id": "i", **item}}}


def file_approval(path, diff, **kind):
    change = started(type="fileChange", changes=[{"path": path, "kind": kind, "diff": diff}])
    params = {"threadId": "t", "itemId": "i", "reason": None}
    return change, {"method": "item/fileChange/requestApproval", "id": 0, "params": params}


def proxy(script, *flags):
    server = shlex.join([sys.executable, "-c", script])
    command = [sys.executable, "-m", "vglint", "app-server", "--codex-command", server, *flags]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe)


@pytest.fixture
def told():
    return []


@pytest.fixture
def decide(repo, told, monkeypatch):
    """The decision on the last of the server's messages; None if it goes on to the client."""
    repo.commit(PROJECT)
    monkeypatch.chdir(repo.home)

    def decide(*messages):
        *earlier, last = (approvals.answer(encoded(message)) for message in messages)
        assert not any(earlier)
        return last and json.loads(last)["result"]["decision"]

    with closing(Guard()) as guard:
        approvals = Approvals(guard, Profile.CORE, told.append)
        decide({"id": 2, "result": {"thread": {"id": "t", "cwd": str(repo.root)}}})
        yield decide


def test_only_a_denied_command_is_declined(decide, told):
    assert (decide(command_approval("make")), told) == (None, [])
    assert decide(command_approval("cat .env")) is None
    assert "credentials" in told[-1]
    assert decide(command_approval("cd sub && rm -rf ~")) == "decline"


def test_a_file_change_is_judged_by_the_item_before_it(decide, told):
    assert decide(*file_approval("hub.py", "TOKEN = None\n", type="add")) is None
    assert decide(*file_approval("jobs.py", PROJECT["jobs.py"], type="delete")) is None
    assert decide(*file_approval("hub.py", LEAK, type="add")) == "decline"
    assert decide(*file_approval("tax.py", LEAKING_DIFF, type="update")) == "decline"
    moved = f"{LEAKING_DIFF}\n\nMoved to: vat.py"
    assert decide(*file_approval("tax.py", moved, type="update", move_path="vat.py")) == "decline"
    assert "vat.py" in told[-1]
    assert TOKEN not in str(told)


@pytest.mark.parametrize(
    ("method", "params"),
    [
        ("execCommandApproval", {"command": ["rm", "-rf", "/"]}),
        ("applyPatchApproval", {"fileChanges": {"hub.py": {"type": "add", "content": LEAK}}}),
        (
            "applyPatchApproval",
            {"fileChanges": {"tax.py": {"type": "update", "unified_diff": LEAKING_DIFF}}},
        ),
    ],
    ids=["command", "add", "update"],
)
def test_a_legacy_approval_is_denied_with_the_reason(decide, method, params):
    decision = decide({"id": "a", "method": method, "params": {"conversationId": "t", **params}})
    assert decision["denied"]["rejection"].startswith("vglint:")


def test_an_approval_that_cannot_be_read_is_left_to_the_user(decide, told):
    change, approval = file_approval("hub.py", LEAK, type="add")
    assert (
        decide(change, {"method": "turn/completed", "params": {"threadId": "t"}}, approval) is None
    )
    assert decide(command_approval("") | {"params": {"command": 7}}) is None
    assert decide(command_approval("") | {"params": []}) is None
    assert ["unchecked" in text for text in told] == [True] * 3


def test_a_search_counts_though_it_needed_no_approval(decide, repo):
    repo.write({user_config_path(): 'write-mode = "block"\n'})
    new_file = file_approval("hub.py", "LIMIT = 1\n", type="add")
    assert decide(*new_file) == "decline"
    search = started(type="commandExecution", commandActions=[{"type": "search"}])
    assert decide(search, *new_file) is None


def test_the_judge_learns_the_request(decide, judge):
    judge.answers = {"data_leak": 1}
    prompt = started(type="userMessage", content=[{"type": "text", "text": "Build it."}])
    assert decide(prompt, command_approval("make 'a b'")) == "decline"
    state = judge.requests[0]["state"]
    assert (state["request"], state["arguments"]) == ("Build it.", """{"command": "make 'a b'"}""")


_LINES = st.lists(st.sampled_from(["a\n", "b\n", "\n", "-- c\n", "@@ -1 +1 @@\n"]))


@given(_LINES, _LINES, st.integers(0, 2))
def test_a_diff_is_placed_by_its_line_numbers(before, after, context):
    diff = "".join(unified_diff(before, after, n=context))
    assert read_diff(Path("file"), diff).apply("".join(before)) == "".join(after)


@pytest.mark.parametrize("strategy", ["guard", "noop"])
def test_all_else_passes_byte_for_byte_and_the_exit_code_is_the_servers(repo, strategy):
    odd = b'{ "id":0 ,"method":["\xc3\xa9"]}\r\n\n\xff not json\n[1]\n' + b"[" * 200_000 + b"\n"
    approval = command_approval("rm -rf ~" if strategy == "noop" else "make")
    sent = odd * 3 + encoded(approval) + b"no newline"
    with proxy(ECHO, "--strategy", strategy) as running:
        assert (*running.communicate(sent, timeout=60), running.returncode) == (sent, b"", 7)


def test_a_decline_goes_to_the_server_and_a_signal_too(repo):
    with proxy(ECHO) as running:
        running.stdin.write(encoded(command_approval("rm -rf ~")))
        running.stdin.flush()
        assert json.loads(running.stdout.readline()) == {"id": 0, "result": {"decision": "decline"}}
        running.terminate()
        assert running.wait(60) == 128 + signal.SIGTERM
        assert running.stderr.read().startswith(b"vglint: `rm`")


def test_it_ends_with_the_server_though_both_pipes_stay_open(repo):
    # What the server leaves behind holds its output, until the proxy's own end closes its input.
    with proxy("import subprocess; print('bye', flush=True); subprocess.Popen('cat')") as running:
        assert (running.wait(60), running.stdout.read(), running.stderr.read()) == (
            0,
            b"bye\n",
            b"",
        )


def test_the_server_is_stopped_when_the_client_has_gone(repo):
    with proxy("import time; print('hello', flush=True); time.sleep(600)") as running:
        running.stdout.close()
        assert (running.wait(60), running.stderr.read()) == (141, b"")


@pytest.mark.parametrize("command", ["./no-such-codex", "", "'unclosed"])
def test_a_server_that_cannot_start_is_a_usage_error(repo, command):
    result = repo.vglint("app-server", "--codex-command", command)
    assert (result.status, result.err.count("\n")) == (2, 1)
