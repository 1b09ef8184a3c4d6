"""A scan's result is recalled only while all that it rests on is unchanged."""

import subprocess
import sys
import time

import pytest

from tests.samples import ONE_OF_EACH, SWALLOW
from vglint.engine import scan
from vglint.report.report import FORMATS

SITE = "lib/python3.11/site-packages"
PACKAGE = f"{SITE}/rates"
PROJECT = {
    "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["rates"]\n',
    "prices.py": "from rates import convert\n",
    "jobs.py": SWALLOW,
    "web/package.json": "{}",
    "web/app.ts": 'export { routes } from "./routes";\n',
    f"../first/{SITE}/shop-1.dist-info/direct_url.json": '{"dir_info": {}}',
    f"../first/{PACKAGE}/__init__.py": "def convert(): ...\n",
    f"../other/{SITE}/shop-1.dist-info/direct_url.json": '{"dir_info": {}}',
    f"../other/{PACKAGE}/__init__.py": "def exchange(): ...\n",
}
CHANGES = {
    "edit": lambda repo, _: repo.write({"jobs.py": SWALLOW.replace("pass", "fail")}),
    "new file": lambda repo, _: repo.write({"tasks.py": SWALLOW}),
    "deletion": lambda repo, _: (repo.root / "jobs.py").unlink(),
    "rename": lambda repo, _: (repo.root / "jobs.py").rename(repo.root / "tasks.py"),
    "config": lambda repo, _: repo.write({"vglint.toml": 'ignore = ["residue"]\n'}),
    "ignored file": lambda repo, _: repo.write({".git/info/exclude": "jobs.py\n"}),
    "ignored target": lambda repo, _: repo.write({".git/info/exclude": "routes*\n"}),
    "upgrade": lambda repo, _: repo.write(
        {f"../first/{PACKAGE}/__init__.py": "def other(): ...\n"}
    ),
    "variable": lambda repo, patch: patch.setenv("VIRTUAL_ENV", str(repo.root.parent / "other")),
}


@pytest.fixture
def scans(monkeypatch, pytestconfig):
    """Grows whenever the rules run. Files count as settled at once."""
    seen, lint = [], scan.lint
    # Other tests write into the checkout, which would count as a change to Python's path.
    monkeypatch.setattr(sys, "path", [p for p in sys.path if p != str(pytestconfig.rootpath)])
    monkeypatch.setattr("vglint.snapshot.stamps._SETTLING_NANOSECONDS", -(10**9))
    monkeypatch.setattr(scan, "lint", lambda *arguments: seen.append(1) or lint(*arguments))
    return seen


def test_every_format_is_the_same_when_recalled(repo, scans):
    token = "ghp_" + "aB3xK9mQ2vL7nR4tY8wZ1cD5fG6hJ0pS3uE9"[::-1]
    repo.write(ONE_OF_EACH | {"keys.py": f'TOKEN = "{token}"\n'})
    repo.vglint("check")
    recalled = [repo.vglint("check", "--output-format", name) for name in FORMATS]
    assert len(scans) == 1
    assert recalled == [repo.vglint("check", "--no-cache", "--output-format", n) for n in FORMATS]
    assert "hardcoded-secret" in recalled[0].out and token not in recalled[0].out
    assert not any(token.encode() in path.read_bytes() for path in repo.home.rglob("*.sqlite*"))


@pytest.mark.parametrize("change", CHANGES)
def test_any_change_is_seen(repo, scans, monkeypatch, change):
    repo.write(PROJECT)
    monkeypatch.setenv("VIRTUAL_ENV", str(repo.root.parent / "first"))
    before = repo.findings()
    assert repo.findings() == before and len(scans) == 1
    CHANGES[change](repo, monkeypatch)
    assert repo.findings() == repo.findings("--no-cache") != before


def test_each_request_has_its_own_result(repo, scans):
    repo.write(ONE_OF_EACH)
    config = repo.home / "lint.toml"
    for select, count in (('["go", "rust"]', 2), ('["go"]', 1)):
        config.write_text(f"select = {select}\n")
        assert len(repo.findings("--config", str(config))) == count
    assert [len(repo.findings(*words)) for words in ([], ["src"], ["--ignore=go"])] == [4, 1, 3]


def test_a_result_that_rests_on_the_clock_is_not_recalled(repo, scans):
    repo.write({"app.py": "# TODO: handle refunds\n"})
    assert repo.places("stale-todo") == []
    repo.git("add", "-A")
    repo.git("commit", "-q", "-m", "old", "--date", "2020-03-04T12:00:00Z")
    assert repo.places("stale-todo") == ["app.py:1"]


def test_recall_loads_no_rule_and_still_notices_a_new_plugin(repo, monkeypatch):
    site = repo.home / "site"
    site.mkdir()
    monkeypatch.setenv("PYTHONPATH", str(site))
    repo.write({"jobs.py": SWALLOW})
    time.sleep(2.1)  # Until the file has settled.
    repo.spawn("check")
    command = [sys.executable, "-X", "importtime", "-m", "vglint", "check"]
    recalled = subprocess.run(command, capture_output=True, text=True)
    assert "swallowed-error" in recalled.stdout
    assert "vglint.index.last_result" in recalled.stderr and "tree_sitter" not in recalled.stderr

    repo.write({site / "house-1.dist-info/METADATA": "Name: house\nVersion: 1\n"})
    repo.write({site / "house-1.dist-info/entry_points.txt": "[vglint.checks]\nhouse = nowhere\n"})
    assert "plugin `house` failed to load" in repo.spawn("check").err
