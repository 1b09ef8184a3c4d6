"""`vglint gc`."""

import gzip
import json
import os
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from tests.journals import log, remark
from vglint.index.cache import cache_folder
from vglint.journal import archive
from vglint.journal.database import journal_path


def query(text, *values):
    with closing(sqlite3.connect(journal_path())) as journal, journal:
        return journal.execute(text, values).fetchall()


def archived():
    packs = (path.read_bytes() for path in archive.archive_folder().glob("*.jsonl.gz"))
    events = [json.loads(line) for pack in packs for line in gzip.decompress(pack).splitlines()]
    return sorted(events, key=lambda event: event["id"])


def age(days, *paths):
    for path in paths:
        os.utime(path, (time.time() - days * 86400,) * 2)


@pytest.fixture
def history(folder, monkeypatch):
    """Five old events, in three batches, with a recent one among them."""
    monkeypatch.setattr(archive, "BATCH", 2)
    log(folder.root, remark("old", text="é"), days=100, times=3)
    log(folder.root, remark("recent"), days=80)
    log(folder.root, days=95, times=2)


def test_with_nothing_to_do_nothing_is_made(folder):
    assert folder.vglint("gc").out == "There is nothing to clear away.\n"
    assert not journal_path().parent.exists()


def test_old_events_move_to_private_archives(folder, history):
    said = folder.vglint("gc", "--dry-run").out
    assert said.startswith("archive  5 events") and not archive.archive_folder().exists()
    assert said.startswith(folder.vglint("gc").out)
    assert [event["id"] for event in archived()] == [1, 2, 3, 5, 6]
    assert archived()[2]["remarks"] == [remark("old", text="é")._asdict()]
    assert (query("SELECT id FROM event"), query("SELECT event FROM remark")) == ([(4,)], [(4,)])
    assert {path.stat().st_mode & 0o777 for path in archive.archive_folder().iterdir()} == {0o600}


@pytest.mark.parametrize("syncs", range(6))
def test_a_run_that_is_cut_short_loses_and_doubles_nothing(folder, history, monkeypatch, syncs):
    allowed = iter(range(syncs))

    def fsync(_):
        if next(allowed, None) is None:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        assert folder.vglint("gc").status == 130
    kept = {event["id"] for event in archived()} | {id for (id,) in query("SELECT id FROM event")}
    assert kept == {1, 2, 3, 4, 5, 6}
    assert folder.vglint("gc").status == 0
    assert [event["id"] for event in archived()] == [1, 2, 3, 5, 6]
    assert len([*archive.archive_folder().iterdir()]) == 3


def test_a_slower_run_does_not_overwrite_a_quicker_one(folder, history, monkeypatch):
    compress = gzip.compress

    def overtaken(data, compresslevel):
        monkeypatch.setattr(gzip, "compress", compress)
        monkeypatch.setattr(archive, "BATCH", 10)
        folder.vglint("gc")
        return compress(data, compresslevel)

    monkeypatch.setattr(gzip, "compress", overtaken)
    assert "another `vglint gc`" in folder.vglint("gc").err
    assert [event["id"] for event in archived()] == [1, 2, 3, 5, 6]


def test_idle_sessions_and_stale_caches_go(folder):
    log(folder.root)
    for session, slot, days in (("over", "a", 31), ("long", "a", 60), ("long", "b", 1)):
        query("INSERT INTO state VALUES (?, ?, ?, '')", session, slot, time.time() - days * 86400)
    caches = {"a-new": 20, "a-old": 21, "b-only": 31, "c-one": 0, "c-two": 1}
    for name, days in caches.items():
        folder.write({cache_folder() / f"{name}.sqlite": ""})
        age(days, cache_folder() / f"{name}.sqlite")
    assert folder.vglint("gc").status == 0
    assert query("SELECT session FROM state") == [("long",), ("long",)]
    assert sorted(path.stem for path in cache_folder().iterdir()) == ["a-new", "c-one", "c-two"]


def test_a_worktree_goes_only_if_it_is_an_agents_and_idle_clean_and_merged(repo, monkeypatch):
    repo.commit({"a.py": "", ".gitignore": ".env\nnode_modules\ntarget\nv\n", "yarn.lock": ""})
    repo.git("config", "status.showUntrackedFiles", "no")
    reasons = {
        "edited": "uncommitted",
        "untracked": "uncommitted",
        "secret": "`.env`, which git ignores",
        "named": "`data/target/`, which git ignores",
        "stray": "`target/labels.csv`",
        "nested": "`node_modules/fork/.git`",
        "editable": "`v/src`",
        "detached": "only its reflog",
        "overlooked": "overlook",
        "ahead": "not merged",
        "locked": "locked",
        "bisecting": "under way",
        "fresh": "used lately",
        "heard": "used lately",
        "occupied": "a process",
    }
    trees = {name: repo.root / ".claude/worktrees" / name for name in ("done", *reasons)}
    trees |= {"codex": repo.home / ".codex/worktrees/1/shop", "users": repo.home / "mine"}
    for name, path in trees.items():
        repo.git("worktree", "add", "-q", "-b", name, str(path))
    written = {"done": "node_modules/x/a.js", "untracked": "b.py", "secret": ".env"}
    written |= {"edited": "a.py", "overlooked": "a.py", "named": "data/target/labels.csv"}
    written |= {"stray": "target/labels.csv", "nested": "node_modules/fork/.git/HEAD"}
    written |= {"editable": "v/src/a.py"}
    made = ("target/CACHEDIR.TAG", "target/debug/a", "v/pyvenv.cfg", "v/lib/a.py")
    repo.write({trees[name] / path: "" for name in ("done", "stray", "editable") for path in made})
    for step in ("checkout -q --detach", "commit --allow-empty -m lone", "checkout -q detached"):
        repo.git("-C", trees["detached"], *step.split())
    repo.write({trees[name] / path: "work" for name, path in written.items()})
    repo.git("-C", trees["overlooked"], "update-index", "--assume-unchanged", "a.py")
    repo.git("-C", trees["ahead"], "commit", "--allow-empty", "-m", "work")
    repo.git("-C", trees["bisecting"], "bisect", "start")
    repo.git("worktree", "lock", trees["locked"])
    age(8, *(repo.root / ".git/worktrees").rglob("*"), *trees.values())
    age(6, repo.root / ".git/worktrees/fresh/index")
    log(trees["heard"], days=6)
    monkeypatch.chdir(trees["occupied"])

    result = repo.vglint("gc")
    assert (result.status, result.err) == (0, "")
    assert [name for name, path in trees.items() if not path.exists()] == ["done", "codex"]
    said = dict(line.split(": ") for line in result.out.splitlines() if line.startswith("keep"))
    said = {Path(subject).name: reason for subject, reason in said.items()}
    assert [name for name, reason in reasons.items() if reason not in said[name]] == []
    assert repo.git("branch", "--list", "done")


def test_worktrees_are_found_through_the_journal(repo, monkeypatch):
    repo.commit()
    tree = repo.root / ".claude/worktrees/done"
    repo.git("worktree", "add", "-q", "--detach", str(tree))
    age(3, tree, *(repo.root / ".git/worktrees").rglob("*"))
    log(repo.root)
    monkeypatch.chdir(repo.home)
    assert "remove" in repo.vglint("gc", "--dry-run", "--worktree-days", "2").out
    assert tree.exists()
    repo.vglint("gc", "--worktree-days", "2")
    assert not tree.exists()
