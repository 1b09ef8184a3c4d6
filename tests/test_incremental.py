"""However a project came to be as it is, its findings are the same."""

import os
import shutil
from contextlib import closing
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.projects import histories, typed_histories
from vglint.config.request import Request
from vglint.config.schema import Config
from vglint.snapshot.project import ProjectFinder
from vglint.workspace.scope import Scope
from vglint.workspace.workspace import Workspace

QUICK = settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])


@QUICK
@given(histories() | typed_histories())
def test_warm_scan_equals_a_cold_one(repo, trees):
    for tree in trees:
        repo.become(tree)
        assert repo.findings() == repo.findings("--no-cache")


@QUICK
@given(histories())
def test_one_file_gets_the_findings_that_a_whole_scan_gives_it(repo, trees):
    repo.become(trees[0])
    whole = repo.findings()
    assert [one for path in sorted(trees[0]) for one in repo.findings(path)] == whole


@QUICK
@given(histories() | typed_histories())
def test_a_change_gets_the_findings_that_looking_everywhere_gives(repo, trees):
    def every_other_file(change):
        changed = {edit.after for edit in change.files}
        return [file for file in change.after.own_files if file not in changed]

    repo.become(trees[0])
    for tree in trees[1:]:
        repo.commit()
        repo.become(tree)
        with patch("vglint.engine.compare.affected_files", every_other_file):
            exhaustive = repo.findings("--base", "HEAD", "--no-cache")
        assert repo.findings("--base", "HEAD") == exhaustive


INVENTED = "import json\nimport tally\n\nDATA = json.parse(tally.total)\n"
SITE = ".venv/lib/python3.11/site-packages"


def toggle(path, text):
    def step(repo):
        if (repo.root / path).exists():
            (repo.root / path).unlink()
        else:
            repo.write({path: text})

    step.__name__ = f"toggle {path}"
    return step


def empty_a_folder(repo):
    shutil.rmtree(repo.root / "fresh", ignore_errors=True)
    (repo.root / "fresh/inner").mkdir(parents=True)


def check_out_the_last_commit_but_one(repo):
    repo.commit()
    repo.git("checkout", "-q", "--detach", "HEAD~")


def save_with_the_same_size_and_time(repo):
    if (path := repo.root / "extra.py").exists():
        status, text = path.stat(), path.read_text()
        path.write_text(text.replace("parse", "loads") if "parse" in text else INVENTED)
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


UPSETS = [
    toggle("extra.py", INVENTED),
    toggle("fresh/inner/extra.py", INVENTED),
    toggle(".gitignore", "extra.py\n"),
    toggle("fresh/.gitignore", "*\n"),
    toggle(".git/info/exclude", "fresh/\n"),
    toggle(".gitattributes", "fresh/** linguist-vendored\n"),
    toggle("vglint.toml", 'exclude = ["extra.py"]\nignore = ["undefined-name"]\n'),
    toggle("requirements.txt", "tally\n"),
    toggle(f"{SITE}/tally.py", "count = 1\n"),
    empty_a_folder,
    check_out_the_last_commit_but_one,
    save_with_the_same_size_and_time,
]


@pytest.mark.parametrize("has_settled", [True, False])
@settings(QUICK, max_examples=15)
@given(trees=histories() | typed_histories(), data=st.data())
def test_a_lasting_workspace_equals_a_cold_one(repo, monkeypatch, has_settled, trees, data):
    if has_settled:
        monkeypatch.setattr("vglint.snapshot.stamps._SETTLING_NANOSECONDS", 5 * 10**6)
    repo.become(trees[0])
    repo.commit({".venv/pyvenv.cfg": "", f"{SITE}/other.py": ""})
    edits = [lambda repo, tree=tree: repo.become(tree) for tree in trees[1:]]
    steps = data.draw(st.lists(st.sampled_from([*UPSETS, *edits, *edits]), min_size=5, max_size=8))
    project = ProjectFinder()(repo.root)
    with closing(Workspace(project, os.environ, is_lasting=True)) as lasting:
        for step in [empty_a_folder, *steps]:
            step(repo)
            for scope in (Scope(), Scope(base="HEAD")):
                with closing(Workspace(project, os.environ)) as cold:
                    request = Request(flags=Config(ignore=["checker-error"]))
                    expected = cold.check(request, scope).result.findings
                assert lasting.check(request, scope).result.findings == expected
            lasting.save()
