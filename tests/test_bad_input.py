"""Files as people really save them, and files that are not source at all."""

import os

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.samples import ONE_OF_EACH, SWALLOW, SWALLOW_RULE
from tests.sandbox import CHECKOUT
from tests.txtar import read_txtar

SAVED_AS = {
    "bom": lambda text, comment: b"\xef\xbb\xbf" + text.encode(),
    "crlf": lambda text, comment: text.replace("\n", "\r\n").encode(),
    "cr": lambda text, comment: text.replace("\n", "\r").encode(),
    "latin-1": lambda text, comment: f"{text}{comment} café\n".encode("latin-1"),
    "no final newline": lambda text, comment: text.rstrip("\n").encode(),
}


def unread(project):
    found = project.findings("--select", "unread-file")
    return {f["filename"]: f["message"] for f in found if f["rule"] == "unread-file"}


@pytest.mark.parametrize("form", SAVED_AS)
def test_saved_forms_give_the_same_findings(repo, form):
    repo.write(ONE_OF_EACH)
    clean = repo.findings()
    save = SAVED_AS[form]
    repo.write({n: save(t, "#" if n.endswith("py") else "//") for n, t in ONE_OF_EACH.items()})
    assert len(clean) == len(ONE_OF_EACH)
    assert repo.findings() == clean


@pytest.mark.parametrize(
    "name", ["my jobs/é ü.py", "日本/a.py", "-dash.py", 'a"b\n.py', "\udce9.py"]
)
def test_unusual_paths(repo, name):
    repo.write({name: SWALLOW})
    assert repo.places(SWALLOW_RULE) == [f"{name}:4"]
    assert repo.spawn("check").status == 1


def test_what_cannot_be_read_is_named_and_the_rest_checked(repo):
    repo.write(
        {
            "jobs.py": SWALLOW,
            "binary.py": b"\x7fELF\0\0",
            "wide.py": SWALLOW.encode("utf-16"),
            "huge.py": "x = 1\n" * 400_000,
            "bundle.js": "var a=function(b){return b};" * 500,
            "logo.png": b"\x89PNG\0",
            "data.json": "[" + "1," * 1_100_000 + "1]",
        }
    )
    for link, target in {"dangling.py": "nowhere", "loop.py": "loop.py", "up": "."}.items():
        (repo.root / link).symlink_to(target)
    os.mkfifo(repo.root / "pipe.py")
    reasons = unread(repo)
    assert sorted(reasons) == [
        "binary.py",
        "bundle.js",
        "dangling.py",
        "huge.py",
        "loop.py",
    ]
    assert "max-file-size" in reasons["huge.py"]
    assert "minified" in reasons["bundle.js"]
    assert repo.places(SWALLOW_RULE) == ["jobs.py:4", "wide.py:4"]
    assert "5 files not read" in repo.vglint("check", "--ignore", "unread-file").out


def test_size_limit_is_configurable(repo):
    repo.write({"jobs.py": SWALLOW, "vglint.toml": "max-file-size = 30"})
    assert list(unread(repo)) == ["jobs.py"]


def test_parse_past_its_deadline_is_named_and_not_cached(repo):
    repo.write({"jobs.py": SWALLOW + "x = 1\n" * 5000, "vglint.toml": "parse-timeout = 1e-9"})
    assert "took too long" in unread(repo)["jobs.py"]
    repo.write({"vglint.toml": ""})
    assert repo.places(SWALLOW_RULE) == ["jobs.py:4"]


@pytest.mark.parametrize(
    ("name", "statement"),
    [
        ("jobs.py", "x = %s"),
        ("rows.ts", "const x = %s;"),
        ("loop.go", "var x = %s"),
        ("src/lib.rs", "const X: u8 = %s;"),
    ],
)
def test_deep_nesting(repo, name, statement):
    repo.write({name: ONE_OF_EACH[name] + statement % ("(" * 100_000 + "1" + ")" * 100_000) + "\n"})
    result = repo.spawn("check")
    assert (result.status, result.err) == (1, "")
    assert result.out.endswith("1 warning, 1 note; 1 file partly read.\n")


@pytest.mark.parametrize("output_format", ["full", "concise", "json"])
def test_control_characters_never_reach_the_terminal(repo, output_format):
    source = SWALLOW.replace("Exception:", "Exception:  # TODO \x1b]0;x\x07\x9b\u202e")
    repo.write({"a\x1b[2J.py": source})
    out = repo.vglint("check", "--output-format", output_format).out
    assert SWALLOW_RULE in out
    assert not set(out) & set("\x1b\x07\x9b\u202e")


SOURCES = sorted(
    (name.rpartition(".")[2], text)
    for case in (CHECKOUT / "fixtures").glob("*/*.txtar")
    for name, text in read_txtar(case)[1].items()
    if name.endswith((".py", ".rs", ".go", ".ts", ".tsx", ".js")) and 0 < len(text) < 3000
)
CUTS = st.tuples(st.sampled_from(SOURCES), st.integers(0, 3000), st.integers(1, 60))


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(CUTS, min_size=30, max_size=30))
def test_half_written_code_crashes_no_rule(repo, cuts):
    for number, ((suffix, text), start, length) in enumerate(cuts):
        start %= len(text)
        repo.write({f"src/cut{number}.{suffix}": text[:start] + text[start + length :]})
    result = repo.vglint("check", "--select", "all", "--ignore", "stale-todo")
    assert (result.status in (0, 1), result.err) == (True, "")
