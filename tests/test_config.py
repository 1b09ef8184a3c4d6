import pytest

from tests.samples import LOOP, LOOP_RULE, SWALLOW, SWALLOW_RULE


@pytest.fixture
def project(repo):
    repo.write({"loop.go": LOOP, "old/jobs.py": SWALLOW})
    return repo


def rules(project, *flags):
    return [finding["rule"] for finding in project.findings(*flags)]


@pytest.mark.parametrize(
    "files",
    [
        {"vglint.toml": 'version = 1\nignore = ["go"]'},
        {"vglint.toml": '\ufeffignore = ["go"]\r\n'},
        {"vglint.toml": '[tool.vglint]\nignore = ["go"]'},
        {"pyproject.toml": '[tool.vglint]\nignore = ["go"]'},
        {"vglint.toml": 'ignore = ["go"]', "pyproject.toml": '[tool.vglint]\nselect = ["go"]'},
        {"vglint.toml": 'select = ["residue"]'},
        {"vglint.toml": 'exclude = ["*.go"]'},
        {"vglint.toml": 'extend-exclude = ["./loop.go"]'},
        {"vglint.toml": 'per-file-ignores = { "*.go" = ["GO-08"] }'},
        {"vglint.toml": '[[overrides]]\npaths = ["*.go"]\nroles = ["generated"]'},
        {"vglint.toml": 'select = []\n[[overrides]]\npaths = ["old"]\nextend-select = ["all"]'},
    ],
)
def test_ways_to_leave_one_finding(project, files):
    project.write(files)
    assert rules(project) == [SWALLOW_RULE]


def test_flags_beat_the_config(project):
    project.write({"vglint.toml": 'ignore = ["defer-in-loop"]\nexclude = ["old"]'})
    assert rules(project) == []
    assert rules(project, "--select", LOOP_RULE) == [LOOP_RULE]
    assert rules(project, "--exclude", "other") == [SWALLOW_RULE]
    assert rules(project, "--isolated") == [LOOP_RULE, SWALLOW_RULE]


def test_override_cannot_bring_back_what_flags_drop(project):
    project.write({"vglint.toml": '[[overrides]]\npaths = ["old"]\nextend-select = ["residue"]'})
    assert rules(project, "--select", LOOP_RULE) == [LOOP_RULE]


def test_named_config_replaces_the_projects(project):
    project.write({"vglint.toml": "select = []", "ci/strict.toml": 'select = ["go"]'})
    assert rules(project, "--config", "ci/strict.toml") == [LOOP_RULE]
    assert "absent.toml: No such file" in project.vglint("check", "--config", "absent.toml").err


def test_severity_and_fail_on(project):
    config = 'fail-on = "error"\nseverity = { swallowed-error = "note", all = "error" }'
    project.write({"vglint.toml": config})
    assert [finding["severity"] for finding in project.findings()] == ["error", "note"]
    assert project.vglint("check").status == 1
    assert project.vglint("check", "old").status == 0


def test_empty_roles_make_a_test_folder_production(repo):
    repo.write({"testing/a.py": SWALLOW, "vglint.toml": '[[overrides]]\npaths=["*"]\nroles=[]'})
    assert repo.places(SWALLOW_RULE) == ["testing/a.py:4"]


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ("extend_select = []", ["`extend_select`", "`extend-select`"]),
        ('ignore = ["stub-bodies"]', ["`ignore`", "`stub-bodies`", "`stub-body`"]),
        ('select = "go"', ["`select`", "`array`"]),
        ('fail-on = "warn"', ["`fail-on`", "`warning`"]),
        ("max-file-size = 0", ["`max-file-size`"]),
        ("[rules.file-to-long]", ["`file-too-long`"]),
        ("[rules.file-too-long]\nmax = 1", ["`rules.file-too-long`", "`max-lines`"]),
        ('[rules.file-too-long]\nmax-lines = "9"', ["`rules.file-too-long.max-lines`", "`int`"]),
        ('[[overrides]]\npath = ["a"]', ["`overrides[0]`", "`paths`"]),
        ('[[overrides]]\npaths = ["a"]\nroles = ["tests"]', ["`test`"]),
        ("[[overrides]]\nignore = []", ["`overrides[0]`", "`paths`"]),
        ("version = 2\nnew-key = 1", ["`version`", "upgrade"]),
        ("select = [", ["invalid TOML"]),
        ('select = ["go"]'.encode("utf-16-le"), ["UTF-8"]),
    ],
)
def test_bad_config_names_the_file_the_key_and_the_fix(project, config, words):
    project.write({"vglint.toml": config})
    result = project.vglint("check")
    assert (result.status, result.out) == (2, "")
    assert [word for word in ["vglint.toml", *words] if word not in result.err] == []


def test_broken_pyproject_without_our_table_does_not_stop_the_scan(project):
    project.write({"pyproject.toml": "[project"})
    assert LOOP_RULE in rules(project)


def test_config_below_the_root_is_not_silently_ignored(project):
    project.write({"old/vglint.toml": "select = []"})
    assert "old/vglint.toml is not read" in project.vglint("check").err
