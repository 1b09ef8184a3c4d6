"""`install` and `uninstall`, in a throwaway home."""

import io
import json
import os
import shlex
import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.hooks import Agent, decision
from tests.txtar import expand_tokens
from vglint.guard.catalog import Profile
from vglint.guard.checks import CHECKS, Check
from vglint.guard.events import Moment
from vglint.install.hosts.command import HookCommand
from vglint.install.hosts.hook_table import HookTable

FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "pi": ".pi/agent/extensions/vglint.ts",
}
ALL = [f"--host={host}" for host in FILES]
THEIRS = {"matcher": "Bash", "hooks": [{"type": "command", "command": "audit --quiet"}]}
SETTINGS = {"model": "café", "hooks": {"PreToolUse": [THEIRS]}, "env": {"KEY": "hunter2"}}


@pytest.fixture(autouse=True)
def no_agents_on_the_path(repo, monkeypatch, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))


def save(repo, host, text):
    path = repo.home / FILES[host]
    repo.write({path: text})
    return path


def everything_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def handlers(path, event):
    return [h for group in json.loads(path.read_text())["hooks"][event] for h in group["hooks"]]


@pytest.mark.parametrize("scope", [[], ["--project"]])
@pytest.mark.parametrize("folders", [[], [".claude", ".pi"]])
def test_a_round_trip_leaves_nothing(repo, scope, folders):
    for name in folders:
        ((repo.root if scope else repo.home) / name).mkdir()
    before = everything_in(repo.home.parent)
    assert repo.vglint("install", "--yes", *ALL, *scope).status == 0
    installed = everything_in(repo.home.parent)
    assert (repo.root if scope else repo.home) / FILES["codex"] in installed

    assert repo.vglint("install", "--yes", *ALL, *scope).out == "Nothing to change.\n"
    assert everything_in(repo.home.parent) == installed

    assert repo.vglint("uninstall", "--yes", *scope).status == 0
    assert everything_in(repo.home.parent) == before


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(SETTINGS),
        json.dumps(SETTINGS, indent=4, ensure_ascii=False) + "\n",
        "\ufeff" + json.dumps(SETTINGS, indent="\t").replace("\n", "\r\n"),
        '{\n  // Mine.\n  "url": "http://a/*b", /* , */\n  "KEY": "hunter2" // Last.\n}\n',
        '{"hooks": {}}',
        '{\n  "hooks": {\n    "BeforeTool": []\n  }\n}',
        "{\n}\n",
        "",
    ],
)
def test_foreign_settings_are_kept_to_the_byte_and_never_shown(repo, text):
    path = save(repo, "gemini", text)
    results = [repo.vglint("install", "--yes", "--host", "gemini")]
    assert "hook gemini --profile core" in path.read_text()
    results.append(repo.vglint("install", "--yes", "--profile", "minimal"))
    assert "--profile core" not in path.read_text()
    results.append(repo.vglint("uninstall", "--yes"))
    assert path.read_bytes() == text.encode()
    assert [r for r in results if r.status or "hunter2" in r.out + r.err] == []


VALUES = st.recursive(
    st.none() | st.integers() | st.text('a"\\/*,]}é', max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text("ab"), inner, max_size=2),
    max_leaves=5,
)
TABLES = st.dictionaries(st.sampled_from(["Stop", "Other"]), st.lists(st.just(THEIRS) | VALUES))


@given(st.fixed_dictionaries({"a": VALUES}, optional={"hooks": TABLES, "z": VALUES}), st.data())
def test_any_settings_survive(settings, data):
    text = json.dumps(settings, indent=data.draw(st.sampled_from([None, 0, 3, "\t"])))
    table = HookTable("claude", text)
    kept = table.empty_parts
    table.install(HookCommand(("/opt/vglint",), "claude", Profile.CORE))
    for event, groups in settings.get("hooks", {}).items():
        assert json.loads(table.text)["hooks"][event][: len(groups)] == groups
    assert {"PreToolUse", "Stop"} <= set(table.events)
    table.uninstall(kept)
    assert table.text == text


def test_indentation_is_followed(repo):
    path = save(repo, "claude", json.dumps(SETTINGS, indent=4))
    repo.vglint("install", "--yes")
    assert path.read_text() == json.dumps(json.loads(path.read_text()), indent=4)


def test_settings_made_since_are_kept(repo):
    repo.vglint("install", "--yes", "--host", "codex")
    path = repo.home / FILES["codex"]
    settings = json.loads(path.read_text())
    settings["hooks"]["PreToolUse"].append(THEIRS)
    path.write_text(json.dumps(settings))

    repo.vglint("install", "--yes", "--profile", "strict")
    assert handlers(path, "PreToolUse")[0]["command"].endswith("strict")
    assert "will ask again" in repo.vglint("uninstall", "--yes").out
    assert json.loads(path.read_text()) == {"hooks": {"PreToolUse": [THEIRS]}}


def test_a_wrapper_of_the_users_is_theirs_but_a_plain_hook_is_replaced(repo):
    lines = ["log && vglint hook claude", "vglint hook claude", "vglint 'unclosed"]
    group = {"matcher": "Bash", "hooks": [{"type": "command", "command": line} for line in lines]}
    path = save(repo, "claude", json.dumps({"hooks": {"PreToolUse": [group]}}))
    repo.vglint("install", "--yes")
    *theirs, ours = (handler["command"] for handler in handlers(path, "PreToolUse"))
    assert theirs == [lines[0], lines[2]]
    assert os.path.isabs(shlex.split(ours)[0])


