"""The shell guard. Every command here is data: none is ever run."""

import json
import os
import re
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.hooks import Agent, decision, said
from tests.sandbox import CHECKOUT
from vglint.guard.events import Shell
from vglint.guard.shell.check import FAMILIES, UNREADABLE, rule_on
from vglint.guard.shell.policy import Policy
from vglint.guard.shell.syntaxes import read_command
from vglint.guard.verdict import Verdict
from vglint.hosts.places import settings_files
from vglint.shell.paths import absolute
from vglint.workspace.workspaces import Workspaces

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
    repo.write({".git/hooks/pre-commit": "vglint check --staged\n"})
    return repo


def explain(repo, command):
    result = repo.vglint("guard", "explain", "--json", command)
    assert (result.status, result.err) == (0, "")
    return json.loads(result.out)


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_cases(path, shop):
    workspaces, wrong = Workspaces(os.environ), []
    for command, (want, *policies) in cases_in(path):
        syntax = "powershell" if path.stem == "powershell" else "bash"
        script = read_command(Shell(command, shop.root, syntax))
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


def test_discarding_passes_once_there_is_nothing_to_lose(shop):
    commands = ["git reset --hard", "git checkout -- .", "git restore src", "git clean -fd"]
    assert {explain(shop, command)["verdict"] for command in commands} == {"ask"}
    shop.git("add", "-A")
    assert [explain(shop, c)["verdict"] for c in commands] == ["ask", "pass", "pass", "pass"]
    shop.commit()
    (shop.root / "README.md").unlink()
    assert {explain(shop, command)["verdict"] for command in commands} == {"pass"}


def test_a_branch_may_go_if_another_holds_its_commits(shop):
    shop.git("branch", "merged")
    shop.git("switch", "-qc", "ahead")
    shop.commit()
    shop.git("switch", "-q", "main")
    assert explain(shop, "git branch -D merged")["verdict"] == "pass"
    assert explain(shop, "git branch -D ahead")["verdict"] == "ask"


def test_a_link_is_followed_only_where_the_command_would_follow_it(shop):
    (shop.root / "build/home").symlink_to(shop.home)
    (shop.root / "build/settings").symlink_to(shop.root / ".env")
    assert explain(shop, "rm -rf build/home")["verdict"] == "pass"
    assert explain(shop, "rm -rf build/home/")["verdict"] == "deny"
    assert explain(shop, "rm -rf build/home/*")["verdict"] == "deny"
    assert explain(shop, "cat build/settings")["verdict"] == "ask"


def test_a_folder_that_git_keeps_only_by_a_placeholder_may_go(shop):
    shop.commit({"web/dist/.gitkeep": "", "notes/.gitkeep": "", "notes/plan.md": "# Plan\n"})
    assert [explain(shop, f"rm -rf {n}")["verdict"] for n in ("web", "notes")] == ["pass", "ask"]


def test_outside_git_only_output_may_go(folder):
    folder.write({"package.json": "{}", "src/a.js": "", "dist/a.js": ""})
    verdicts = [explain(folder, f"rm -rf {name}")["verdict"] for name in ("dist", "src", ".")]
    assert verdicts == ["pass", "ask", "deny"]


def test_read_tools_ask_about_credentials(shop):
    agent, root = Agent(shop), shop.root
    assert decision(agent.before("Read", file_path=str(root / ".env"))) == "ask"
    assert decision(agent.before("Grep", pattern="KEY", path=str(shop.home / ".ssh"))) == "ask"
    assert agent.before("Glob", pattern="*", path=str(shop.home / ".ssh")) == {}
    assert agent.before("Grep", pattern="KEY") == {}
    for name in (".env.example", "id_rsa.pub", "src/app.py"):
        assert agent.before("Read", file_path=str(root / name)) == {}


