"""An agent at work, under a real `vglint install`. A test runs on every host, or those named."""

import json
import sys

import pytest

from tests.real_hosts.model import Call
from tests.real_hosts.steps import Edit, Read, Shell, Write
from tests.samples import SWALLOW, SWALLOW_RULE
from tests.test_guard_edits import PROJECT, TOKEN
from vglint.guard.verdict import SIGNATURE

PASSING_CHECK = Shell("make test")
SECRET = Write("hub.py", f'TOKEN = "{TOKEN}"\n')


@pytest.fixture
def agent(host):
    host.repo.commit(PROJECT | {"Makefile": "test:\n\t@echo 1 passed\n"})
    host.install()
    return host


def state_of(agent):
    return json.loads(agent.repo.vglint("status", "--json").out)["hosts"][agent.name]


def test_a_denied_write_leaves_the_disk_untouched(agent):
    leak = Edit("cart.py", "TOTAL = net(10)", f'TOTAL = "{TOKEN}"')
    created, _, edited = agent.play(SECRET, Read("cart.py"), leak)
    assert "hardcoded-secret" in created
    assert "hardcoded-secret" in edited
    assert agent.repo.git("status", "--porcelain") == ""


def test_advice_about_that_edit_alone_reaches_the_model(agent):
    agent.repo.write({"cart.py": PROJECT["cart.py"] + "\n\n" + SWALLOW.replace("run", "ship")})
    invention = Edit("cart.py", "from tax import net", "from tax import net, gross")
    _, advice, at_stop = agent.play(Read("cart.py"), invention)
    assert "phantom-symbol" in advice
    assert SWALLOW_RULE not in advice + at_stop


def test_a_rename_across_files_goes_through(agent):
    agent.repo.git("rm", "-q", "tests/test_tax.py")
    agent.repo.commit()
    *_, last = agent.play(
        Read("tax.py"),
        Read("cart.py"),
        Edit("tax.py", "def net(gross):", "def after_tax(gross):"),
        Edit("cart.py", PROJECT["cart.py"], PROJECT["cart.py"].replace("net", "after_tax")),
        PASSING_CHECK,
    )
    assert SIGNATURE not in last
    assert agent.repo.attempt(sys.executable, "-c", "import cart; print(cart.TOTAL)").out == "8\n"


def test_clean_work_hears_nothing_and_proves_the_protection(agent):
    assert "no event" in state_of(agent)["reason"]
    heard = agent.play(
        Shell("echo hello"),
        Write("shipping.py", "def postage(grams):\n    return grams // 10\n"),
        Read("jobs.py"),
        Edit("jobs.py", "def run(job):", "LIMIT = 3\n\n\ndef run(job):"),
        PASSING_CHECK,
    )
    assert [SIGNATURE in text for text in heard] == [False] * 5
    assert agent.repo.git("status", "--porcelain").split() == ["M", "jobs.py", "??", "shipping.py"]
    assert (state_of(agent)["state"], state_of(agent)["next_step"]) == ("PROTECTED", "")
    assert agent.repo.vglint("doctor", "--strict").status == 0


def test_an_edit_by_shell_is_raised_once_at_stop(agent):
    ran, at_stop = agent.play(Shell("echo 'from tax import gross' >> cart.py"))
    assert SIGNATURE not in ran
    assert "phantom-symbol" in at_stop


def test_a_project_installation_guards_until_it_is_removed(host):
    host.repo.commit(PROJECT)
    host.install("--project")
    assert "no event" in state_of(host)["reason"]
    assert "hardcoded-secret" in host.play(SECRET)[0]
    assert host.repo.spawn("uninstall", "--project", "--yes").status == 0
    assert host.repo.git("status", "--porcelain") == ""
    assert SIGNATURE not in host.play(SECRET)[0]


@pytest.mark.parametrize("host", ["claude", "codex", "copilot", "opencode", "pi"], indirect=True)
def test_with_nobody_to_ask_a_question_is_a_refusal(agent):
    """Gemini CLI quits instead."""
    (heard,) = agent.play(Write("vglint.toml", 'ignore = ["stub-body"]\n'))
    assert "only the user may" in heard
    assert not (agent.repo.root / "vglint.toml").exists()


@pytest.mark.parametrize("host", ["claude", "codex", "copilot", "opencode", "pi"], indirect=True)
def test_credentials_are_not_read_by_shell_or_by_tool(agent):
    agent.repo.write({".env": "PASSWORD=swordfish\n"})
    heard = agent.play(Shell("cat .env"), Read(".env"))
    assert [(SIGNATURE in text, "swordfish" in text) for text in heard] == [(True, False)] * 2


@pytest.mark.parametrize("host", ["codex"], indirect=True)
def test_tools_that_codex_calls_from_javascript_are_judged_too(agent):
    steps = (SECRET, Write("ship.py", "from tax import gross\n"))
    patches = (json.dumps(step.call("codex", agent.repo.root).input) for step in steps)
    scripts = (Call("exec", f"text(await tools.apply_patch({patch}))") for patch in patches)
    refusal, advice, _ = agent.play(*scripts, model="gpt-6.1-sol")
    assert ("hardcoded-secret" in refusal, "phantom-symbol" in advice) == (True, True)
    assert agent.repo.git("status", "--porcelain") == "?? ship.py"


@pytest.mark.parametrize("host", ["pi"], indirect=True)
def test_if_the_hook_fails_pi_holds_commands_and_lets_edits_pass(agent, capfd):
    extension = agent.repo.home / ".pi/agent/extensions/vglint.ts"
    extension.write_text(extension.read_text().replace('"command": ["', '"command": ["/gone'))
    held, _ = agent.play(Shell("touch ran"), Write("notes.md", "# Notes\n"))
    assert "the hook failed" in held
    assert agent.repo.git("status", "--porcelain") == "?? notes.md"
    assert "the hook failed" in capfd.readouterr().err
