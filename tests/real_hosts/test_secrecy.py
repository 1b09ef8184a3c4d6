"""Secrets in tools' results, on the real CLIs."""

import sqlite3
from contextlib import closing

import pytest

from tests.real_hosts.model import Call
from tests.real_hosts.steps import Edit, Read, Shell, Write
from tests.test_guard_edits import PROJECT
from tests.test_redaction import RANDOM, TOKEN
from vglint.journal.database import journal_path
from vglint.secrets.redaction import MASK

SETTINGS = f'import tax\n\nHOST = "db.internal"\nDB_PASSWORD = "{RANDOM}"  # {TOKEN}\n'


@pytest.fixture
def agent(host):
    host.repo.commit(PROJECT | {"settings.py": SETTINGS})
    host.install()
    return host


def notices():
    with closing(sqlite3.connect(journal_path())) as journal:
        return str(journal.execute("SELECT text FROM remark WHERE effect = 'notify'").fetchall())


def test_a_secret_is_kept_from_the_model_and_stays_in_its_file(agent):
    masked = SETTINGS.replace(RANDOM, MASK).replace(TOKEN, MASK)
    heard = agent.play(
        Shell("cat settings.py"),
        Read("settings.py"),
        Write("settings.py", masked),
        Edit("settings.py", "import tax", "from tax import gross"),
    )
    printed, read, overwritten, edited, _ = heard
    assert not any(secret in text for secret in (RANDOM, TOKEN) for text in heard)
    assert all(MASK in text and "db.internal" in text for text in (printed, read))
    assert "nothing was written" in overwritten
    assert "phantom-symbol" in edited
    assert (agent.repo.root / "settings.py").read_text().endswith(SETTINGS.partition("\n")[2])
    assert notices() == "[]"


@pytest.mark.parametrize("host", ["codex", "gemini", "pi"], indirect=True)
def test_a_failing_command_is_masked(agent):
    (heard,) = agent.play(Shell("cat settings.py; exit 3"))
    assert (TOKEN in heard, MASK in heard, notices()) == (False, True, "[]")


@pytest.mark.parametrize("host", ["claude"], indirect=True)
def test_claude_is_halted_before_it_reads_a_failing_commands_secret(agent):
    steps = (Shell("echo fine; exit 3"), Shell("cat settings.py; exit 3"))
    (heard,) = agent.play(*steps, may_halt=True)
    assert "fine" in heard


@pytest.mark.parametrize("host", ["codex"], indirect=True)
def test_the_user_hears_of_a_secret_from_a_running_command(agent):
    running = Call("exec_command", {"cmd": "cat settings.py; sleep 20", "yield_time_ms": 3000})
    (heard,) = agent.play(running)
    assert TOKEN in heard
    assert "still running" in notices()


def test_a_result_that_cannot_be_checked_is_hidden(agent, monkeypatch):
    crash = "import vglint.secrets.redaction\n\nvglint.secrets.redaction.redact_json = None\n"
    agent.repo.write({agent.repo.home / "faults/sitecustomize.py": crash})
    monkeypatch.setenv("PYTHONPATH", str(agent.repo.home / "faults"))
    heard = agent.play(
        Shell("cat settings.py"), Read("settings.py"), Write("notes.md", "# Notes\n")
    )
    assert ["is hidden" in text for text in heard] == [True] * 3
    assert not any("db.internal" in text for text in heard)


@pytest.mark.parametrize("host", ["pi"], indirect=True)
def test_pi_hides_a_result_if_the_hook_dies(agent):
    extension = agent.repo.home / ".pi/agent/extensions/vglint.ts"
    extension.write_text(extension.read_text().replace('"command": [', '"command": ["false", '))
    (heard,) = agent.play(Read("settings.py"))
    assert ("is hidden" in heard, "db.internal" in heard) == (True, False)
