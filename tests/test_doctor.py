"""`doctor` and `status`."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.hooks import Agent, hook
from tests.test_install import FILES, everything_in, handlers
from vglint.install.hosts.hook_table import HookTable
from vglint.install.hosts.obstacles import codex_hash

JOURNAL = ".local/state/vglint/journal.sqlite"


@pytest.fixture(autouse=True)
def linux_folders(repo, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(repo.home / ".local/state"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(repo.home / ".config"))


def install(repo, host, *flags):
    assert repo.vglint("install", "--yes", "--host", host, *flags).status == 0
    return repo.home / FILES[host]


def status(repo, host):
    return json.loads(repo.vglint("status", "--json").out)["hosts"][host]


def diagnosis(repo):
    """The exit code, and all that is said of faults."""
    result = repo.vglint("doctor", "--strict", "--json")
    report = json.loads(result.out)
    assert report["verdict"] == ("healthy", "degraded", "broken")[result.status]
    faults = [row for row in report["checks"] if row["level"] in ("warning", "broken")]
    assert all(row["remedy"] for row in faults)
    return result.status, " ".join(row["text"] for row in faults)


def test_protection_needs_settings_and_an_event_from_this_project(repo, monkeypatch):
    assert repo.vglint("doctor").status == 0
    assert diagnosis(repo) == (2, "no agent calls vglint")
    assert "next: run `vglint install --host claude`" in repo.vglint("status").out
    install(repo, "claude")
    hook(repo, "claude", Agent(repo).payload("Stop") | {"cwd": str(repo.home)})
    hook(repo, "codex", Agent(repo).payload("Stop"))
    assert [status(repo, h)["state"] for h in ("claude", "codex")] == ["DEGRADED", "UNPROTECTED"]

    Agent(repo).stop()
    (repo.root / "deep").mkdir()
    (repo.home / "link").symlink_to(repo.root)
    monkeypatch.chdir(repo.home / "link/deep")
    before = everything_in(repo.home.parent)
    assert repo.vglint("status", "--host", "claude").out.split()[:2] == ["claude", "PROTECTED"]
    assert diagnosis(repo) == (0, "")
    assert everything_in(repo.home.parent) == before


@pytest.mark.parametrize(
    ("name", "content", "said", "state"),
    [
        ("home/.config/vglint/config.toml", "write-mod = 1", "write-mode", "DEGRADED"),
        ("project/vglint.toml", 'ignore = ["stub-bod"]', "stub-body", "DEGRADED"),
        (f"home/{JOURNAL}", "not a database" * 99, "not a database", "DEGRADED"),
        ("home/.claude/settings.json", "{", "invalid JSON", "UNPROTECTED"),
        ("project/.claude/settings.json", '{"disableAllHooks": true}', "all hooks", "UNPROTECTED"),
    ],
    ids=range(5),
)
def test_what_is_broken_is_named(repo, name, content, said, state):
    install(repo, "claude")
    repo.write({repo.home.parent / name: content})
    code, faults = diagnosis(repo)
    assert (code, said in faults, status(repo, "claude")["state"]) == (2, True, state)


def test_a_journal_from_a_later_version(repo):
    install(repo, "claude")
    Agent(repo).stop()
    with closing(sqlite3.connect(repo.home / JOURNAL)) as journal:
        journal.execute("PRAGMA user_version = 999")
    assert "later vglint" in diagnosis(repo)[1]


@pytest.mark.parametrize(
    ("script", "said"),
    [(None, "is missing"), ("exit 3", "exited with 3"), (":", "does not answer")],
)
def test_the_command_must_exist_and_answer(repo, script, said):
    path, other = install(repo, "claude"), repo.home / "old/vglint"
    line = handlers(path, "Stop")[0]["command"]
    path.write_text(path.read_text().replace(line, f"{other} hook claude --profile core"))
    if script:
        repo.script(other, f"#!/bin/sh\n{script}\n")
    assert said in diagnosis(repo)[1]
    assert status(repo, "claude")["state"] == "UNPROTECTED"


def test_a_program_that_a_repository_names_is_not_run(repo):
    repo.script(repo.root / "vglint", "#!/bin/sh\n: > ran\n")
    hooks = {"Stop": [{"hooks": [{"type": "command", "command": "./vglint hook claude"}]}]}
    repo.write({".claude/settings.json": json.dumps({"hooks": hooks})})
    assert "was not tried" in diagnosis(repo)[1]
    assert not (repo.root / "ran").exists()


def test_drift_is_mended_by_installing_again(repo):
    path = install(repo, "claude")
    settings = json.loads(path.read_text())
    settings["hooks"]["PreToolUse"][0]["matcher"] = "Bash"
    path.write_text(json.dumps(settings))
    assert diagnosis(repo) == (1, f"{path} lacks PreToolUse")
    install(repo, "claude")
    extension = install(repo, "pi")
    extension.write_text(extension.read_text() + "// older\n")
    assert diagnosis(repo) == (1, f"{extension} is altered or out of date")
    install(repo, "pi")
    assert diagnosis(repo) == (0, "")
    install(repo, "pi", "--project")
    assert "runs twice" in diagnosis(repo)[1]


def test_it_says_where_the_users_own_settings_fall_short(repo):
    install(repo, "claude")
    rule = ("--id", "stuck", "--when", "tool_execution_update", "--action", "warn")
    repo.vglint("guard", "add", *rule, "--question", "Is it stuck?")
    assert "`stuck` is tried at after-tool" in repo.vglint("doctor").out
    assert diagnosis(repo) == (1, "the judge has no key, so `stuck` will warn whatever it matches")
    repo.vglint("guard", "disable", "stuck")
    repo.vglint("guard", "mode", "observe")
    assert diagnosis(repo) == (1, "the guard only observes, and stops nothing")


def test_codex_trust_is_read_and_never_written(repo):
    path, config = install(repo, "codex"), repo.home / ".codex/config.toml"
    assert "trust" in status(repo, "codex")["next_step"]
    assert not config.exists()
    names = {"PreToolUse": "pre_tool_use", "PostToolUse": "post_tool_use"}
    names |= {"UserPromptSubmit": "user_prompt_submit", "Stop": "stop"}
    install(repo, "codex", "--profile", "minimal")
    config.write_text(
        "".join(
            f'[hooks.state."{path}:{names[e.event]}:0:0"]\ntrusted_hash = "{codex_hash(e)}"\n'
            for e in HookTable("codex", path.read_text()).entries()
        )
    )
    assert diagnosis(repo) == (0, "")
    install(repo, "codex", "--profile", "core")
    assert "PreToolUse" in diagnosis(repo)[1]
    config.write_text(config.read_text() + "enabled = false\n")
    assert status(repo, "codex")["state"] == "UNPROTECTED"


@pytest.mark.parametrize(
    ("levels", "code"),
    [
        ({}, 1),
        ({"project": "TRUST_FOLDER"}, 0),
        ({"home": "TRUST_PARENT"}, 0),
        ({"": "TRUST_FOLDER", "project": "DO_NOT_TRUST"}, 1),
    ],
)
def test_gemini_folder_trust(repo, levels, code):
    install(repo, "gemini")
    listing = {str(repo.home.parent / name): level for name, level in levels.items()}
    repo.write({repo.home / ".gemini/trustedFolders.json": json.dumps(listing)})
    assert diagnosis(repo)[0] == code


def test_git_hooks_are_examined(repo):
    assert "it does not run vglint" in repo.vglint("doctor").out
    repo.vglint("init")
    assert diagnosis(repo) == (2, "no agent calls vglint")
    (repo.root / ".git/hooks/pre-commit").chmod(0o644)
    (repo.root / ".git/hooks/pre-push").unlink()
    assert "is not executable it no longer runs vglint" in diagnosis(repo)[1]
