"""The resident process: the same verdicts, whatever happens to it."""

import json
import os
import signal
import sqlite3
import stat
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from tests.hooks import Agent, decision, hook
from tests.samples import SWALLOW

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="there are no Unix sockets")


@pytest.fixture
def served(repo, monkeypatch):
    with tempfile.TemporaryDirectory() as sockets:
        monkeypatch.setenv("XDG_RUNTIME_DIR", sockets)
        repo.commit({"tax.py": "RATE = 1\n"})
        assert repo.spawn("server", "start").status == 0
        yield repo
        repo.vglint("server", "stop")


def status(repo):
    return json.loads(repo.vglint("server", "status", "--json").out)


def oversized(repo, session="one"):
    arguments = {"file_path": "big.py", "content": "x = 1\n" * 900}
    return Agent(repo, session=session).payload(
        "PreToolUse", tool_name="Write", tool_input=arguments
    )


def ask(repo, payload):
    result = repo.spawn("hook", "claude", stdin=json.dumps(payload))
    assert (result.status, result.err) == (0, "")
    return json.loads(result.out or "{}")


def test_verdicts_are_those_of_a_fresh_process(served):
    for text in ("import json\n", SWALLOW, "import json\njson.parse('')\n"):
        served.write({"tax.py": text})
        edit = {"tool_name": "Write", "tool_input": {"file_path": "tax.py", "content": text}}
        payload = Agent(served).payload("PostToolUse", **edit)
        reply = ask(served, payload)
        assert reply == hook(served, "claude", payload | {"session_id": "two"})
    assert "json.loads" in json.dumps(reply)
    assert status(served)["requests"] > 0


def test_only_its_user_can_reach_it(served):
    (socket,) = Path(os.environ["XDG_RUNTIME_DIR"]).glob("*/*.sock")
    assert [stat.S_IMODE(path.stat().st_mode) for path in (socket.parent, socket)] == [0o700, 0o600]


def test_a_killed_process_is_replaced_and_loses_nothing(served):
    agent = Agent(served)
    ask(served, agent.payload("UserPromptSubmit", prompt="Go."))
    killed = status(served)["pid"]
    os.kill(killed, signal.SIGKILL)
    served.write({"jobs.py": SWALLOW})
    assert decision(ask(served, agent.payload("Stop"))) == "block"
    assert served.spawn("server", "start").status == 0
    assert status(served)["pid"] != killed


def test_twenty_hooks_at_once_are_all_answered_and_recorded(served):
    with ThreadPoolExecutor(20) as pool:
        replies = list(pool.map(lambda n: ask(served, oversized(served, str(n))), range(20)))
    assert list(map(decision, replies)) == ["deny"] * 20
    journal = served.home / ".local/state/vglint/journal.sqlite"
    assert stat.S_IMODE(journal.stat().st_mode) == 0o600
    with closing(sqlite3.connect(journal)) as database:
        sessions = [name for (name,) in database.execute("SELECT session FROM event")]
    assert sorted(map(int, sessions)) == list(range(20))


def test_stop(served):
    assert served.vglint("server", "stop").out == "Stopped.\n"
    assert served.vglint("server", "status").status == 1
