"""The `full` and `strict` profiles, on the real CLIs."""

import json
import sqlite3

import pytest

from tests.real_hosts.steps import Shell, Write
from tests.test_guard_edits import PROJECT
from vglint.guard.verdict import SIGNATURE
from vglint.journal.database import journal_path

MAKEFILE = "test:\n\t@echo fine\n\nlint:\n\t@false\n"
CHANGE = Write("shipping.py", "def postage(grams):\n    return grams // 10\n")


@pytest.fixture
def agent(host):
    host.repo.commit(PROJECT | {"Makefile": MAKEFILE})
    host.install("--profile", "strict")
    return host


def test_the_completion_reminder_comes_exactly_once(agent):
    heard = agent.play(CHANGE, Shell("make test | tail -1"), Shell("make lint"))
    assert [SIGNATURE in text for text in heard] == [False, False, False, True]
    assert "`shipping.py` changed, but the last check failed" in heard[-1]


def test_verified_work_hears_nothing_and_is_measured(agent):
    check = Shell("make test && echo passed" if agent.name == "codex" else "make test")
    assert [SIGNATURE in text for text in agent.play(CHANGE, check)] == [False] * 2
    with sqlite3.connect(journal_path()) as journal:
        ((text,),) = journal.execute("SELECT text FROM remark WHERE name = 'session-metrics'")
    assert json.loads(text).items() >= {"edits": 1, "checks-passed": 1}.items()


@pytest.mark.parametrize("host", ["claude", "codex", "copilot", "opencode", "pi"], indirect=True)
def test_under_strict_a_broken_hook_stops_an_edit(agent, monkeypatch):
    """Gemini CLI has no setting for it."""
    monkeypatch.setenv("PYTHONHOME", str(agent.repo.home))  # Python cannot start.
    (heard,) = agent.play(CHANGE)
    assert "hook" in heard
    assert agent.repo.git("status", "--porcelain") == ""
