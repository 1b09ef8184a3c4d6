"""The check at stop follows the agent's work through history, worktrees and prompts."""

import time
from dataclasses import replace
from unittest.mock import patch

import pytest

from tests.hooks import Agent, decision, said

INVENTED = "import json\n\nDATA = json.parse('')\n"
THEIRS = "import os\n\nHERE = os.cwd()\n"


@pytest.fixture
def agent(repo):
    repo.commit({".gitignore": "trees/\n", "tax.py": "RATE = 5\n"})
    return Agent(repo)


@pytest.fixture
def teammate(agent):
    """Pushes a commit to the project's remote, under the same name as the agent."""
    repo = agent.repo
    remote, clone = repo.root.parent / "remote.git", repo.root.parent / "teammate"
    repo.git("init", "-q", "--bare", "-b", "main", str(remote))
    repo.git("remote", "add", "origin", str(remote))
    repo.git("push", "-qu", "origin", "main")
    repo.git("clone", "-q", str(remote), str(clone))

    def push(files):
        other = replace(repo, root=clone)
        other.git("pull", "-q")
        other.commit(files)
        other.git("push", "-q")

    return push


def blamed(reply):
    return [name for name in ("mine.py", "theirs.py") if name in reply.get("reason", "")]


def worktree_of(agent, name="side"):
    agent.repo.git("worktree", "add", "-q", f"trees/{name}", "-b", name)
    return replace(agent, repo=replace(agent.repo, root=agent.repo.root / "trees" / name))


@pytest.mark.parametrize("how", ["--rebase", "--no-rebase"])
def test_a_pull_keeps_the_agents_commits_and_adds_nobody_elses(agent, teammate, how):
    agent.prompt()
    agent.repo.commit({"mine.py": INVENTED})
    teammate({"theirs.py": THEIRS})
    agent.repo.git("pull", "-q", "--no-edit", how)
    assert blamed(agent.finish()) == ["mine.py"]


def test_work_that_was_pushed_and_built_on_is_still_the_agents(agent, teammate):
    agent.prompt()
    agent.repo.commit({"mine.py": INVENTED})
    agent.repo.git("push", "-q")
    teammate({"theirs.py": THEIRS})
    agent.repo.git("pull", "-q")
    assert blamed(agent.finish()) == ["mine.py"]


def test_what_was_mended_after_a_pull_is_not_raised(agent, teammate):
    agent.prompt()
    agent.repo.commit({"mine.py": INVENTED})
    teammate({"theirs.py": THEIRS})
    agent.repo.git("pull", "-q", "--rebase")
    agent.repo.write({"mine.py": "DATA = 1\n"})
    assert agent.finish() == {}


def test_a_pulled_test_cannot_be_weakened_unseen(agent, teammate):
    test = "from tax import RATE\n\n\ndef test_rate():\n    assert RATE == 5\n"
    agent.prompt()
    teammate({"tests/test_tax.py": test})
    agent.repo.git("pull", "-q")
    agent.repo.write({"tests/test_tax.py": test.replace(" == 5", "")})
    assert "test-weakening" in agent.finish()["reason"]


@pytest.mark.parametrize(
    "steps",
    [
        ["checkout -q main", "merge -q side"],
        ["checkout -q main", "merge -q --no-ff --no-edit side", "branch -qd side"],
        ["checkout -q main", "merge -q --squash side", "commit -qm squashed"],
        ["checkout -q main", "cherry-pick side", "branch -qD side"],
        ["checkout -q HEAD~1", "checkout -q side"],
        ["commit -q --amend -m again"],
        ["reset -q --soft HEAD~1"],
        ["checkout -q main", "merge -q side", "mv mine.py lib_mine.py"],
    ],
    ids=" then ".join,
)
def test_ordinary_git_steps_hide_nothing(agent, steps):
    agent.prompt()
    agent.repo.git("checkout", "-qb", "side")
    agent.repo.commit({"mine.py": INVENTED})
    for step in steps:
        agent.repo.git(*step.split())
    reason = agent.finish()["reason"]
    assert (reason.count("mine.py"), "on the branch" in reason) == (1, False)


def test_work_left_on_another_branch_is_raised_with_its_name(agent):
    agent.prompt()
    agent.repo.git("checkout", "-qb", "side")
    agent.repo.commit({"mine.py": INVENTED})
    agent.repo.git("checkout", "-q", "main")
    reply = agent.finish()
    assert (blamed(reply), "on the branch `side`" in reply["reason"]) == (["mine.py"], True)


@pytest.mark.parametrize(
    "steps",
    [
        ["checkout -q main", "branch -qD side"],
        ["reset -q --hard HEAD~1"],
        ["checkout -q main", "merge -q --squash side", "commit -qm squashed", "rm -q mine.py"],
    ],
    ids=" then ".join,
)
def test_work_that_was_thrown_away_is_not_raised(agent, steps):
    agent.prompt()
    agent.repo.git("checkout", "-qb", "side")
    agent.repo.commit({"mine.py": INVENTED})
    for step in steps:
        agent.repo.git(*step.split())
    assert agent.finish() == {}


@pytest.mark.parametrize(
    "steps",
    [
        ["checkout -q theirs", "rebase -q main"],
        ["cherry-pick theirs"],
        ["merge -q --no-commit theirs"],
        ["merge -q --no-commit theirs", "commit -qm merged"],
        ["checkout -q theirs"],
    ],
    ids=" then ".join,
)
def test_older_commits_are_not_the_agents_however_they_arrive(agent, steps):
    agent.repo.git("checkout", "-qb", "theirs")
    agent.repo.commit({"theirs.py": THEIRS})
    agent.repo.git("checkout", "-q", "main")
    agent.repo.commit({"tax.py": "RATE = 6\n"})
    agent.prompt()
    for step in steps:
        agent.repo.git(*step.split())
    agent.repo.write({"mine.py": INVENTED})
    assert blamed(agent.finish()) == ["mine.py"]


