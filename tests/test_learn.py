import json

import pytest

from tests.hooks import Agent, decision
from tests.journals import log, remark
from tests.sandbox import CHECKOUT
from tests.test_project_rules import FILE, rule
from vglint.model.toml_text import load_toml


def signals(folder, *options):
    found = json.loads(folder.vglint("learn", "--json", *options).out)
    assert all(signal["next_step"] for signal in found)
    return [(signal["kind"], signal["subject"], signal["count"]) for signal in found]


def settled(name, outcome, times):
    keys = (f"{name}{outcome}{number}" for number in range(times))
    return [remark(f"finding-{outcome}", "record", name, "a.py", key) for key in keys]


def test_nothing_to_learn(folder):
    assert folder.vglint("learn").out.startswith("The journal has no events in this project")
    log(folder.root, remark("force-push", "deny"), times=4)
    assert folder.vglint("learn").out.startswith("Nothing recurs")


def test_signals_begin_at_their_thresholds(folder):
    log(
        folder.root,
        *settled("debug-print", "ignored", 3),
        *settled("debug-print", "suppressed", 2),
        *settled("stub-body", "fixed", 6),
        *settled("stub-body", "ignored", 5),
        *settled("fake-data", "ignored", 4),
        *settled("any-abuse", "fixed", 9),
    )
    log(folder.root, remark("force-push", "deny"), times=10, milliseconds=6000)
    for session in "abc":
        rework = remark("signal-rework", "record", "4", "a\x1b.py")
        log(folder.root, rework, remark("signal-unverified", "record", "1"), session=session)
    log(folder.root, remark("signal-stuck", "record", "1"), times=3)
    assert signals(folder) == [
        ("recurring-finding", "stub-body", 11),
        ("recurring-stop", "force-push", 10),
        ("slow-hooks", "", 10),
        ("noisy-rule", "debug-print", 5),
        ("rework", "a\x1b.py", 3),
        ("unverified", "", 3),
    ]
    told = folder.vglint("learn").out
    assert "noisy-rule debug-print: raised 5 times: 0 fixed, 3 ignored, 2 suppressed" in told
    assert "\x1b" not in told


def test_scope_and_age(folder):
    log(folder.root, remark("old", "ask"), times=5, days=40)
    log(folder.home, remark("elsewhere", "ask"), times=5)
    assert signals(folder) == []
    assert signals(folder, "--days", "50") == [("recurring-stop", "old", 5)]
    assert signals(folder, "--global") == [("recurring-stop", "elsewhere", 5)]


def test_a_rule_that_a_real_session_ignores_is_noisy(repo):
    repo.commit({FILE: rule()})
    agent = Agent(repo)
    agent.prompt()
    agent.write("a.rb", "".join(f"eval(x{number})\n" for number in range(5)))
    agent.stop()
    agent.stop(again=True)
    assert signals(repo) == [("noisy-rule", "no-eval", 5)]
    assert decision(agent.offer("vglint learn rule mine")) == "ask"


@pytest.mark.parametrize(
    ("language", "path", "bad", "good"),
    [
        ("ruby", "a.rb", "eval(\"é\\n'''\")", 'eval("a")'),
        ("bash", "a.sh", "set +e", "set -e"),
        ("java", "A.java", "System.exit(1);", "log.exit(1);"),
        ("typescript", "a.ts", "a == null", "a === null"),
    ],
)
def test_a_drafted_rule_flags_its_example(folder, language, path, bad, good):
    folder.write({path: f"{good}\n{bad}\n"})
    options = ("--language", language, "--bad", bad, "--good", good)
    assert folder.vglint("learn", "rule", "mine", *options).status == 0
    result = folder.vglint("learn", "verify")
    assert result.status == 0
    assert f"flags 1 place, of 1 file read\n  {path}:2:1: warning[mine]" in result.out


def test_a_blank_rule_is_added_to_what_is_there_and_flags_nothing(folder):
    standing = ("# ours\n" + rule()).replace("\n", "\r\n").rstrip()
    folder.write({FILE: standing, "a.py": "x = 1\n"})
    assert folder.vglint("learn", "rule", "mine").status == 0
    text = (folder.root / FILE).read_bytes().decode()
    assert text.startswith(standing)
    assert load_toml(text)["rules"]["mine"]["language"] == "python"
    assert folder.findings() == []
    result = folder.vglint("learn", "verify", "mine")
    assert (result.status, "it has no bad example" in result.out) == (1, True)


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("rule no-eval --language ruby", "already has a rule `no-eval`"),
        ("rule stub-body --language ruby", "that name is taken"),
        ("rule a]b --language ruby", "lower-case words"),
        ("rule mine", "--language GRAMMAR"),
        ("rule mine --language rubi", "did you mean `ruby`?"),
        ("rule mine --language ruby --bad f(", "not whole, valid ruby"),
        ("verify no-evil", "did you mean `no-eval`?"),
    ],
)
def test_bad_usage_writes_nothing(folder, words, complaint):
    folder.write({FILE: rule()})
    result = folder.vglint("learn", *words.split())
    assert (result.status, complaint in result.err) == (2, True)
    assert (folder.root / FILE).read_text() == rule()


def test_verify_names_each_example_that_fails(folder):
    examples = rule(bad=["eval(x)", "exec(x)"], good=["a.eval(x)", "f("])
    folder.write({FILE: examples, "vglint.toml": 'ignore = ["no-eval"]', "a.rb": "\neval(x)\n"})
    result = folder.vglint("learn", "verify", "--json")
    [report] = json.loads(result.out)
    assert result.status == 1
    assert [problem.partition(" (call")[0] for problem in report["problems"]] == [
        "bad example 2 is not flagged; its tree is (program",
        "good example 1 is flagged, at line 1, column 1",
        "good example 2 is not whole, valid ruby",
    ]
    assert report["flags"] == [{"filename": "a.rb", "row": 2, "column": 1}]


def test_the_documented_rule_holds(folder):
    page = (CHECKOUT / "docs/learning.md").read_text(encoding="utf-8")
    folder.write({FILE: page.split("```toml\n")[1].split("```")[0]})
    assert "its examples hold (1 bad, 2 good)" in folder.vglint("learn", "verify").out
