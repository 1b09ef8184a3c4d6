"""`vglint discard`, in throwaway repositories."""

import os
import random
import shlex
import shutil
import stat

import pytest

from vglint.journal.database import state_folder


@pytest.fixture
def dirty(repo):
    repo.commit({".gitignore": ".env\n", "a.py": "old\n", "src/b.py": "old\n", "gone.py": "old\n"})
    repo.write({"a.py": "staged\n", "added.py": "new\n"})
    repo.git("add", "-A")
    repo.write({"a.py": "edited\n", "src/b.py": "edited\n", "new/*.bin": b"\0\xff", ".env": "A=1"})
    (repo.root / "gone.py").unlink()
    return repo


def commands_in(result):
    assert (result.status, result.err) == (0, "")
    return [shlex.split(line) for line in result.out.splitlines() if line.startswith("  ")]


def confirmation(repo, *arguments):
    (command,) = commands_in(repo.vglint("discard", "--plan", *arguments))
    return command[1:]


def discard(repo, *arguments):
    return repo.vglint(*confirmation(repo, *arguments))


def copy_of(restoring):
    return state_folder() / "discarded" / restoring[-1]


def contents(repo):
    files = [p for p in repo.root.rglob("*") if p.is_file() and ".git" not in p.parts]
    return {str(path.relative_to(repo.root)): path.read_bytes() for path in files}


def test_the_plan_lists_each_path_and_changes_nothing(dirty):
    before = contents(dirty)
    assert dirty.vglint("discard", "--plan").out.splitlines()[:6] == [
        "restore  a.py (modified)",
        "delete   added.py (added)",
        "restore  gone.py (deleted)",
        "restore  src/b.py (modified)",
        "delete   new/*.bin (untracked)",
        "",
    ]
    assert contents(dirty) == before


def test_the_printed_command_brings_the_work_back(dirty):
    (dirty.root / "src/b.py").chmod(0o755)
    before, staged = contents(dirty), dirty.git("diff", "--cached")
    (restoring,) = commands_in(discard(dirty))
    assert dirty.git("status", "--short", "--ignored") == "!! .env"
    assert not (dirty.root / "new").exists()
    assert stat.S_IMODE(copy_of(restoring).stat().st_mode) == 0o700
    assert dirty.vglint(*restoring[1:]).status == 0
    assert contents(dirty) == before
    assert dirty.git("diff", "--cached") == staged
    assert os.access(dirty.root / "src/b.py", os.X_OK)


@pytest.mark.parametrize(
    "change",
    [
        lambda repo: repo.write({"a.py": "EDITED\n"}),
        lambda repo: repo.write({"later.py": ""}),
        lambda repo: repo.git("add", "src"),
        lambda repo: repo.git("commit", "-qm", "more"),
    ],
    ids=["content", "new file", "index", "head"],
)
def test_a_token_is_tied_to_its_plan(dirty, change):
    command = confirmation(dirty)
    change(dirty)
    before, result = contents(dirty), dirty.vglint(*command)
    assert (result.status, contents(dirty)) == (2, before)
    assert "--plan" in result.err


def test_ignored_files_go_only_on_request(dirty):
    assert dirty.vglint(*confirmation(dirty), "--include-ignored").status == 2
    discard(dirty, "--include-ignored")
    assert dirty.git("status", "--short", "--ignored") == ""


def test_paths_narrow_the_plan(dirty, monkeypatch):
    before = contents(dirty)
    monkeypatch.chdir(dirty.root / "src")
    discard(dirty, ".")
    assert contents(dirty) == before | {"src/b.py": b"old\n"}
    assert "outside the repository" in dirty.vglint("discard", "--plan", "../..").err


def test_links_out_of_the_repository_are_not_followed(repo):
    repo.commit({"src/b.py": "old\n"})
    repo.write({repo.home / "b.py": "private\n"})
    (repo.root / "src/b.py").unlink()
    (repo.root / "src").rmdir()
    (repo.root / "src").symlink_to(repo.home)
    (restoring, *_) = commands_in(discard(repo))
    assert (repo.home / "b.py").read_text() == "private\n"
    assert contents(repo) == {"src/b.py": b"old\n"}
    assert repo.attempt("tar", "-tf", copy_of(restoring) / "files.tar").out == "src\n"


