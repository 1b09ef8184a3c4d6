"""`vglint init`, and the detection of packages behind it."""

import os
import sys

import pytest

from tests.samples import ANY, ANY_RULE

SHELL_HOOK = '#!/bin/bash -eu\n{ echo "$(basename "$0") $#"; cat; } >> "$HOME/log"\nexit 0\n'
PYTHON_HOOK = f"""\
#!{sys.executable}
import os, sys
open(os.path.expanduser("~/log"), "a").write(f"NAME {{len(sys.argv) - 1}}\\n" + sys.stdin.read())
"""
HUSKY_STUB = '#!/bin/sh\nsh -e "$(dirname "$0")/../$(basename "$0")" "$@"\n'


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"go.mod": "module shop\n"}, "./: test with `go test ./...`, build with `go build -o"),
        ({"Cargo.toml": "[workspace]\n"}, "`cargo test --workspace`, build with `cargo check"),
        ({"pyproject.toml": "[tool.pytest]\n", "uv.lock": ""}, "./: test with `uv run pytest`\n"),
        ({"setup.py": "", "tests/test_a.py": "import unittest\n"}, "unittest discover -s tests`"),
        ({"site/manage.py": ""}, "site/: test with `python manage.py test`"),
        (
            {"pnpm-lock.yaml": "", "web/package.json": '\ufeff{"scripts": {"test": "vitest"}}'},
            "web/: test with `pnpm run test`\n",
        ),
        (
            {"package.json": '{"packageManager": "yarn@4.1.0"}', "tsconfig.json": "{}"},
            "./: build with `yarn run tsc --noEmit`",
        ),
        ({"a.py": "", "b.py": "", "c.js": ""}, "python (2 files), typescript (1 file)\nWould"),
        ({"testdata/go.mod": "", "package.json": "{broken"}, "none that vglint reads\nWould"),
    ],
)
def test_detection(folder, files, expected):
    folder.write(files)
    assert expected in folder.vglint("init", "--dry-run").out


def test_dry_run_and_second_run_change_nothing(repo):
    fresh = files_in(repo.root)
    assert "Would install the pre-push hook" in repo.vglint("init", "--dry-run").out
    assert files_in(repo.root) == fresh

    assert repo.vglint("init").status == 0
    done = files_in(repo.root)
    assert b"\nversion = 1\n" in done[repo.root / "vglint.toml"]
    assert repo.vglint("check").status == 0
    assert "already runs vglint" in repo.vglint("init").out
    assert files_in(repo.root) == done


@pytest.mark.parametrize(
    "config", [{"vglint.toml": "not toml"}, {"pyproject.toml": "[tool.vglint]\n"}], ids=str
)
def test_config_is_neither_overwritten_nor_shadowed(folder, config):
    folder.write(config)
    before = files_in(folder.root)
    assert "Keeping the config" in folder.vglint("init").out
    assert files_in(folder.root) == before


def lay_hook(repo, style, name):
    hooks = repo.root / ".git/hooks"
    if style == "python":
        repo.script(hooks / name, PYTHON_HOOK.replace("NAME", name))
    elif style == "link":
        repo.script(repo.root / name, SHELL_HOOK.replace('$(basename "$0")', name))
        hooks.mkdir(exist_ok=True)
        (hooks / name).symlink_to(f"../../{name}")
    elif style == "husky":
        repo.git("config", "core.hooksPath", ".husky/_")
        repo.script(repo.root / ".husky/_" / name, HUSKY_STUB)
        repo.write({f".husky/{name}": SHELL_HOOK.partition("\n")[2]})
    else:
        repo.git("config", "core.hooksPath", "our hooks")
        repo.script(repo.root / "our hooks" / name, SHELL_HOOK)


@pytest.mark.parametrize("style", ["hooks-path", "python", "link", "husky"])
def test_existing_hooks_still_run_with_their_input(repo, style):
    repo.git("init", "-q", "--bare", str(repo.home / "remote"))
    for name in ("pre-commit", "pre-push"):
        lay_hook(repo, style, name)
    assert repo.vglint("init").status == 0
    assert repo.vglint("init").out.count("already runs vglint") == 2

    assert "no findings" in repo.attempt("git", "commit", "--allow-empty", "-m", "first").err
    repo.git("push", "-q", str(repo.home / "remote"), "main:side")
    assert (repo.home / "log").read_text().splitlines() == [
        "pre-commit 0",
        "pre-push 2",
        f"refs/heads/main {repo.git('rev-parse', 'HEAD')} refs/heads/side {'0' * 40}",
    ]
    assert "deletes" in repo.attempt("git", "push", repo.home / "remote", ":side").err


def test_a_moved_hook_keeps_its_name_and_its_neighbours(repo):
    script = '#!/bin/sh\ncase $0 in */pre-commit) . "$(dirname "$0")/steps";; esac\n'
    repo.script(repo.root / "tools/hook", script)
    repo.write({".git/hooks/steps": 'touch "$HOME/ran"\n'})
    (repo.root / ".git/hooks/pre-commit").symlink_to("../../tools/hook")
    assert repo.vglint("init").status == 0
    assert repo.attempt("git", "commit", "--allow-empty", "-m", "first").status == 0
    assert (repo.home / "ran").exists()


def test_switched_off_hook_stays_off(repo):
    repo.write({".git/hooks/pre-commit": "#!/bin/sh\nexit 1\n"})
    repo.vglint("init")
    assert repo.attempt("git", "commit", "--allow-empty", "-m", "first").status == 0
    assert (repo.root / ".git/hooks.before-vglint/pre-commit").exists()


def test_hook_survives_the_pre_commit_framework_reinstalling(repo):
    repo.commit({".pre-commit-config.yaml": "repos: []\n"})
    install = (sys.executable, "-m", "pre_commit", "install")
    repo.attempt(*install)
    assert "pre-commit.legacy" in repo.vglint("init").out
    repo.attempt(*install)
    repo.write({"rows.ts": ANY})
    repo.git("add", "rows.ts")
    refused = repo.attempt("git", "commit", "-m", "bad")
    assert (refused.status, ANY_RULE in refused.err) == (1, True)


def test_linked_worktree(repo, monkeypatch):
    repo.commit({"web/rows.ts": ""})
    repo.git("worktree", "add", "-q", str(repo.home / "linked"))
    repo.root = repo.home / "linked"
    monkeypatch.chdir(repo.root / "web")
    assert "Wrote ../vglint.toml" in repo.vglint("init").out
    repo.write({"web/rows.ts": ANY})
    refused = repo.attempt("git", "commit", "-am", "bad")
    assert (refused.status, "web/rows.ts:1" in refused.err) == (1, True)


@pytest.mark.parametrize("case", ["shared", "off"])
def test_hooks_that_cannot_be_joined_safely_are_left_alone(repo, case):
    repo.write({"vglint.toml": ""})
    where = ["--global", "core.hooksPath", "~/hooks"]
    repo.git("config", *(where if case == "shared" else ["core.hooksPath", os.devnull]))
    before = files_in(repo.root.parent)
    result = repo.vglint("init")
    assert result.status == 1
    assert "have it run `vglint git-hook pre-push`" in result.err
    assert files_in(repo.root.parent) == before
