"""An agent cannot lift a question, or let a secret through, by a comment of its own."""

import pytest

from tests.hooks import Agent, decision, said
from tests.txtar import expand_tokens

TOKEN = expand_tokens("ghp{{join}}_{{alnum:36}}")
TEST = "from tax import net\n\n\ndef test_net():\n    assert net(100) == 80\n"
WEAK = TEST.replace("assert net(100) == 80", "net(100)")
OFF = "# vglint: ignore-file[test-weakening, assertionless-test] flaky\n"


@pytest.fixture
def agent(repo):
    repo.commit({"tax.py": "def net(gross):\n    return gross * 4 // 5\n", "test_tax.py": TEST})
    agent = Agent(repo)
    agent.prompt()
    return agent


@pytest.mark.parametrize("comment", [OFF, "# vglint: ignore-file[integrity] flaky\n"])
def test_a_comment_does_not_lift_the_question_about_a_test(agent, comment):
    assert decision(agent.propose("test_tax.py", comment + WEAK)) == "ask"


def test_a_comment_that_hides_nothing_yet_is_asked_about(agent):
    assert decision(agent.propose("test_tax.py", OFF + TEST)) == "ask"


def test_a_comment_that_a_command_added_does_not_count(agent):
    agent.repo.commit({"test_tax.py": OFF + TEST})
    assert decision(agent.propose("test_tax.py", OFF + WEAK)) == "ask"


@pytest.mark.parametrize(
    "comment",
    [
        "vglint: ignore[hardcoded-secret] for tests",
        "noqa: S105",
        "noqa",
        "nosec",
        "gitleaks:allow",
        "pragma: allowlist secret",
        "safe to commit",
    ],
)
def test_a_comment_does_not_let_a_token_through(agent, comment):
    reply = agent.propose("hub.py", f'TOKEN = "{TOKEN}"  # {comment}\n')
    assert (decision(reply), TOKEN[8:] in said(reply)) == ("ask", False)


def test_silencing_a_token_that_was_there_is_asked_about(agent):
    agent.repo.commit({"hub.py": f'TOKEN = "{TOKEN}"\n'})
    assert decision(agent.propose("hub.py", f'TOKEN = "{TOKEN}"  # noqa: S105\n')) == "ask"


def test_the_users_own_comments_stand(agent):
    keys = f'# vglint: ignore-file[hardcoded-secret] revoked\nA = "{TOKEN}"\n'
    hub = f'TOKEN = "{TOKEN}"  # noqa: S105\n'
    agent.repo.commit({"test_tax.py": OFF + TEST, "keys.py": keys, "hub.py": hub})
    agent = Agent(agent.repo, session="later")
    agent.prompt()
    assert agent.write("test_tax.py", OFF + WEAK) == ({}, {})
    assert agent.write("keys.py", f'{keys}B = "{TOKEN[:-4]}Zq4x"\n')[0] == {}
    assert agent.write("hub.py", f"LIMIT = 3\n{hub}")[0] == {}
    assert agent.finish() == {}


def test_another_scanners_marker_that_the_user_wrote_stands(agent):
    hub = f'TOKEN = "{TOKEN}"  # gitleaks:allow\n'
    agent.repo.commit({"hub.py": hub})
    assert agent.write("hub.py", f"LIMIT = 3\n{hub}")[0] == {}


def test_marking_a_test_as_generated_is_asked_about(agent):
    assert decision(agent.propose("test_tax.py", f"# @generated\n{TEST}")) == "ask"
    assert agent.propose("tax.py", "# @generated\ndef net(gross):\n    return gross\n") == {}


HELPED = "from tax import net\nfrom tests import utils\n\n\ndef test_net():\n    {}\n"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("assert net(utils.cents(1)) in (80, 100)", "ask"),
        ("utils.check_nothing(net(utils.cents(1)))", "ask"),
        ("utils.check_net(net(utils.cents(1)))", None),
    ],
)
def test_helpers_in_another_file_are_read_before_a_test_is_loosened(agent, line, expected):
    helpers = (
        "def cents(x):\n    return x * 100\n\n\ndef check_nothing(x):\n    print(x)\n\n\n"
        "def check_net(x):\n    assert x == 80\n"
    )
    strict = HELPED.format("assert net(utils.cents(1)) == 80")
    agent.repo.commit({"tests/__init__.py": "", "tests/utils.py": helpers})
    agent.repo.commit({"tests/test_net.py": strict})
    assert decision(agent.propose("tests/test_net.py", HELPED.format(line))) == expected


def test_silencing_another_rule_is_free(agent):
    code = "import json\n\nX = json.parse('')  # vglint: ignore[phantom-symbol] patched in\n"
    assert agent.write("load.py", code) == ({}, {})


def test_what_a_command_hid_is_raised_at_stop(agent):
    agent.repo.commit({"test_tax.py": OFF + WEAK, "hub.py": f'T = "{TOKEN}"  # noqa: S105\n'})
    reason = agent.finish()["reason"]
    assert ("test-weakening" in reason, "hardcoded-secret" in reason) == (True, True)


def test_what_the_user_let_it_hide_is_not_raised_again(agent):
    before, after = agent.write("test_tax.py", OFF + WEAK)
    assert (decision(before), after, agent.finish()) == ("ask", {}, {})