def test_recommitting_older_work_does_not_make_it_the_agents(agent):
    agent.repo.commit({"theirs.py": THEIRS})
    agent.prompt()
    agent.repo.git("reset", "-q", "--soft", "HEAD~1")
    agent.repo.commit({"mine.py": INVENTED})
    assert blamed(agent.finish()) == ["mine.py"]


def test_commits_count_where_git_keeps_no_reflog(agent):
    agent.repo.git("config", "core.logAllRefUpdates", "false")
    (agent.repo.root / ".git/logs/HEAD").unlink()
    (agent.repo.root / ".git/logs/refs/heads/main").unlink()
    agent.prompt()
    agent.repo.commit({"mine.py": INVENTED})
    assert blamed(agent.finish()) == ["mine.py"]


def test_a_second_prompt_keeps_what_no_stop_has_judged(agent):
    agent.prompt()
    agent.repo.write({"mine.py": INVENTED})
    agent.prompt("And another thing.")
    assert blamed(agent.finish()) == ["mine.py"]
    assert [agent.prompt(), agent.finish()] == [{}, {}]


def test_what_the_user_writes_after_an_interruption_is_not_the_agents(agent):
    with patch("time.time", return_value=time.time() - 3600):
        agent.prompt()
        agent.write("mine.py", INVENTED)
    agent.repo.write({"theirs.py": THEIRS})
    agent.prompt()
    assert blamed(agent.finish()) == ["mine.py"]


def test_work_after_a_stop_is_judged_at_the_next_and_nothing_is_said_twice(agent):
    agent.prompt()
    agent.repo.write({"theirs.py": THEIRS})
    assert blamed(agent.finish()) == ["theirs.py"]
    agent.repo.write({"mine.py": INVENTED})
    assert blamed(agent.finish()) == ["mine.py"]


def test_the_user_hears_of_what_is_written_after_the_agent_was_sent_back(agent):
    agent.prompt()
    agent.repo.write({"theirs.py": THEIRS})
    agent.finish()
    agent.repo.write({"mine.py": INVENTED})
    reply = agent.finish(again=True)
    assert (decision(reply), "mine.py" in said(reply)) == (None, True)
    assert "theirs.py" not in said(reply)


def test_a_worktree_that_is_first_heard_of_at_stop(agent):
    agent.repo.commit({"theirs.py": THEIRS})
    agent.prompt()
    inside = worktree_of(agent)
    inside.repo.write({"mine.py": INVENTED})
    assert blamed(inside.stop()) == ["mine.py"]


def test_a_worktree_that_one_command_makes_and_writes_in(agent):
    agent.prompt()
    command = "git worktree add trees/side && cd trees/side && python make.py"
    agent.offer(command)
    inside = worktree_of(agent)
    inside.repo.commit({"mine.py": INVENTED})
    agent.after("Bash", {"command": command}, {"stdout": ""})
    reply = agent.finish()
    assert (blamed(reply), str(inside.repo.root) in reply["reason"]) == (["mine.py"], True)


def test_an_older_worktree_keeps_its_own_uncommitted_debt(agent):
    inside = worktree_of(agent)
    inside.repo.write({"theirs.py": THEIRS})
    agent.prompt()
    agent.offer("make -C trees/side")
    inside.repo.write({"mine.py": INVENTED, "theirs.py": f"{THEIRS}LIMIT = 3\n"})
    assert blamed(agent.finish()) == ["mine.py"]


def test_a_worktree_that_the_agent_only_read_is_another_sessions(agent):
    agent.prompt()
    inside = worktree_of(agent)
    inside.repo.write({"theirs.py": THEIRS})
    agent.ran("cat trees/side/theirs.py")
    assert agent.finish() == {}


@pytest.mark.parametrize("is_removed", [True, False])
@pytest.mark.parametrize("is_mended", [True, False])
def test_work_merged_from_a_worktree_is_judged_where_it_went(agent, is_removed, is_mended):
    agent.prompt()
    inside = worktree_of(agent)
    inside.offer("python make.py")
    inside.repo.commit({"mine.py": INVENTED})
    agent.offer("git merge side && git worktree remove trees/side")
    agent.repo.git("merge", "-q", "side")
    if is_removed:
        agent.repo.git("worktree", "remove", "trees/side")
        agent.repo.git("branch", "-qd", "side")
    if is_mended:
        agent.repo.write({"mine.py": "DATA = 1\n"})
    assert agent.finish().get("reason", "").count("mine.py") == (not is_mended)


@pytest.mark.parametrize("tool", ["edit", "command", "none"])
def test_a_start_above_the_repository(agent, tool):
    agent.repo.write({"theirs.py": THEIRS})
    above = replace(agent, repo=replace(agent.repo, root=agent.repo.root.parent))
    above.prompt()
    if tool == "edit":
        above.propose(f"{agent.repo.root.name}/mine.py", INVENTED)
    elif tool == "command":
        above.offer(f"cd {agent.repo.root.name} && python make.py")
    agent.repo.write({"mine.py": INVENTED})
    assert blamed((agent if tool == "none" else above).stop()) == ["mine.py"]
