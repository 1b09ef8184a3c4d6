"""A kill or a full disk in the middle of a write, and a journal that is damaged."""

import json
import signal
import sqlite3
import sys
from contextlib import closing

import pytest

from tests.faults import disk_full_at, killed_writing_at, run_with
from tests.hooks import Agent, decision, said
from tests.samples import SWALLOW, SWALLOW_RULE
from vglint.journal.database import journal_path

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="files have no limits")

FAULTS = {"killed": killed_writing_at, "full": disk_full_at}
UNCHECKED = "not checked as a whole"
each_fault = pytest.mark.parametrize("fault", FAULTS)


@pytest.fixture(autouse=True)
def in_process_hooks(repo, monkeypatch):
    monkeypatch.setenv("VGLINT_NO_SERVER", "1")


def reply_of(result):
    assert (result.status, result.err) == (0, "")
    return json.loads(result.out)


def force_push(agent):
    call = {"tool_name": "Bash", "tool_input": {"command": "git push --force"}}
    return json.dumps(agent.payload("PreToolUse", **call))


@each_fault
@pytest.mark.parametrize("size", [100, 50_000], ids=["creating", "filling"])
def test_a_cache_that_is_half_written_changes_no_result(repo, fault, size):
    names = "".join(f"def job_{n}(): ...\n" for n in range(300))
    repo.write({f"m{n}.py": f"{SWALLOW}{names}x = {n}\n" for n in range(12)})
    scan = ("check", "--select", SWALLOW_RULE)
    expected = repo.vglint(*scan, "--no-cache")
    result = run_with(FAULTS[fault](size), *scan)
    assert result == expected if fault == "full" else result.status == -signal.SIGXFSZ
    assert repo.vglint(*scan) == expected
    (cache,) = repo.home.rglob("*.sqlite")
    assert cache.stat().st_size > size


@each_fault
def test_a_journal_that_is_half_created_is_finished_later(repo, fault):
    agent = Agent(repo)
    result = run_with(FAULTS[fault](6000), "hook", "claude", stdin=force_push(agent))
    assert decision(reply_of(result)) if fault == "full" else result.status == -signal.SIGXFSZ
    assert agent.prompt() == {}


@each_fault
@pytest.mark.parametrize("room", [100, 14_000])
def test_an_event_is_recorded_whole_or_not_at_all(repo, fault, room):
    agent = Agent(repo)
    agent.prompt()
    # While it is open, as in a resident process, new events go to the end of its log.
    with closing(sqlite3.connect(journal_path())) as journal:
        journal.execute("SELECT * FROM event").fetchall()
        expected = agent.offer("git push --force")
        assert agent.offer("git push --force") == expected
        size = journal_path().with_suffix(".sqlite-wal").stat().st_size + room
        result = run_with(FAULTS[fault](size), "hook", "claude", stdin=force_push(agent))
        if fault == "full":
            reply = reply_of(result)
            assert "the journal cannot be written" in reply.pop("systemMessage")
            assert reply == expected
        else:
            assert result.status == -signal.SIGXFSZ
        counts = "SELECT count(DISTINCT id), count(name) FROM event LEFT JOIN remark ON event = id"
        assert journal.execute(counts).fetchone() == (3, 2)
        assert journal.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    repo.write({"jobs.py": SWALLOW})
    assert decision(agent.stop()) == "block"


def test_the_check_at_stop_speaks_though_the_disk_has_filled(repo):
    agent = Agent(repo)
    agent.prompt()
    repo.write({"jobs.py": SWALLOW})
    with closing(sqlite3.connect(journal_path())) as journal:
        journal.execute("SELECT * FROM event").fetchall()
        event = json.dumps(agent.payload("Stop"))
        reply = reply_of(run_with(disk_full_at(0), "hook", "claude", stdin=event))
    assert SWALLOW_RULE in reply["reason"]
    assert "the journal cannot be" in reply["systemMessage"]
    assert "Error at" not in said(reply)


def overwrite_from(offset):
    data = journal_path().read_bytes()
    journal_path().write_bytes(data[:offset].ljust(len(data), b"?"))


def garble_state():
    with closing(sqlite3.connect(journal_path())) as journal, journal:
        journal.execute("UPDATE state SET value = x'7bff'")


@pytest.mark.parametrize(
    "damage",
    [lambda: overwrite_from(0), lambda: overwrite_from(4096), garble_state],
    ids=["header", "pages", "record"],
)
def test_the_user_hears_that_a_damaged_journal_skipped_the_check_at_stop(repo, damage):
    agent = Agent(repo)
    agent.prompt()
    repo.write({"jobs.py": SWALLOW})
    damage()
    assert UNCHECKED in agent.stop()["systemMessage"]


# The file, what it holds, and the command that rewrites it.
SETTINGS = {
    "agent": (
        "home/.claude/settings.json",
        '{"model": "opus", "env": {"NOTE": "keep this"}}\n',
        "install --yes --host claude --without-kit",
    ),
    "user": ("home/.config/vglint/config.toml", "# Keep this comment.\n", "guard mode observe"),
    "project": ("project/vglint.toml", None, "init"),
    "shell hook": ("project/.git/hooks/pre-commit", "#!/bin/sh\nmake lint\n", "init"),
    "moved hook": ("project/.git/hooks/pre-commit", "#!/usr/bin/env node\nlint()\n", "init"),
}


@each_fault
@pytest.mark.parametrize("kind", SETTINGS)
def test_settings_are_replaced_whole_or_not_at_all(repo, monkeypatch, fault, kind):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(repo.home / ".config"))
    name, before, command = SETTINGS[kind]
    path = repo.home.parent / name
    if before:
        repo.write({"vglint.toml": ""})
        repo.script(path, before)
    result = run_with(FAULTS[fault](15), *command.split())
    assert (path.read_text() if path.exists() else None) == before
    if fault == "full":
        assert (result.status, result.err) == (2, f"vglint: error: {path}: File too large\n")
        assert list(path.parent.glob(f".{path.name}*")) == []
    else:
        assert result.status == -signal.SIGXFSZ
    assert repo.vglint(*command.split()).status == 0
    assert path.read_text() != before
