"""`checker-error`, with the real tools. A test is skipped where its toolchain is not installed."""

import os
import shutil
from pathlib import Path

import pytest

from tests.hooks import Agent
from vglint.engine.checkers.ty import RULES

RUSTUP = os.environ.get("RUSTUP_HOME") or str(Path.home() / ".rustup")
TOOLS = {name: shutil.which(name) for name in ("tsc", "node", "go", "cargo")}
SHOP = """\
class Cart:
    def add(self, item: str) -> None: ...


def newest(carts: dict[str, Cart]) -> None:
    for _, cart in sorted(carts.items()):
        cart.%s
"""
BY_RULE = {
    "missing-attribute": "push_item('a')",
    "unknown-argument": "add('a', quantity=2)",
    "missing-argument": "add()",
    "too-many-positional-arguments": "add('a', 2)",
}


def reported(repo, *flags):
    found = repo.findings(*flags, "--select", "checker-error")
    return [(one["severity"], one["filename"], one["location"]["row"]) for one in found]


@pytest.mark.parametrize("rule", RULES)
def test_ty_still_has_each_diagnostic_that_is_read(repo, rule):
    repo.commit({"shop.py": SHOP % "add('a')"})
    repo.write({"shop.py": SHOP % BY_RULE[rule]})
    assert reported(repo, "--base", "HEAD") == [("error", "shop.py", 7)]


def test_the_snapshot_is_judged_and_not_the_disk(repo):
    repo.commit({"app/shop.py": SHOP % "add('a')"})
    repo.write({"app/shop.py": SHOP % "push_item()"})
    repo.git("add", "-A")
    repo.write({"app/shop.py": SHOP % "add('b')"})
    assert reported(repo, "--staged") == [("error", "app/shop.py", 7)]
    assert reported(repo, "--base", "HEAD") == []


def test_old_errors_stay_quiet_though_they_move(repo):
    repo.commit({"shop.py": SHOP % "push_item()"})
    repo.git("mv", "shop.py", "store.py")
    repo.write({"store.py": "LIMIT = 1\n" + SHOP % "push_item()\n        cart.drop_item()"})
    assert reported(repo, "--base", "HEAD") == [("error", "store.py", 9)]


def test_a_change_reaches_an_untouched_caller(repo):
    cart, user = (SHOP % "add('a')").split("\n\n\n")
    repo.commit({"cart.py": cart + "\n", "user.py": f"from cart import Cart\n{user}"})
    repo.write({"cart.py": cart.replace("add", "put") + "\n"})
    assert reported(repo, "--base", "HEAD") == [("error", "user.py", 4)]


def test_unions_guards_and_what_another_rule_says_are_left_out(repo):
    repo.commit({"shop.py": SHOP % "add('a')"})
    more = (
        "def a(name: str | None):\n    return name.upper()\n"
        "def b(cart: Cart):\n    cart.push_item()\n"
        "def c(carts: list[Cart]):\n    try:\n        max(carts).total\n"
        "    except AttributeError:\n        return 0\n"
    )
    repo.write({"shop.py": SHOP % "add('a')" + more})
    found = repo.findings("--base", "HEAD", "--select", "invented")
    assert [one["rule"] for one in found] == ["phantom-member"]


def test_a_class_that_a_missing_package_rewrites_is_not_judged(repo):
    repo.commit({"requirements.txt": "attrs\ndataclasses-json\ntransformers\n"})
    classes = (
        "from dataclasses import dataclass\nimport attrs, dataclasses_json, transformers\n"
        "@attrs.define\nclass Point:\n    x: int\n"
        "@dataclass\nclass Options(transformers.TrainingArguments):\n    size: int\n"
        "@dataclasses_json.dataclass_json\nclass Order: ...\nclass Refund(Order): ...\n"
    )
    uses = (
        "from models import Options, Order, Point, Refund\n"
        "Point(x=1), Options(size=1, output_dir='out'), Order.from_json('{}')\n"
        "def show(refunds: dict[str, Refund], points: dict[str, Point]):\n"
        "    [*refunds.items()][0][1].to_json()\n"
        "    [*points.items()][0][1].to_json()\n"
    )
    repo.write({"models.py": classes, "shop.py": uses})
    assert reported(repo, "--base", "HEAD") == [("error", "shop.py", 5)]


