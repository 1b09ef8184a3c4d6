"""--staged and --base, in the states that real repositories get into."""

import subprocess

import pytest

from tests.samples import ANY, ANY_RULE, SWALLOW, SWALLOW_RULE
from vglint.snapshot.git import IgnoreRules, Repository


def staged(repo):
    return [finding["filename"] for finding in repo.findings("--staged")]


def test_staged_reads_the_index_not_the_working_copy(repo):
    repo.commit({"jobs.py": "x = 1\n", "rows.ts": ""})
    repo.write({"jobs.py": SWALLOW})
    repo.git("add", "jobs.py")
    repo.write({"jobs.py": "x = 2\n", "rows.ts": ANY, "untracked.ts": ANY})
    assert staged(repo) == ["jobs.py"]
    assert "except Exception" in repo.vglint("check", "--staged").out


def test_staged_obeys_the_index_that_git_names(repo, monkeypatch):
    repo.commit({"rows.ts": ""})
    repo.write({"rows.ts": ANY})
    assert staged(repo) == []
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/other-index")
    repo.git("add", "rows.ts")
    assert staged(repo) == ["rows.ts"]


def test_an_intended_file_is_not_an_empty_one(repo):
    repo.commit({"app.py": "from tax import net\n"})
    repo.write({"tax.py": "net = 1\n"})
    repo.git("add", "-N", "tax.py")
    assert staged(repo) == []


@pytest.mark.parametrize("flags", [["--staged"], ["--base", "HEAD"]])
def test_before_the_first_commit_everything_is_new(repo, flags):
    repo.write({"é dir/rows.ts": ANY})
    repo.git("add", "-A")
    assert repo.places(ANY_RULE, *flags) == ["é dir/rows.ts:1"]


def diverge(repo):
    """`main` gains a finding after `topic` has left it. Ends on `topic`."""
    repo.commit({"README": "shop\n"})
    repo.git("branch", "topic")
    repo.commit({"rows.ts": ANY})
    repo.git("checkout", "-q", "topic")
    repo.commit({"jobs.py": SWALLOW})


def test_base_compares_with_the_merge_base_and_needs_no_checkout(repo):
    diverge(repo)
    assert [f["rule"] for f in repo.findings("--base", "main")] == [SWALLOW_RULE]
    assert [f["rule"] for f in repo.findings("--base", "topic", "--head", "main")] == [ANY_RULE]


def test_a_merge_introduces_only_what_neither_parent_had(repo):
    diverge(repo)
    repo.git("merge", "-q", "--no-commit", "main")
    assert staged(repo) == []
    assert [f["rule"] for f in repo.findings("--base", "main")] == [SWALLOW_RULE]
    repo.write({"cells.ts": "export let cell: any;\n"})
    repo.git("add", "-A")
    assert staged(repo) == ["cells.ts"]


def test_linked_worktree(repo, monkeypatch):
    repo.commit({"jobs.py": SWALLOW})
    repo.git("worktree", "add", "-q", "../linked")
    repo.root = repo.root.parent / "linked"
    monkeypatch.chdir(repo.root)
    repo.write({"rows.ts": ANY})
    repo.git("add", "-A")
    assert staged(repo) == ["rows.ts"]


def test_submodules_are_not_entered_and_imports_into_them_are_unknown(repo):
    repo.commit({"package.json": "{}"})
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{repo.git('rev-parse', 'HEAD')},lib")
    repo.write({"app.ts": 'export { tax } from "./lib/tax";\nexport { fee } from "./fee";\n'})
    repo.git("add", "app.ts")
    assert repo.places("phantom-import", "--staged") == ["app.ts:2"]


def test_sha256_repository(folder):
    folder.git("init", "-q", "--object-format=sha256")
    folder.commit({"jobs.py": SWALLOW})
    folder.commit({"rows.ts": ANY})
    assert [f["rule"] for f in folder.findings("--base", "HEAD~1")] == [ANY_RULE]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--base", "mian"], "git has no commit `mian`"),
        (["--base=--output=x"], "git has no commit"),
        (["--base", ""], "empty"),
        (["--base", "main", "--head", "nope"], "git has no commit `nope`"),
        (["--head", "main"], "--head needs --base"),
        (["--staged", "--base", "main"], "not allowed"),
    ],
)
def test_bad_revisions_are_named(repo, flags, message):
    repo.commit()
    result = repo.vglint("check", *flags)
    assert (result.status, message in result.err) == (2, True)


def test_a_shallow_clone_is_told_the_fix(repo, monkeypatch):
    diverge(repo)
    clone = repo.root.parent / "shallow"
    command = ["git", "clone", "-q", "--depth=1", "--no-single-branch", repo.root.as_uri(), clone]
    subprocess.run(command, check=True)
    monkeypatch.chdir(clone)
    assert "fetch-depth: 0" in repo.vglint("check", "--base", "origin/main").err
    assert "did you mean `origin/main`?" in repo.vglint("check", "--base", "main").err


def test_outside_git_there_is_no_change(folder):
    result = folder.vglint("check", "--staged")
    assert (result.status, "not in a git repository" in result.err) == (2, True)


def test_one_process_answers_for_many_ignored_paths(repo):
    repo.write({".gitignore": "*.py\n!kept.py\nbuilt/\n", "real/a.txt": ""})
    (repo.root / "link").symlink_to("real")
    rules = IgnoreRules(Repository.around(repo.root))
    paths = ["a.py", "kept.py", "link/a.py", "built/a b.ts", "../a.py", "a.ts", "é\n.py"]
    assert list(filter(rules.cover, paths)) == ["a.py", "built/a b.ts", "é\n.py"]
