"""Ctrl-C, a worker that dies, many processes at once, and input or output that goes wrong."""

import json
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.faults import CTRL_C, DEATH, on_calling, run_with
from tests.hooks import Agent, decision, said
from tests.samples import SWALLOW, SWALLOW_RULE
from tests.sandbox import Result

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it needs forks and /dev/full")

FILES = 30
SCAN = ("check", "--jobs", "2", "--select", SWALLOW_RULE, "--output-format", "concise")


@pytest.fixture
def large(repo):
    """Enough text for two workers."""
    padding = "# " + "padding " * 2000 + "\n"
    repo.write({f"m{n}.py": f"{SWALLOW}{padding}x = {n}\n" for n in range(FILES)})
    return repo


def test_the_work_of_a_dead_worker_is_still_done(large):
    fault = on_calling("summarise", f"open('died', 'w'); {DEATH}", only_in_workers=True)
    result = run_with(fault, *SCAN)
    assert (large.root / "died").exists()
    assert (result.status, result.out.count(SWALLOW_RULE), result.err) == (1, FILES, "")


def test_a_killed_scan_leaves_no_worker(large):
    fault = on_calling("summarise", "os.kill(parent, signal.SIGKILL)", only_in_workers=True)
    assert run_with(fault, *SCAN).status == -signal.SIGKILL


INTERRUPTIONS = {
    "loading": f"sys.addaudithook(lambda _, about: about[:1] == ('argparse',) and {CTRL_C})",
    "forking": f"os.register_at_fork(after_in_child=lambda: {CTRL_C})",
    "parsing": on_calling("summarise", CTRL_C, only_in_workers=True),
}


@pytest.mark.parametrize("moment", INTERRUPTIONS)
def test_ctrl_c_ends_a_scan_and_its_workers_quietly(large, moment):
    assert run_with(INTERRUPTIONS[moment], *SCAN) == Result(130, "", "")
    assert len(large.places(SWALLOW_RULE, "--jobs", "1")) == FILES


def test_ctrl_c_ends_a_hook_quietly(repo, monkeypatch):
    monkeypatch.setenv("VGLINT_NO_SERVER", "1")
    event = json.dumps(Agent(repo).payload("Stop"))
    result = run_with(on_calling("answer", CTRL_C), "hook", "claude", stdin=event)
    assert result == Result(130, "", "")


def test_a_check_at_stop_that_was_killed_is_run_again(repo, monkeypatch):
    monkeypatch.setenv("VGLINT_NO_SERVER", "1")
    agent = Agent(repo)
    agent.prompt()
    repo.write({"jobs.py": SWALLOW})
    event = json.dumps(agent.payload("Stop"))
    killed = run_with(on_calling("compare", DEATH), "hook", "claude", stdin=event)
    assert killed.status == -signal.SIGKILL
    assert decision(agent.stop()) == "block"


def test_twenty_hooks_and_scans_share_a_new_cache_and_journal(repo, monkeypatch):
    monkeypatch.setenv("VGLINT_NO_SERVER", "1")
    repo.write({f"m{n}.py": f"{SWALLOW}x = {n}\n" for n in range(FILES)})

    def scan_or_hook(number):
        if number % 2:
            return repo.spawn(*SCAN)
        edit = {"tool_name": "Write", "tool_input": {"file_path": "a.py", "content": "x\n" * 900}}
        event = Agent(repo, session=str(number)).payload("PreToolUse", **edit)
        return repo.spawn("hook", "claude", stdin=json.dumps(event))

    with ThreadPoolExecutor(20) as pool:
        results = list(pool.map(scan_or_hook, range(20)))
    assert results[1::2] == [repo.vglint(*SCAN, "--no-cache")] * 10
    replies = [json.loads(result.out) for result in results[::2]]
    assert [(decision(reply), len(reply)) for reply in replies] == [("deny", 1)] * 10


def test_a_50_megabyte_event_is_refused_before_any_check_is_loaded(repo):
    edit = {"tool_name": "Write", "tool_input": {"file_path": "a.py", "content": "x" * 50 * 2**20}}
    event = json.dumps(Agent(repo).payload("PreToolUse", **edit))
    result = run_with(on_calling("judge", DEATH), "hook", "claude", stdin=event)
    assert (result.status, result.err) == (0, "")
    assert decision(json.loads(result.out)) == "ask" and "over 16 MB" in said(result.out)


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


# Some output is written at once, and some only as the process ends.
@pytest.mark.parametrize("command", ["check", "--version", "server stop"])
def test_a_closed_pipe_ends_a_command_quietly(repo, closed_pipe, command):
    repo.write({"jobs.py": SWALLOW})
    result = run_with("", *command.split(), stdout=closed_pipe)
    assert (result.status, result.err) == (141, "")


def test_a_closed_pipe_that_takes_the_errors_too(repo, closed_pipe):
    assert run_with("os.dup2(1, 2)", "chekc", stdout=closed_pipe).status == 141


def test_a_hook_whose_host_has_gone_ends_quietly(repo, closed_pipe, monkeypatch):
    monkeypatch.setenv("VGLINT_NO_SERVER", "1")
    result = run_with("", "hook", "claude", stdin="[]", stdout=closed_pipe)
    assert (result.status, result.err) == (0, "")


@pytest.mark.parametrize("command", ["check", "check -o /dev/full", "--version"])
def test_output_to_a_full_disk_is_an_error(repo, command):
    repo.write({"jobs.py": SWALLOW})
    with open("/dev/full", "w") as full:
        result = run_with("", *command.split(), stdout=full)
    assert (result.status, result.err) == (2, "vglint: error: No space left on device\n")
