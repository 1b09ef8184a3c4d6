import os

import pytest
from hypothesis import settings

from tests.sandbox import Sandbox
from tests.stand_in_judge import KEY, stand_in

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty project outside git, with a throwaway home and a cleared environment."""
    home, root = tmp_path / "home", tmp_path / "project"
    home.mkdir()
    root.mkdir()
    (home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n")
    for name in set(os.environ) - {"PATH", "PYTEST_CURRENT_TEST"}:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.chdir(root)
    return Sandbox(root, home)


@pytest.fixture
def repo(folder):
    """The same, as a git repository with no commit yet."""
    folder.git("init", "-q", "-b", "main", "--template=")
    return folder


@pytest.fixture(autouse=True)
def _no_real_judge(monkeypatch):
    """With no address, a request fails before it opens a socket."""
    monkeypatch.setattr("vglint.judge.asking.ENDPOINT", "nowhere:")


@pytest.fixture
def judge(folder, monkeypatch):
    """A stand-in for the judge, and a key to it. Only this process knows its address."""
    with stand_in() as server:
        monkeypatch.setattr("vglint.judge.asking.ENDPOINT", server.url)
        monkeypatch.setenv("TYPESAFE_API_KEY", KEY)
        yield server


@pytest.fixture(autouse=True)
def _no_settled_files(monkeypatch):
    """Otherwise a slow machine would recall a result where a quick one scans again."""
    monkeypatch.setattr("vglint.snapshot.stamps._SETTLING_NANOSECONDS", 10**15)