@pytest.mark.parametrize(
    "text",
    [
        '{"KEY": "hunter2",}',
        "// Claude Code takes no comments.\n{}",
        "[]",
        '{"hooks": null}',
        '{"hooks": {"Stop": "hunter2"}}',
        "[" * 100_000,
        "{}".encode("utf-16"),
    ],
    ids=range(7),
)
def test_an_unparsable_file_is_untouched_and_the_other_hosts_go_ahead(repo, text):
    path = save(repo, "claude", text)
    before = path.read_bytes()
    result = repo.vglint("install", "--yes", "--host", "claude", "--host", "codex")
    assert (result.status, path.read_bytes()) == (1, before)
    assert str(path) in result.err
    assert "hunter2" not in result.err
    assert (repo.home / FILES["codex"]).exists()


def test_an_extension_of_the_users_is_untouched(repo):
    path = save(repo, "pi", "// my own vglint glue\n")
    assert [repo.vglint(verb, "--yes").status for verb in ("install", "uninstall")] == [1, 1]
    assert path.read_text() == "// my own vglint glue\n"


def test_links_and_modes_are_kept(repo):
    real, link = repo.home / "dotfiles/claude.json", repo.home / FILES["claude"]
    repo.write({real: '{"model": "x"}'})
    real.chmod(0o640)
    link.parent.mkdir()
    link.symlink_to(real)
    assert str(real) in repo.vglint("install", "--yes").out
    assert link.is_symlink()
    assert (real.stat().st_mode & 0o777, os.listdir(real.parent)) == (0o640, ["claude.json"])
    assert handlers(real, "Stop")
    assert decision(Agent(repo).propose(real, "{}")) == "ask"


def test_settings_that_became_a_link_stay_one(repo):
    repo.vglint("install", "--yes", "--host", "codex")
    link = repo.home / FILES["codex"]
    link.symlink_to(link.rename(repo.home / "hooks.json"))
    repo.vglint("uninstall", "--yes")
    assert (link.is_symlink(), link.read_text()) == (True, "{}\n")


def test_hosts_are_found_but_gemini_must_be_named(repo, monkeypatch):
    assert "--host" in repo.vglint("install", "--yes").err
    (repo.home / ".gemini").mkdir()
    (repo.home / "moved").mkdir()
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(repo.home / "moved"))
    repo.script(repo.home.parent / "bin/codex", "")
    assert "trust" in repo.vglint("install", "--yes").out
    written = {str(p.relative_to(repo.home)) for p in repo.home.glob("*/*.json")}
    assert written == {"moved/settings.json", FILES["codex"]}


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("flags", "stdin", "status", "is_written"),
    [
        (["--dry-run", "--yes"], Terminal("y\n"), 0, False),
        ([], io.StringIO("y\n"), 2, False),
        ([], Terminal("\n"), 1, False),
        ([], Terminal(""), 1, False),
        ([], Terminal("y\n"), 0, True),
    ],
)
def test_it_shows_and_asks_first(repo, monkeypatch, flags, stdin, status, is_written):
    monkeypatch.setattr(sys, "stdin", stdin)
    result = repo.vglint("install", "--host", "claude", *flags)
    assert "+PreToolUse: " in result.out
    assert (result.status, (repo.home / ".claude").exists()) == (status, is_written)


def test_a_file_that_changes_while_the_user_reads_is_not_overwritten(repo, monkeypatch):
    path = save(repo, "codex", "{}")
    monkeypatch.setattr(sys, "stdin", Terminal())
    monkeypatch.setattr("builtins.input", lambda _: path.write_text('{"new": 1}') and "y")
    assert "has just changed" in repo.vglint("install", *ALL).err
    written = [file.name for file in repo.home.rglob("*") if file.is_file()]
    assert (sorted(written), path.read_text()) == ([".gitconfig", "hooks.json"], '{"new": 1}')


def test_events_follow_the_checks_and_the_profile_is_remembered(repo, monkeypatch):
    def events(*flags):
        repo.vglint("install", "--yes", "--host", "codex", *flags)
        return set(json.loads((repo.home / FILES["codex"]).read_text())["hooks"])

    later = (*CHECKS, Check("stop", Moment.SESSION_START, lambda context: ()))
    monkeypatch.setattr("vglint.install.hosts.command.CHECKS", later)
    always = {"UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"}
    assert events() >= {*always, "SessionStart"}
    assert events("--profile", "minimal") == events() == always


def test_the_installed_command_works_from_an_awkward_path(repo, monkeypatch):
    script = repo.home / "it's my $HOME/vglint"
    repo.script(script, f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m vglint "$@"\n')
    monkeypatch.setattr(sys, "argv", [str(script)])
    repo.vglint("install", "--yes", "--host", "claude", "--host", "gemini")
    (handler,) = handlers(repo.home / FILES["claude"], "PreToolUse")
    assert handlers(repo.home / FILES["gemini"], "BeforeTool")[0]["timeout"] == 60_000
    assert (shlex.split(handler["command"])[0], handler["timeout"]) == (str(script), 60)
    content = expand_tokens('TOKEN = "ghp{{join}}_{{alnum:36}}"\n')
    write = {"file_path": "hub.py", "content": content}
    payload = json.dumps(Agent(repo).payload("PreToolUse", tool_name="Write", tool_input=write))
    monkeypatch.setenv("VGLINT_NO_SERVER", "1")
    reply = subprocess.check_output(handler["command"], shell=True, input=payload, text=True)
    assert decision(json.loads(reply)) == "deny"


def test_uninstall_stops_the_resident_process(repo):
    repo.vglint("install", "--yes", "--host", "pi")
    try:
        assert repo.vglint("server", "start").status == 0
        repo.vglint("uninstall", "--yes")
        assert repo.vglint("server", "status").status == 1
    finally:
        repo.vglint("server", "stop")
