"""`vglint git-hook` and the hook for the pre-commit framework, with the real tools."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
import yaml

from tests.samples import ANY, ANY_RULE, SWALLOW, SWALLOW_RULE
from tests.sandbox import CHECKOUT

CRATE = {"core/Cargo.toml": '[package]\nname = "core"\n', "core/src/lib.rs": "pub fn a() {}\n"}
# One child leaves the process group, and another is orphaned inside it.
HANGING_BUILD = f"""\
'{sys.executable}' -c 'import os, time; os.setsid(); time.sleep(60)' &
echo $$ $! $(sleep 60 >/dev/null & echo $!) > "$HOME/pids"
echo started
wait
"""


@pytest.fixture
def cargo(repo, monkeypatch):
    """Stages a crate, and gives a way to put a script in the place of cargo."""
    monkeypatch.setenv("PATH", f"{repo.home}{os.pathsep}{os.environ['PATH']}")
    repo.write(CRATE)
    repo.git("add", "-A")
    return lambda body: repo.script(repo.home / "cargo", f"#!/bin/sh\n{body}\n")


def assert_build_has_ended(repo):
    for pid in map(int, (repo.home / "pids").read_text().split()):
        try:
            assert psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            continue


def test_commit_is_judged_by_what_it_introduces(repo):
    repo.commit({"old.py": SWALLOW, "rows.ts": "", "argparse.py": "open('ran', 'w')\n"})
    repo.vglint("init")
    repo.write({"rows.ts": ANY})

    refused = repo.attempt("git", "commit", "-am", "bad")
    assert refused.status == 1
    assert ANY_RULE in refused.err and SWALLOW_RULE not in refused.err
    assert not (repo.root / "ran").exists()

    repo.git("add", "vglint.toml")
    assert repo.attempt("git", "commit", "-m", "good").status == 0


def test_slow_check_fails_and_says_so(repo):
    repo.git("config", "vglint.checkTimeout", "0.001")
    result = repo.vglint("git-hook", "pre-commit")
    assert result.status == 1
    assert "the staged check timed out after 0.001 s" in result.err


@pytest.mark.parametrize("value", ["soon", "0", "-1", "nan"])
def test_bad_limit_is_named(repo, value):
    repo.git("config", "--", "vglint.checkTimeout", value)
    result = repo.vglint("git-hook", "pre-commit")
    assert (result.status, "vglint.checkTimeout" in result.err) == (2, True)


def test_builds_run_only_when_the_user_asks_and_only_where_touched(repo, cargo, monkeypatch):
    cargo('echo "$(basename "$PWD") $1 [$GIT_INDEX_FILE]" >> "$HOME/log"; exit 1')
    repo.commit({"other/Cargo.toml": "", "other/src/lib.rs": ""})
    repo.git("rm", "-q", "core/src/lib.rs")
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/index")
    assert repo.vglint("git-hook", "pre-commit").status == 0
    assert not (repo.home / "log").exists()

    repo.git("config", "vglint.build", "true")
    result = repo.vglint("git-hook", "pre-commit")
    assert result.status == 1
    assert "`cargo check --quiet` in core/ failed" in result.err
    assert (repo.home / "log").read_text() == "core check []\n"


def test_slow_build_fails_and_leaves_no_process(repo, cargo):
    cargo(HANGING_BUILD)
    repo.git("config", "vglint.build", "true")
    repo.git("config", "vglint.buildTimeout", "1")
    result = repo.spawn("git-hook", "pre-commit")
    assert result.status == 1
    assert "timed out after 1 s, during `cargo check --quiet`" in result.err
    assert_build_has_ended(repo)


def test_ending_the_hook_ends_its_build(repo, cargo):
    cargo(HANGING_BUILD)
    repo.write({"vglint.toml": 'ignore = ["checker-error"]\n'})
    repo.git("add", "vglint.toml")
    repo.git("config", "vglint.build", "true")
    command = [sys.executable, "-m", "vglint", "git-hook", "pre-commit"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as hook:
        assert "started\n" in hook.stdout
        hook.terminate()
        hook.communicate(timeout=30)
    assert hook.returncode == 128 + signal.SIGTERM
    assert_build_has_ended(repo)


@pytest.fixture
def pushed(repo):
    """Two commits, on two branches and a tag of a bare remote."""
    repo.git("init", "-q", "--bare", str(repo.home / "remote"))
    repo.git("remote", "add", "origin", str(repo.home / "remote"))
    repo.commit({"a": "1"})
    repo.commit({"a": "2"})
    repo.git("push", "-q", "origin", "main", "main:side", "main~:refs/tags/v1")
    repo.vglint("init")
    return repo


@pytest.mark.parametrize(
    ("refspec", "reason"),
    [
        ("+main~:side", "refs/heads/side: not a fast-forward"),
        (":side", "refs/heads/side: this push deletes"),
        ("+main:refs/tags/v1", "refs/tags/v1: this push moves"),
    ],
)
def test_push_that_loses_history_is_refused_until_overridden(pushed, refspec, reason):
    before = pushed.git("ls-remote", "origin")
    push = ("push", "origin", "main:refs/heads/new", refspec)

    refused = pushed.attempt("git", *push)
    assert refused.status == 1
    assert reason in refused.err and "git -c vglint.allowRewrite=true push" in refused.err
    assert pushed.git("ls-remote", "origin") == before

    pushed.git("-c", "vglint.allowRewrite=true", *push)
    assert pushed.git("ls-remote", "origin") != before


def test_the_push_hook_can_be_limited_to_branches_or_left_out(pushed):
    pushed.vglint("init", "--push-branches", "main", "release/*")
    pushed.git("push", "-q", "origin", "+main~:side")
    assert pushed.attempt("git", "push", "origin", "+main~:main").status == 1
    assert pushed.attempt("git", "push", "origin", "+main:refs/tags/v1").status == 1

    pushed.vglint("init", "--no-push-hook")
    pushed.git("push", "-q", "origin", "+main~:main")
    (hook := pushed.root / ".git/hooks/pre-push").unlink()
    pushed.vglint("init")
    assert not hook.exists()
    assert "switched off" in pushed.vglint("doctor").out


def test_push_over_unfetched_commits_is_refused(pushed):
    remote = ("-C", str(pushed.home / "remote"))
    theirs = pushed.git(*remote, "commit-tree", "-p", "main", "-m", "theirs", "main^{tree}")
    pushed.git(*remote, "update-ref", "refs/heads/main", theirs)
    assert "commits that you lack" in pushed.attempt("git", "push", "-f", "origin", "main").err


def test_fast_forwards_and_new_refs_pass(pushed):
    pushed.git("commit", "--allow-empty", "--no-verify", "-m", "two words")
    pushed.git("push", "origin", "main", "main^{/two words}:refs/heads/new", "main:refs/tags/v2")
    assert pushed.git("ls-remote", "origin").count(pushed.git("rev-parse", "main")) == 3
    assert pushed.attempt("git", "push", "origin", "main").status == 0


def test_pre_commit_framework(repo, monkeypatch):
    """The hook runs from this environment, since building its own needs the network."""
    manifest = CHECKOUT / ".pre-commit-hooks.yaml"
    (hook,) = yaml.safe_load(manifest.read_text(encoding="utf-8"))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    assert shutil.which("vglint")
    config = {"repos": [{"repo": "local", "hooks": [hook | {"language": "system"}]}]}
    repo.commit({".pre-commit-config.yaml": yaml.dump(config), "old.py": SWALLOW})

    def pre_commit(*arguments):
        return repo.attempt(sys.executable, "-m", "pre_commit", *arguments)

    def verdict(result):
        return result.status, [r for r in (ANY_RULE, SWALLOW_RULE) if r in result.out + result.err]

    assert pre_commit("validate-manifest", manifest).status == 0
    assert pre_commit("install").status == 0
    repo.write({"old.py": SWALLOW + "\n\nLIMIT = 1\n"})
    assert verdict(repo.attempt("git", "commit", "-am", "good")) == (0, [])

    repo.write({"rows.ts": ANY})
    repo.git("add", "rows.ts")
    assert verdict(repo.attempt("git", "commit", "-m", "bad")) == (1, [ANY_RULE])
    assert verdict(pre_commit("run", "vglint", "--all-files")) == (1, [ANY_RULE, SWALLOW_RULE])
    assert verdict(pre_commit("run", "--files", "old.py")) == (1, [SWALLOW_RULE])

    repo.git("commit", "--no-verify", "-m", "bad")
    assert verdict(pre_commit("run", "--from-ref", "HEAD~2", "--to-ref", "HEAD")) == (1, [ANY_RULE])
