"""No file is called clean without having been read."""

import os

import pytest

from tests.hooks import Agent, decision, said
from tests.test_redaction import TOKEN

PHANTOM = "import flask_auth_magic\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("Main.java", f'String t = "{TOKEN}";\n'),
        ("nb.ipynb", f'{{"cells": [{{"source": ["T = \'{TOKEN}\'"]}}]}}'),
        ("prod.env", f"GH_TOKEN={TOKEN}\r\n".encode("utf-16")),
        ("big.json", f'{{"t": "{TOKEN}", "p": "{"a " * 1_200_000}"}}'),
        ("app.js", f'var t="{TOKEN}";' + "if(a){b()};var c=1;" * 200),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_staged_token_fails_the_commit_and_is_not_shown(repo, name, content):
    repo.write({name: content})
    repo.git("add", "-A")
    result = repo.vglint("check", "--staged")
    assert result.status == 1 and "hardcoded GitHub token" in result.out
    assert TOKEN not in result.out


def test_an_agent_cannot_write_a_token_into_a_document(repo):
    assert decision(Agent(repo).propose("NOTES.md", f"Use {TOKEN}\n")) == "deny"


def test_a_change_names_what_was_not_read_but_a_scan_passes_over_data(repo):
    repo.commit()
    repo.write({"keys.db": b"\0\1", "logo.png": b"\0\1", "notes.md": "Fine.\n"})
    assert repo.places("unread-file", "--base", "HEAD") == ["keys.db:1"]
    assert repo.places("unread-file") == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_manifest_is_read_however_it_was_saved(repo, encoding):
    repo.write({"requirements.txt": "requests==2.0\r\n".encode(encoding)})
    repo.write({"app.py": f"import requests\n{PHANTOM}"})
    assert repo.places("phantom-import") == ["app.py:2"]


@pytest.mark.parametrize("flags", [(), ("--staged",)])
def test_a_config_that_git_ignores_is_read(repo, flags):
    repo.write({".gitignore": "vglint.toml\n", "requirements.txt": "rich\n", "app.py": PHANTOM})
    repo.git("add", "-A")
    assert repo.vglint("check", *flags).status == 1
    repo.write({"vglint.toml": 'ignore = ["phantom-import"]\n'})
    assert repo.vglint("check", *flags).status == 0


def test_an_installed_file_that_keeps_its_size_and_time_is_read_again(repo):
    types = repo.root / "node_modules/till/index.d.ts"
    repo.write({"package.json": '{"dependencies": {"till": "1"}}', types: "export const one: 1;\n"})
    repo.write({"node_modules/till/package.json": "{}", "a.ts": 'import { one } from "till";\n'})
    assert repo.places("phantom-symbol") == []
    before = types.stat()
    types.write_text("export const two: 1;\n")
    os.utime(types, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert repo.places("phantom-symbol") == ["a.ts:1"]


def test_a_project_is_checked_under_a_home_that_git_ignores_whole(folder, monkeypatch):
    folder.root = folder.home / "shop"
    folder.write({"requirements.txt": "rich\n", "../.gitignore": "*\n"})
    folder.git("init", "-q", "..")
    monkeypatch.chdir(folder.root)
    agent = Agent(folder)
    assert decision(agent.propose("app.py", f'TOKEN = "{TOKEN}"\n')) == "deny"
    assert "phantom-import" in said(agent.write("app.py", PHANTOM))
    assert folder.places("phantom-import", "app.py") == ["app.py:1"]