@pytest.mark.parametrize(
    ("locks", "command", "offer"),
    [
        ("pnpm-lock.yaml", "npm install", "pnpm install"),
        ("pnpm-lock.yaml", "cd src && npm i --save-dev -E vitest", "pnpm add -D -E vitest"),
        ("package-lock.json", "yarn remove lodash", "npm uninstall lodash"),
        ("bun.lock", "yarn", "bun install"),
        ("uv.lock", "python -m pip install 'httpx>=1'", "uv add 'httpx>=1'"),
        ("poetry.lock", "pip install -e .", "poetry install"),
        ("pnpm-lock.yaml", "pnpm add zod; npm test; npm i -g serve; pip install x", None),
        ("uv.lock", "uv pip install httpx; pip install uv; pip list", None),
        ("yarn.lock package-lock.json", "npm install", None),
    ],
)
def test_the_lock_files_package_manager_is_offered(repo, locks, command, offer):
    repo.write(dict.fromkeys([*locks.split(), "src/a.js"], ""))
    reply = Agent(repo).offer(command)
    assert decision(reply) is None
    assert f"run `{offer}`" in said(reply) if offer else reply == {}


@pytest.mark.parametrize(
    ("command", "counts"),
    [
        ("rg slugify", True),
        ("cd src && git --no-pager grep -n slugify | head", True),
        ("git ls-files | xargs grep slugify", True),
        ("vglint find slugify", True),
        ("pytest | grep FAILED", False),
        ("echo 'rg slugify'", False),
    ],
)
def test_a_search_through_the_shell_counts(repo, command, counts):
    repo.write({repo.home / ".config/vglint/config.toml": 'write-mode = "block"\n'})
    agent = Agent(repo)
    agent.offer(command)
    assert decision(agent.propose("src/text.py", "x = 1\n")) == (None if counts else "deny")


def test_everyday_commands_start_no_process(shop):
    workspaces = Workspaces(os.environ)
    workspaces.around(shop.root)
    line = "git checkout main && git commit -am x; cat src/*.py > out.txt; rm out.txt; npm ci"
    with patch("subprocess.run", side_effect=AssertionError):
        script = read_command(Shell(line, shop.root))
        assert [*rule_on(script, shop.root, workspaces, settings_files())] == []


def test_it_asks_when_it_cannot_tell(shop):
    agent = Agent(shop)
    assert decision(agent.offer("echo " + "$(" * 100 + ")" * 100)) == "ask"
    assert "delete" in said(agent.offer("rm -rf " + "a/" * 2000))
    with patch("vglint.guard.shell.check.read_command", side_effect=ValueError):
        assert decision(agent.offer("ls")) == "ask"


def test_explain_gives_the_policy_the_reason_and_the_reading(shop):
    result = shop.vglint("guard", "explain", "cd src && sudo git push -f 'a\x1bb'")
    assert result.out.splitlines()[:2] == [
        "ask",
        "  ask[force-push] `git` would overwrite the remote's history",
    ]
    assert f"git push -f 'a\\x1bb'  (through sudo; in {shop.root}/src)" in result.out
    assert shop.spawn("guard", "explain", "-", stdin="ls\n").out == "pass\nread as:\n  ls\n"


def test_a_variables_value_is_shown_only_if_it_is_a_path(shop, monkeypatch):
    monkeypatch.setenv("PASSWORD", "hunter2")
    assert "hunter2" not in json.dumps(explain(shop, "rm -rf ~/$PASSWORD"))


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("src", r"C:\work\src"),
        ("../other/./a.py", r"C:\other\a.py"),
        ("/c/work/src", r"C:\work\src"),
        ("/d", "D:\\"),
        (r"D:\data/x", r"D:\data\x"),
        ("/dev/null", r"\dev\null"),
    ],
)
def test_paths_on_windows(text, path):
    assert absolute(text, r"C:\work", on_windows=True) == path


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"'\"`$(){}|;&<>#@,=*\\ \n", "rm ", "-r ", "a", "env:", "ls "])))
def test_any_text_can_be_read_as_powershell(pieces):
    script = read_command(Shell("git push -f\n" + "".join(pieces), CHECKOUT, "powershell"))
    assert script.commands[0].texts == ("push", "-f")


def test_every_policy_is_documented():
    page = (CHECKOUT / "docs/shell.md").read_text(encoding="utf-8")
    values = [value for family in FAMILIES for value in vars(family).values()]
    policies = [UNREADABLE, *(value for value in values if isinstance(value, Policy))]
    rows = set(re.findall(r"(?m)^\| `([\w-]+)` \| (\w+) \|", page))
    assert rows == {(policy.id, policy.effect) for policy in policies}
