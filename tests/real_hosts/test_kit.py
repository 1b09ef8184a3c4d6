"""The kit, as each host passes it to its model."""

import pytest

from tests.real_hosts.model import Call

CALLS = {
    "claude": "/{}:{}",
    "codex": "${}-{}",
    "copilot": "/{}-{}",
    "gemini": "/{}:{}",
    "opencode": "/{}-{}",
    "pi": "/{}-{}",
}
OWN = "Call every widget a gadget."


@pytest.mark.parametrize(
    ("scope", "name"),
    [([], ("vglint", "check")), (["--project"], ("vg", "ck"))],
    ids=["user", "project"],
)
def test_a_command_expands_and_the_instructions_arrive(host, monkeypatch, scope, name):
    # Below the home, as most are: a host that searches upwards meets the user's files too.
    host.repo.root = host.repo.root.rename(host.repo.home / "project")
    monkeypatch.chdir(host.repo.root)
    host.repo.commit({"GEMINI.md" if host.name == "gemini" else "AGENTS.md": f"{OWN}\n"})
    host.install("--with-agents", *scope)

    # Codex lists its agents only when the model looks for them.
    calls = [Call("tool_search", {"query": "spawn agent"})] if host.name == "codex" else []
    # Without a terminal, Copilot leaves it to the model to load a skill.
    calls += [Call("skill", {"skill": "-".join(name)})] * (host.name == "copilot")
    sent = host.context(f"{CALLS[host.name].format(*name)} only shop/cart.py", *calls)

    assert "Exit status 2 means" in sent
    assert "only shop/cart.py" in sent
    assert [text for text in ("$ARGUMENTS", "{{args}}") if text in sent] == []
    assert sent.count("Mend the code, not the check") == 1
    assert OWN in sent
    # Without a terminal, Gemini CLI does not load a project's agents.
    if host.name != "pi" and not (scope and host.name == "gemini"):
        assert "vglint-planner" in sent
