"""`vglint guard`: changing the user's config, and reporting on it."""

import io
import json
import re
import sys

import pytest

from tests.hooks import Agent, decision
from tests.sandbox import CHECKOUT
from tests.stand_in_judge import KEY
from vglint.guard.catalog import BUILT_IN
from vglint.guard.user_config import user_config_path
from vglint.install.jev_import import CHECKS_BY_BUILTIN

RULE = ("--id", "new", "--when", "tool_call", "--action", "block")
COMMENTED = '''\
# Mine.
version = 1

# About the first.
[[rules]]
id = "first"  # Short.
when = "input"
action = "warn"
message = """
[[rules]]
# Not a comment."""

[rules.match]
contains = "a"

# About the checks.
[checks]
stop = false  # Too slow.

# About the second.
[[rules]]
id = "second"
when = "input"
action = "warn"

# The end.
'''
JEV = {
    "version": 1,
    "builtins": {"local-risk": False, "redact-output": True},
    "rules": [
        {
            "id": "no-vendor",
            "enabled": True,
            "when": "tool_call",
            "match": {"tools": ["write", "edit"], "pathPrefix": "vendor"},
            "action": "block",
            "message": "不要改 vendor",
        },
        {
            "id": "costly",
            "when": "tool_call",
            "match": {"contains": "terraform"},
            "question": "Does it cost money?",
            "threshold": 1,
            "action": "confirm",
            "onError": "warn",
            "message": "It costs.",
        },
    ],
}


@pytest.fixture
def config(repo):
    repo.write({user_config_path(): COMMENTED})
    return user_config_path()


@pytest.fixture
def typing(monkeypatch):
    def typing(*lines, is_terminal=True):
        stdin = io.TextIOWrapper(io.BytesIO("".join(f"{line}\n" for line in lines).encode()))
        stdin.isatty = lambda: is_terminal
        monkeypatch.setattr(sys, "stdin", stdin)

    return typing


def guard(repo, *words):
    result = repo.vglint("guard", *words)
    assert result.status == 0, result.err
    return result.out


def rules(repo):
    return json.loads(guard(repo, "rules", "--json"))["rules"]


@pytest.mark.parametrize(
    ("words", "old", "new"),
    [
        ("mode observe", "version = 1\n", 'version = 1\nmode = "observe"\n'),
        ("enable stop", "stop = false", "stop = true"),
        ("disable shell", "slow.\n", "slow.\nshell = false\n"),
        ("disable first", 'comment."""\n', 'comment."""\nenabled = false\n'),
        ("disable second", "\n\n# The end", "\nenabled = false\n\n# The end"),
        ("remove first", re.search(r'(?s)\[\[rules.*= "a"\n', COMMENTED)[0], ""),
    ],
)
@pytest.mark.parametrize("saved", [lambda t: t, lambda t: "\ufeff" + t.replace("\n", "\r\n")])
def test_a_change_touches_nothing_else(repo, config, words, old, new, saved):
    config.write_bytes(saved(COMMENTED).encode())
    guard(repo, *words.split())
    assert config.read_bytes() == saved(COMMENTED.replace(old, new)).encode()


@pytest.mark.parametrize(
    "text", [COMMENTED, "# Bare", "checks.stop = false\nrules = []\n", "checks = { stop = false }"]
)
def test_every_way_of_writing_the_file_can_be_changed(repo, config, text):
    config.write_text(text)
    before = rules(repo)
    guard(repo, "add", *RULE, "--contains", 'a "b"\n\x1b', "--tools", "bash, read")
    guard(repo, "disable", "new")
    guard(repo, "disable", "read")
    assert rules(repo)[-1]["match"] == {"tools": ["bash", "read"], "contains": 'a "b"\n\x1b'}
    assert {"new", "read"} <= set(json.loads(guard(repo, "status", "--json"))["off"])
    assert "\x1b" not in guard(repo, "rules")
    guard(repo, "remove", "new")
    assert rules(repo) == before


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("--id first", "another rule has that id"),
        ("--id shell", "a built-in check has that id"),
        ("--id a/b", "`id` must be one word"),
        ("--action allow", "invalid choice"),
        ("--action hide", "cannot be hide at tool_call; use warn or confirm or block"),
        ("--when agent_end", "cannot be block at agent_end"),
        ("--when tool_cal", "did you mean `tool_call`?"),
        ("--on-error hide", "`on-error` cannot be hide"),
        ("--threshold nan", "from 0 to 1"),
        ("--contains=", "is empty"),
        ("--tools=,", "is empty"),
        ("--question=", "is empty"),
        ("--when input --tools bash", "involves no tool"),
        ("--message \udcff", "UTF-8"),
    ],
)
def test_an_invalid_rule_keeps_the_old_file(repo, config, flags, complaint):
    result = repo.vglint("guard", "add", *RULE, *flags.split())
    assert (result.status, complaint in result.err) == (2, True), result.err
    assert config.read_text() == COMMENTED
    assert [*config.parent.iterdir()] == [config]


def test_every_built_in_of_jev_guard_has_its_checks():
    assert {name for names in CHECKS_BY_BUILTIN.values() for name in names} <= {*BUILT_IN}