def test_an_unlisted_file_in_the_way_is_not_lost(repo):
    repo.commit({".gitignore": ".env\n", "config": "old\n"})
    (repo.root / "config").unlink()
    repo.write({"config/.env": "A=1"})
    assert "`config/.env` is in the way" in repo.vglint("discard", "--plan").err


def test_before_the_first_commit_and_beside_another_repository(repo):
    repo.write({"a.py": "new\n", "other/b.py": "theirs\n"})
    repo.git("add", "a.py")
    repo.git("init", "-q", "other")
    assert "keep     other/" in repo.vglint("discard", "--plan").out
    discard(repo)
    assert (contents(repo), repo.git("ls-files")) == ({"other/b.py": b"theirs\n"}, "")


def test_nothing_is_discarded_if_no_copy_can_be_saved(dirty):
    dirty.write({dirty.home / ".local/state/vglint/discarded": ""})
    before = contents(dirty)
    assert (discard(dirty).status, contents(dirty)) == (2, before)


def test_a_clean_tree_has_no_token(repo):
    assert repo.vglint("discard", "--plan").out == "There is nothing to discard.\n"


def test_outside_git(folder):
    assert "not a git repository" in folder.vglint("discard", "--plan").err


NAMES = ("a", "b", "d", "d/a", "d/e", "d/e/f", "odd name*")


def state(repo):
    paths = [p for p in repo.root.rglob("*") if ".git" not in p.parts]
    links = {p: os.readlink(p) for p in paths if p.is_symlink()}
    files = {p: (p.read_bytes(), p.stat().st_mode) for p in paths if p not in links and p.is_file()}
    return links, files, repo.git("ls-files", "-s"), repo.git("status", "-s", "-uall")


def disturb(repo, chance):
    path = repo.root / chance.choice(NAMES)
    for place in (*reversed(path.parents[: len(path.relative_to(repo.root).parts) - 1]), path):
        if place.is_symlink() or place.is_file():
            place.unlink()
    shutil.rmtree(path, ignore_errors=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    if (kind := chance.randrange(4)) == 0:
        path.symlink_to("nowhere")
    elif kind > 1:
        path.write_bytes(chance.choice([b"", b"one \n", b"\0two", b"three\r\n"]))
        path.chmod(chance.choice([0o644, 0o755, 0o600]))
    if how := chance.choice(["", "", "-A", "-N"]):
        repo.git("add", how, ".")


@pytest.mark.parametrize("seed", range(12))
def test_any_work_comes_back_exactly(repo, seed):
    chance = random.Random(seed)
    repo.commit({"a": "old\n", "d/a": "old\n", "d/e/f": "old\n"})
    repo.write({"always": "new\n"})
    for _ in range(6):
        disturb(repo, chance)
    before = state(repo)
    (restoring,) = commands_in(discard(repo))
    assert repo.git("status", "-s") == ""
    assert repo.vglint(*restoring[1:]).err == ""
    assert state(repo) == before


def test_restoring_spares_newer_work(dirty):
    (restoring,) = commands_in(discard(dirty))
    dirty.write({"src/b.py": "newer\n"})
    before = state(dirty)
    assert "`src/b.py` holds newer work" in dirty.vglint(*restoring[1:]).err
    assert "not a whole copy" in dirty.vglint("discard", "--restore", "none").err
    assert state(dirty) == before


def test_a_copy_of_format_1_is_restored(repo):
    repo.commit({"a.py": "old\n"})
    repo.git("mv", "a.py", "b.py")
    before = state(repo)
    (restoring,) = commands_in(discard(repo))
    (copy_of(restoring) / "copy.json").unlink()
    assert repo.vglint(*restoring[1:]).status == 0
    assert state(repo) == before