def test_each_script_is_judged_by_the_modules_beside_it(repo):
    repo.commit({"a/data.py": "def load(size): ...\n", "b/data.py": "def load(*, path): ...\n"})
    call = "from data import load\n\nload(%s)\n"
    repo.write({"a/run.py": call % "1", "b/run.py": call % "path=1", "b/bad.py": call % "name=1"})
    assert {path for _, path, _ in reported(repo, "--base", "HEAD")} == {"b/bad.py"}


def test_what_is_installed_beside_vglint_is_not_the_projects(repo):
    repo.commit({"requirements.txt": "psutil\n"})
    repo.write({"load.py": "import psutil\n\nmax([psutil.Process()]).of_another_version()\n"})
    assert reported(repo, "--base", "HEAD") == []


@pytest.mark.parametrize(
    ("python", "rows"), [(">=3.10", []), (">=3.10,<3.12", [5]), (">=3.12", [6])]
)
def test_a_member_must_be_missing_from_every_python_of_the_project(repo, python, rows):
    repo.commit({"pyproject.toml": f'[project]\nname = "shop"\nrequires-python = "{python}"\n'})
    text = (
        "from pathlib import Path\nfrom unittest import TestCase\n\n"
        "def look(all: dict[str, Path], cases: dict[str, TestCase]):\n"
        "    sorted(all.items())[0][1].walk()\n"
        "    [*cases.items()][0][1].assertEquals(1, 1)\n"
    )
    repo.write({"shop.py": text})
    assert [row for *_, row in reported(repo, "--base", "HEAD")] == rows


def test_an_agent_hears_of_it_only_at_stop(repo):
    repo.commit({"shop.py": SHOP % "add('a')"})
    agent = Agent(repo)
    agent.prompt()
    assert agent.write("shop.py", SHOP % "push_item()") == ({}, {})
    assert "checker-error" in agent.finish()["reason"]


PROJECTS = {
    "tsc": (
        {"package.json": "{}", "tsconfig.json": '{"compilerOptions": {"types": []}}'},
        "src/a.ts",
        "const pick = <T>(all: T[]) => all[0];\npick([{ id: 1 }]).old;\npick([{ id: 1 }]).%s;\n",
        ("id", "name"),
    ),
    "go": (
        {"go.mod": "module example.com/shop\n\ngo 1.21\n"},
        "cart/a.go",
        "package cart\nfunc pick[T any](all ...T) T { return all[0] }\n"
        "var _ = pick(struct{ ID int }{}).%s\n",
        ("ID", "Name"),
    ),
    "cargo": (
        {"Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n'},
        "src/lib.rs",
        "pub fn a() { ().old(); }\npub fn size(all: Vec<u8>) -> usize {\n    all.iter().%s()\n}\n",
        ("count", "length"),
    ),
}


@pytest.mark.parametrize("tool", PROJECTS)
def test_a_toolchain_runs_only_when_the_user_allows_it(repo, monkeypatch, tool):
    if not TOOLS[tool]:
        pytest.skip(f"{tool} is not installed")
    monkeypatch.setenv("RUSTUP_HOME", RUSTUP)
    files, path, text, (real, invented) = PROJECTS[tool]
    repo.commit(files | {path: text % real})
    repo.write({path: text % invented})
    assert reported(repo, "--base", "HEAD") == []
    assert reported(repo, "--base", "HEAD", "--checkers") == [("error", path, 3)]
    repo.git("config", "vglint.build", "true")
    repo.git("add", "-A")
    assert reported(repo, "--staged") == [("error", path, 3)]
    assert repo.git("status", "--porcelain").strip() == f"M  {path}"


@pytest.mark.parametrize(
    ("script", "cause"),
    [(None, "is not on the PATH"), ("exit 3", "failed"), ("exec /bin/sleep 30", "ran out of time")],
)
def test_a_checker_that_cannot_answer_gives_a_note(repo, monkeypatch, tmp_path, script, cause):
    (tools := tmp_path / "tools").mkdir()
    (tools / "git").symlink_to(shutil.which("git"))
    if script:
        (tools / "go").write_text(f"#!/bin/sh\n{script}\n")
        (tools / "go").chmod(0o755)
    monkeypatch.setenv("PATH", str(tools))
    files, path, text, _ = PROJECTS["go"]
    repo.commit(files)
    repo.write({path: text % "ID"})
    repo.git("config", "vglint.buildTimeout", "1" if "sleep" in (script or "") else "60")
    (note,) = repo.findings("--base", "HEAD", "--checkers", "--select", "checker-error")
    assert (note["severity"], cause in note["message"]) == ("note", True)
