"""Rules that the user adds after installing, under the profile that does least."""

import re

import pytest

from tests.real_hosts.clis import pi_dialogue
from tests.real_hosts.steps import Shell, Write
from vglint.guard.user_config import user_config_path


@pytest.fixture
def add(host):
    host.repo.commit({"notes.md": "# Notes\n"})
    host.install("--profile", "minimal")

    def add(name, when, action, *flags):
        words = ("--id", name, "--when", when, "--action", action, *flags)
        assert host.repo.vglint("guard", "add", *words).status == 0

    return add


def test_a_user_rule_blocks(host, add):
    add("no-flags", "tool_call", "block", "--tools=bash", "--contains=.flag", "--message=Ask Ops.")
    add("frozen", "tool_call", "block", "--tools=write", "--path-prefix=vendor")
    add("slow", "tool_call", "warn", "--contains=other", "--message=It is slow.")
    touched, written, warned = host.play(
        Shell("touch ship.flag"), Write("vendor/a.txt", "a\n"), Shell("touch other")
    )
    assert "[no-flags] Ask Ops" in touched
    assert "[frozen]" in written
    assert "It is slow." in warned
    assert host.repo.git("status", "--porcelain") == "?? other"


@pytest.mark.parametrize("host", ["pi"], indirect=True)
def test_pi_tells_only_the_user_of_watched_stages(host, add, capfd):
    stages = {
        "turn_start": "the task",
        "tool_execution_start": "echo",
        "tool_execution_update": "42",
        "tool_execution_end": "42",
        "agent_end": "Done.",
    }
    for stage, text in stages.items():
        add(stage, stage, "warn", f"--contains={text}")
    assert host.play(Shell("echo $((6 * 7)); sleep 0.5")) == ["42\n"]
    told = capfd.readouterr().err
    assert [told.count(f"[{stage}]") for stage in stages] == [1] * len(stages)


@pytest.mark.parametrize("host", ["pi"], indirect=True)
def test_pi_manages_rules_with_a_slash_command(host, add):
    with pi_dialogue(host.repo) as say:
        assert "Added `sure`" in say("/vglint add", "input", "tea", "", "confirm", "Sure?", "sure")
        assert "[sure] Sure?" in say("Make tea.", False)
        assert "Nothing was changed" in say("/vglint add", "input", None)
        flags = "--id two --when input --action block --contains='a b'"
        assert "Added `two`" in say(f"/vglint add {flags}")
        assert "contains: a b" in say("/vglint rules")
        assert "did you mean `two`?" in say("/vglint disable tw")
        assert re.search(r"prompt +ask +sure", say("/vglint trace"))
        edited = say("/vglint config", "mode = 'watch'", "mode = 'observe'")
        assert re.search(r"(?s)unknown value `watch`.*Saved", edited)
        assert re.search(r"mode +observe", say("/vglint reload"))
        user_config_path().write_text("[")
        assert "invalid TOML" in say("/vglint reload")
