"""Flags, formats and exit codes of `vglint check`, and `vglint rule`."""

import json
import os
import pty
import subprocess
import sys

import pytest

from tests.samples import LOOP, LOOP_RULE, ONE_OF_EACH, SWALLOW, SWALLOW_RULE

LONG = "x = 1\n" * 401


def rules_of(findings):
    return sorted({finding["rule"] for finding in findings})


def test_clean_project_exits_zero(repo):
    repo.write({"app.py": "x = 1\n"})
    result = repo.vglint("check")
    assert (result.status, result.out, result.err) == (0, "Checked 1 file: no findings.\n", "")


def test_full_format_shows_the_line_a_caret_and_help(repo):
    repo.write({"loop.go": LOOP})
    result = repo.vglint("check")
    heading, line, caret, related, advice, blank, closing = result.out.splitlines()
    assert result.status == 1
    assert heading.startswith("loop.go:5:3: warning[defer-in-loop] ")
    assert line == " 5 |         defer file.Close()"
    assert caret.index("^") == line.index("defer")
    assert related.startswith("   = loop.go:4: ")
    assert advice.startswith("   = help: ")
    assert (blank, closing) == ("", "Checked 1 file: 1 warning.")


def test_concise_format_has_one_line_a_finding(repo):
    repo.write(ONE_OF_EACH)
    lines = repo.vglint("check", "--output-format", "concise").out.splitlines()
    assert [line.split(":")[0] for line in lines] == [*sorted(ONE_OF_EACH), "Checked 4 files"]


def test_json_counts_columns_in_characters(repo):
    repo.write({"rows.ts": 'export const [é, b]: [string, any] = ["🙂", 1];\n'})
    (finding,) = repo.findings()
    assert finding["location"] == {"row": 1, "column": 31}
    assert finding["end_location"] == {"row": 1, "column": 34}
    assert " ".join(finding) == (
        "rule severity message help filename location end_location cell related fix fingerprint"
    )


def test_fingerprints_are_unique_and_survive_moved_lines(repo):
    repo.write({"jobs.py": SWALLOW + SWALLOW})
    before = [finding["fingerprint"] for finding in repo.findings("--select", SWALLOW_RULE)]
    repo.write({"jobs.py": "import os\n\n" + SWALLOW + SWALLOW})
    after = [finding["fingerprint"] for finding in repo.findings("--select", SWALLOW_RULE)]
    assert before == after
    assert len(set(before)) == 2


@pytest.mark.parametrize(
    ("files", "flags", "status"),
    [
        ({"long.py": LONG}, [], 0),
        ({"long.py": LONG}, ["--fail-on", "note"], 1),
        ({"loop.go": LOOP}, ["--fail-on", "error"], 0),
        ({"loop.go": LOOP}, ["--exit-zero"], 0),
        ({"loop.go": LOOP}, ["--exit-zero", "--select", "nothing"], 2),
        ({}, ["missing.py"], 2),
        ({}, ["--jobs", "0"], 2),
        ({}, ["--no-such-flag"], 2),
        ({}, ["-"], 2),
    ],
)
def test_exit_status(repo, files, flags, status):
    repo.write(files)
    assert repo.vglint("check", *flags).status == status


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--select", "go"], [LOOP_RULE]),
        (["--select", "GO-08"], [LOOP_RULE]),
        (["--select", "go", "--select", "residue"], [LOOP_RULE, SWALLOW_RULE]),
        (["--select", "go", "--extend-select", SWALLOW_RULE], [LOOP_RULE, SWALLOW_RULE]),
        (["--ignore", "rust, typescript,residue"], [LOOP_RULE]),
        (["--select", LOOP_RULE, "--ignore", "go"], [LOOP_RULE]),
        (["--select", "go", "--ignore", LOOP_RULE], []),
        (["--select", "all", "--ignore", "rust,typescript,go"], [SWALLOW_RULE]),
    ],
)
def test_selection(repo, flags, expected):
    repo.write(ONE_OF_EACH)
    assert rules_of(repo.findings(*flags)) == expected


def test_unknown_rule_suggests_the_nearest(repo):
    assert "did you mean `defer-in-loop`?" in repo.vglint("check", "--select", "defer-loop").err


def test_statistics(repo):
    repo.write({"a.go": LOOP, "b/b.go": LOOP, "jobs.py": SWALLOW})
    flags = ["--statistics", "--select", f"{LOOP_RULE},{SWALLOW_RULE}"]
    assert repo.vglint("check", *flags).out.splitlines()[:2] == [
        "     2  warning  defer-in-loop",
        "     1  warning  swallowed-error",
    ]
    assert repo.findings(*flags)[0] == {"rule": LOOP_RULE, "severity": "warning", "count": 2}


def test_output_file(repo):
    repo.write({"loop.go": LOOP})
    result = repo.vglint("check", "--output-format", "json", "-o", "out/found.json")
    assert (result.status, result.out) == (1, "")
    assert rules_of(json.loads((repo.root / "out/found.json").read_text())) == [LOOP_RULE]


def test_unwritable_output_file_is_named(repo):
    repo.write({"loop.go": LOOP})
    result = repo.vglint("check", "-o", "loop.go/found.txt")
    assert result.status == 2
    assert "loop.go" in result.err


@pytest.mark.parametrize("name", ["jobs.py", "new/folder/jobs.py"])
def test_standard_input_stands_in_for_the_file(repo, name):
    repo.write({"jobs.py": "x = 1\n", "loop.go": LOOP})
    result = repo.spawn("check", "--stdin-filename", name, stdin=SWALLOW)
    assert result.out.startswith(f"{name}:4:5: warning[swallowed-error]")
    assert "except Exception:" in result.out
    assert "loop.go" not in result.out


def on_terminal(*arguments):
    ours, theirs = pty.openpty()
    subprocess.run([sys.executable, "-m", "vglint", *arguments], stdout=theirs, timeout=60)
    try:
        return os.read(ours, 65536).decode()
    finally:
        os.close(ours)
        os.close(theirs)


def test_colour_is_for_terminals_without_no_color(repo, monkeypatch):
    repo.write({"loop.go": LOOP})
    assert "\x1b[" in on_terminal("check")
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b[" not in on_terminal("check")


def test_help_shows_examples(repo):
    assert "examples:" in repo.spawn("--help").out
    assert "vglint check src/" in repo.spawn("check", "--help").out


def test_rule_command(repo):
    assert "  defer-in-loop " in repo.vglint("rule").out
    assert repo.vglint("rule", "GO-08").out.startswith("# defer-in-loop\n")
    missing = repo.vglint("rule", "stub")
    assert missing.status == 2
    assert "`stub-body`" in missing.err
