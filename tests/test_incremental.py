"""However a project came to be as it is, its findings are the same."""

from hypothesis import HealthCheck, given, settings

from tests.projects import histories

QUICK = settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])


@QUICK
@given(histories())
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