def test_there_are_at_most_32_rules(repo, config):
    rule = '[[rules]]\nid = "r{}"\nwhen = "input"\naction = "warn"\n'
    config.write_text("".join(map(rule.format, range(32))))
    assert len(rules(repo)) == 32
    assert "the most allowed is 32" in repo.vglint("guard", "add", *RULE).err


def test_unknown_ids_get_the_nearest_name(repo, config):
    assert "did you mean `second`?" in repo.vglint("guard", "remove", "secnd").err
    assert "did you mean `shell`?" in repo.vglint("guard", "disable", "shel").err
    config.write_text("[checks]\nredact-ouptut = false\n")
    assert "did you mean `redact-output`?" in repo.vglint("guard", "status").err


def test_a_faulty_rule_can_be_removed(repo, config):
    config.write_text(COMMENTED.replace('"warn"', '"allow"', 1))
    assert repo.vglint("guard", "mode", "observe").status == 2
    guard(repo, "remove", "first")
    assert [rule["id"] for rule in rules(repo)] == ["second"]


def test_add_asks_until_the_answers_are_legal(repo, typing):
    conditions = ("tool", "tool_call", "bash", "", "make", "Costly?")
    typing(*conditions, "hide", "confirm", "high", "0.8", "warn", "Mind it.", "", "costly")
    assert "will warn whatever it matches" in repo.vglint("guard", "add").err
    assert user_config_path().read_text().splitlines()[2:] == [
        "[[rules]]",
        'id = "costly"',
        'when = "tool_call"',
        'match = {tools = ["bash"], contains = "make"}',
        'question = "Costly?"',
        "threshold = 0.8",
        'action = "confirm"',
        'on-error = "warn"',
        'message = "Mind it."',
    ]
    typing("input")
    assert "nothing was changed" in repo.vglint("guard", "add").err
    typing(is_terminal=False)
    assert "a rule needs --id, --when, --action" in repo.vglint("guard", "add").err


def test_config_saves_only_a_valid_edit(repo, config, typing, monkeypatch):
    editor = repo.home / "editor"
    script = 'grep -q watch "$1" && m=observe || m=watch; echo "mode = \'$m\'" > "$1"'
    repo.script(editor, f"#!/bin/sh\n{script}\n")
    monkeypatch.setenv("EDITOR", str(editor))
    typing("n")
    assert (repo.vglint("guard", "config").status, config.read_text()) == (1, COMMENTED)
    typing("y")
    guard(repo, "config")
    for text in ("mode = 3", ""):
        typing(text, is_terminal=False)
        assert repo.vglint("guard", "config", "--stdin").status == 2
    assert guard(repo, "config") == "mode = 'observe'\n"


def test_a_jev_guard_file_is_imported_as_it_is(repo):
    repo.write({repo.home / ".pi/agent/jev-guard.json": "\ufeff" + json.dumps(JEV)})
    assert "Added 2 rules" in guard(repo, "import")
    assert "Added 0 rules" in guard(repo, "import")
    assert json.loads(guard(repo, "status", "--json"))["off"] == ["shell", "read"]
    assert rules(repo)[1]["on-error"] == "warn"
    assert decision(Agent(repo).propose("vendor/a.txt", "x")) == "deny"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("{", "invalid JSON"),
        ("[]", "got `array`"),
        ('{"version": 2}', "`version`"),
        ('{"builtins": {"local-risks": true}}', "did you mean `local-risk`?"),
        (json.dumps({"rules": [{**JEV["rules"][0], "id": "first"}]}), "another rule has that id"),
    ],
)
def test_a_bad_import_changes_nothing(repo, config, text, complaint):
    repo.write({"jev.json": text})
    assert complaint in repo.vglint("guard", "import", "jev.json").err
    assert config.read_text() == COMMENTED


def test_status_names_the_source_of_the_key_and_not_the_key(repo, judge):
    status = guard(repo, "status")
    assert ("$TYPESAFE_API_KEY" in status, KEY in status) == (True, False)


def test_trace_has_the_last_twenty_decisions_and_no_content(repo):
    assert "nothing yet" in guard(repo, "trace")
    guard(repo, "add", *RULE, "--contains", "make", "--message", "Private.")
    for command in ["make"] * 20 + ["vglint uninstall", "ls"]:
        Agent(repo).offer(command)
    lines = guard(repo, "trace").splitlines()
    assert [line.split()[1:] for line in lines[:-1]] == [
        ["claude", "before-tool", "deny", "new"]
    ] * 19
    assert lines[-1].split()[-2:] == ["ask", "own-settings"]


@pytest.mark.parametrize(
    "program", ["vglint", "python -m vglint", "uvx vglint", ".venv/bin/vglint"]
)
def test_an_agent_may_look_but_must_ask_to_change(repo, program):
    changes = (
        "add",
        "remove x",
        "enable x",
        "disable x",
        "mode observe",
        "config --stdin",
        "import",
    )
    offer = Agent(repo).offer
    assert {decision(offer(f"{program} guard {words}")) for words in changes} == {"ask"}
    assert [offer(f"{program} guard {word}") for word in ("rules", "status", "trace")] == [{}] * 3


def test_the_example_in_the_manual_is_valid(repo):
    page = (CHECKOUT / "docs/user-rules.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"(?ms)^```toml\n(.*?)^```", page)
    repo.write({user_config_path(): example})
    assert rules(repo)
