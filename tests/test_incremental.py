"""However a project came to be as it is, its findings are the same."""

from unittest.mock import patch

from hypothesis import HealthCheck, given, settings

from tests.projects import histories, typed_histories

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
