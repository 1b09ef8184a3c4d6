"""What an agent is denied, told at once, told at stop, and spared."""

import os
import time

import pytest

from tests.hooks import Agent, decision

LONG = "".join(f"V{n} = {n}\n" for n in range(900))
CART = (
    "def add(items, item):\n    items.append(item)\n\n\ndef total(items):\n    return sum(items)\n"
)


@pytest.fixture
def agent(repo):
    repo.commit({"long.py": LONG, "cart.py": CART, "docs/guide.md": "# Guide\n"})
    repo.write({"drafts/plan.md": "Mine.\n"})
    time.sleep(0.05)  # The file system's clock is coarser than the guard's.
    agent = Agent(repo)
    agent.prompt()
    return agent


@pytest.mark.parametrize(("profile", "expected"), [("core", None), ("strict", "deny")])
def test_only_strict_denies_a_line_in_a_file_that_was_already_long(agent, profile, expected):
    agent.profile = profile
    assert decision(agent.propose("long.py", "import os\n" + LONG)) == expected


def test_an_elision_is_denied_before_it_is_written(agent):
    abridged = CART.partition("def total")[0] + "# ... rest of the file unchanged ...\n"
    reply = agent.propose("cart.py", abridged)
    assert decision(reply) == "deny"
    assert "elided-code" in str(reply)


def test_unwired_code_is_raised_at_stop_and_not_midway(agent):
    assert (
        agent.write("cart.py", CART + "\n\ndef _check(item):\n    return item.price > 0\n")[1] == {}
    )
    assert "nothing uses the new `_check`" in agent.finish()["reason"]


def test_a_note_is_told_once_and_never_at_stop(agent):
    noted = CART + "\n\nimport os  # noqa: E402\n"
    assert "new-suppression" in str(agent.write("cart.py", noted)[1])
    agent.write("cart.py", CART)
    assert agent.write("cart.py", noted)[1] == {}
    assert agent.finish() == {}


def test_a_folder_that_the_agent_made_goes_without_a_question(agent):
    agent.repo.write({"trial/deep/out.txt": "x\n"})
    assert agent.offer("rm -rf trial") == {}
    assert decision(agent.offer("mv drafts trial; rm -rf trial")) == "ask"
    agent.prompt()
    time.sleep(0.05)
    agent.prompt()
    assert decision(agent.offer("rm -rf trial")) == "ask"


@pytest.mark.parametrize("name", ["drafts", "docs"])
def test_an_older_folder_is_asked_about_though_the_agent_rewrote_it(agent, name):
    for path in (agent.repo.root / name, *(agent.repo.root / name).iterdir()):
        os.utime(path)
    assert decision(agent.offer(f"rm -rf {name}")) == "ask"


def test_the_users_work_is_not_the_agents_for_being_moved(agent):
    (agent.repo.root / "drafts").rename(agent.repo.root / "trial")
    agent.repo.write({"trial/plan.md": "Edited.\n"})
    assert decision(agent.offer("rm -rf trial")) == "ask"
