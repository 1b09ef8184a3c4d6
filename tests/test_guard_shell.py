"""The shell guard. Every command here is data: none is ever run."""

import json
import re

import pytest

from tests.hooks import Agent, decision, said
from tests.sandbox import CHECKOUT
from vglint.guard.events import Shell
from vglint.guard.shell.check import read_command, rule_on
from vglint.guard.verdict import Verdict
from vglint.guard.workspace import Workspaces
from vglint.hosts.places import settings_files

CASES = sorted((CHECKOUT / "fixtures/shell").glob("*.txt"))
EFFECTS = {"stop": ("ask", "deny"), "pass": ("record",)}


def cases_in(path):
    """Each command, with the words of the `==` line above it."""
    for block in re.split(r"(?m)^== ", path.read_text(encoding="utf-8"))[1:]:
        header, *lines = re.split(r"\n(?!>(?: |$))", block, flags=re.MULTILINE)
        for line in lines:
            if line and not re.fullmatch(r"# .*", line):
                yield re.sub(r"\n> ?", "\n", line), header.split()


@pytest.fixture
def shop(repo):
    """Uncommitted work under src/, none under docs/, and some ignored files."""
    repo.commit(
        {
            ".gitignore": "build/\nnode_modules/\n.env\n",
            "README.md": "# shop\n",
            "docs/guide.md": "# Guide\n",
            "src/app.py": "x = 1\n",
            ".claude/settings.json": "{}\n",
        }
    )
    repo.write({"src/app.py": "x = 2\n", "src/new.py": "y = 1\n", ".env": "MODE=dev\n"})
    repo.write({"build/a.o": "", "build/app.js": "", "node_modules/a/i.js": ""})
    return repo


def explain(repo, command):
    result = repo.vglint("guard", "explain", "--json", command)
    assert (result.status, result.err) == (0, "")
    return json.loads(result.out)


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_cases(path, shop):
    workspaces, wrong = Workspaces(), []
    for command, (want, *policies) in cases_in(path):
        script = read_command(Shell(command, shop.root))
        rulings = [*rule_on(script, shop.root, workspaces, settings_files())]
        effect = Verdict([ruling.remark() for ruling in rulings]).effect
        is_right = effect in EFFECTS.get(want, (want,))
        if not is_right or not set(policies) <= {ruling.policy for ruling in rulings}:
            wrong.append(f"{command!r}: want {want} {policies}, got {[r[:3] for r in rulings]}")
    assert not wrong, "\n".join(wrong)


def test_the_hook_denies_asks_and_keeps_quiet(shop):
    agent = Agent(shop)
    denied, asked = agent.offer("rm -rf ~"), agent.offer("git reset --hard")
    assert (decision(denied), decision(asked)) == ("deny", "ask")
    assert "home folder" in said(denied)
    assert "src/app.py" in said(asked) and "vglint discard --plan" in said(asked)
    assert agent.offer("rm -rf build && make") == {}
