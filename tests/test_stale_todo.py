SOURCE = """\
# TODO: handle refunds
x = 1  # FIXME(ana) rounding
# TODO(#412): tracked, so fine
# The TODO list lives in the wiki.
text = "# TODO: not a comment"
"""


def commit_long_ago(repo, files):
    repo.write(files)
    repo.git("add", "-A")
    repo.git("commit", "-q", "-m", "old", "--date", "2020-03-04T12:00:00Z")


def test_only_old_untracked_comments_are_stale(repo):
    commit_long_ago(repo, {"app.py": SOURCE})
    repo.commit({"app.py": "# TODO: committed today\n" + SOURCE})
    repo.write({"app.py": "# TODO: not committed\n" + (repo.root / "app.py").read_text()})
    repo.write({"new.py": SOURCE})
    assert repo.places("stale-todo") == ["app.py:3", "app.py:4"]
    assert "since 2020-03-04" in repo.vglint("check", "--select", "stale-todo").out


def test_runs_only_when_named(repo):
    commit_long_ago(repo, {"app.py": SOURCE})
    assert repo.findings() == []
    assert repo.findings("--select", "residue") == []


def test_silent_outside_git(folder):
    folder.write({"app.py": SOURCE})
    assert folder.places("stale-todo") == []
