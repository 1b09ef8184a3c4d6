"""The rules of vglint-rules.toml, in scans, changes and hooks."""

import json

import pytest

from tests.hooks import Agent, decision, said
from vglint.syntax.queries import Query

FILE = "vglint-rules.toml"
NO_EVAL = '((call method: (identifier) @name) @finding (#eq? @name "eval"))'


def rule(query=NO_EVAL, language="ruby", name="no-eval", **more):
    table = {"language": language, "query": query, "message": "Runs text", "help": "parse it"}
    lines = (f"{key} = {json.dumps(value)}\n" for key, value in (table | more).items())
    return f"[rules.{name}]\n" + "".join(lines)


def test_a_rule_reads_files_that_nothing_else_does(folder):
    token = "ghp_" + "aB3dE5gH7jK9mN1pQ2sT4vW6yZ8bC0eF2hJ4"
    code = f'\ufeffputs "eval(x)"\r\né = eval("{token}")\r\nevaluate(x)\r\n'
    folder.write({FILE: rule(), "a.rb": code, "a.py": "eval(1)\n", "vendor/b.rb": "eval(x)\n"})
    [found] = folder.findings("--select", "project")
    assert (found["rule"], found["filename"], found["help"]) == ("no-eval", "a.rb", "parse it")
    assert found["location"] == {"row": 2, "column": 5}
    shown = folder.vglint("check").out
    assert "é = eval(" in shown
    assert token not in shown


def test_settings_and_comments_apply(folder):
    config = '[[overrides]]\npaths = ["hot/"]\nseverity = { project = "error" }\n'
    config += '[per-file-ignores]\n"old/" = ["no-eval"]\n'
    files = dict.fromkeys(("hot/a.rb", "old/a.rb", "tests/a.rb", "out/a.rb"), "eval(x)\n")
    files["a.rb"] = "# vglint: ignore[no-eval] trusted\neval(x)\nx # vglint: ignore[no-eval]\n"
    folder.write({FILE: rule(skip=["test"], paths=["*", "!/out/*"]), "vglint.toml": config} | files)
    assert [(f["rule"], f["severity"], f["filename"]) for f in folder.findings()] == [
        ("unused-suppression", "warning", "a.rb"),
        ("no-eval", "error", "hot/a.rb"),
    ]
    assert folder.findings("--ignore", "project,residue", "old", "a.rb") == []
    assert folder.findings("--isolated") == []


def test_rules_are_read_beside_a_named_config(folder):
    lua = rule('((identifier) @finding (#eq? @finding "load"))', "lua")
    code = "-- vglint: ignore[no-eval] trusted\nload(a)\nload(b)\n"
    folder.write({"ci/lint.toml": "", f"ci/{FILE}": lua, "a.lua": code})
    assert folder.places("no-eval", "--config", "ci/lint.toml") == ["a.lua:3"]


def test_typescript_means_its_whole_family(folder):
    files = dict.fromkeys(("a.ts", "b.tsx", "c.mjs"), "delete a.b;\n")
    folder.write({FILE: rule('(unary_expression "delete") @finding', "typescript")} | files)
    assert folder.places("no-eval") == ["a.ts:1", "b.tsx:1", "c.mjs:1"]


def test_it_has_a_manual_and_a_sarif_entry(folder):
    folder.write({FILE: rule(bad="eval(x)", good=["parse(x)\x1b"]), "a.rb": "eval(x)\n"})
    assert "no-eval" in folder.vglint("rule").out
    page = folder.vglint("rule", "no-eval").out
    assert "Languages: ruby" in page
    assert "## Good\n\n```ruby\nparse(x)\\x1b\n```" in page
    [run] = json.loads(folder.vglint("check", "--output-format", "sarif").out)["runs"]
    assert run["tool"]["driver"]["rules"][run["results"][0]["ruleIndex"]]["id"] == "no-eval"


def test_matches_are_cached_by_content_and_query(folder, monkeypatch):
    folder.write({FILE: rule(), "a.rb": "eval(x)\nexec(x)\n"})
    assert folder.places("no-eval") == ["a.rb:1"]
    with monkeypatch.context() as patched:
        patched.delattr(Query, "spans")
        folder.write({FILE: rule(message="Reworded")})
        assert [found["message"] for found in folder.findings()] == ["Reworded"]
    folder.write({FILE: rule(NO_EVAL.replace("eval", "exec"))})
    assert folder.places("no-eval") == ["a.rb:2"]


@pytest.mark.parametrize(
    ("predicate", "rows"),
    [
        ('(#eq? @finding "a")', [1, 2]),
        ("(#eq? @finding @value)", [1]),
        ("(#not-eq? @finding @value)", [2, 3]),
        ('(#any-of? @value "b" "c")', [2, 3]),
        ('(#not-any-of? @value "b" "c") ; (#eq? @value "z")\n', [1]),
        (r'(#match? @finding "^\w\\d$") (#not-match? @value "[;)\"]")', [3]),
    ],
)
def test_predicates(folder, predicate, rows):
    query = f"(assignment left: (_) @finding right: (_) @value) {predicate}"
    folder.write({FILE: rule(query, "python"), "a.py": "a = a\na = b\nx1 = c\n"})
    assert folder.places("no-eval") == [f"a.py:{row}" for row in rows]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (rule(language="rubi"), "no-eval.language`: unknown grammar `rubi`; did you mean `ruby`?"),
        (rule("\n (cal) @finding"), "no-eval.query`: line 2, column 3: unknown ruby node `cal`"),
        (rule("(call metod: (_)) @finding"), "field `metod`; did you mean `method`?"),
        (rule("(call) @finding (call"), "line 1, column 22: it ends too soon"),
        (rule("(self) @finding\n(nil) @x"), "line 2, column 1: mark the node to report"),
        (rule(""), "mark the node to report"),
        (rule('((nil) @finding (#mach? @finding "a"))'), "column 17: unknown predicate `mach?`"),
        (rule('((nil) @finding (#match? @finding "("))'), "column 17: missing )"),
        (rule('((nil) @finding (#eq? @it "a"))'), "no capture `@it`"),
        (rule("((nil) @finding (#eq? @finding))"), 'write it as `(#eq? @capture "text")`'),
        (rule("(ERROR) @finding", "elm"), "no-eval.files`: say which files are elm"),
        (rule(mesage="x"), "`rules.no-eval`: unknown key `mesage`"),
        (rule(name="stub-body"), "that name is taken"),
        (rule(name="No_Eval"), "lower-case words"),
        ("version = 2\n", "this vglint reads format 1"),
        ("rules = { a = 1 }\n", "`rules.a`: expected `table`"),
    ],
)
def test_a_bad_rule_is_named_with_its_place(folder, text, complaint):
    folder.write({FILE: text})
    result = folder.vglint("check", "--no-cache")
    assert result.status == 2
    assert result.err.startswith(f"vglint: error: {FILE}: ")
    assert complaint in result.err


@pytest.mark.parametrize(
    ("query", "code", "complaint"),
    [
        ('((identifier) @finding (#match? @finding "^(a|aa)+$"))', "a" * 80 + "b", "ran past"),
        ("(list (_) @finding (_) @b (_) @c (string))", f"[{'1,' * 300}]", "its query"),
    ],
    ids=["pattern", "siblings"],
)
def test_a_slow_query_is_stopped_and_reported(folder, query, code, complaint):
    files = {f"m{number}.py": code for number in range(4)}
    folder.write({FILE: rule(query, "python"), "vglint.toml": "parse-timeout = 0.03"} | files)
    result = folder.vglint("check", "--select", "project")
    assert result.status == 2
    first, *_, last = result.err.splitlines()
    assert "`no-eval` crashed on m0.py" in first
    assert complaint in first
    assert "m3.py: it was not run" in last


def test_a_change_is_judged_by_the_rules_from_before(repo):
    repo.commit({FILE: rule(), "a.rb": "eval(old)\n"})
    repo.become({"vglint.toml": "", "a.rb": "eval(new)\nif x\n  eval( old )\nend\n"})
    found = repo.findings("--base", "HEAD", "a.rb")
    assert [(one["rule"], one["location"]["row"]) for one in found] == [("no-eval", 1)]


def test_a_change_may_add_a_rule_with_its_suppressions(repo):
    repo.commit({"vglint.toml": "", "a.py": "eval(x)\n"})
    python = rule("(call) @finding", "python")
    repo.write({FILE: python, "a.py": "eval(x)  # vglint: ignore[no-eval] trusted\n"})
    assert repo.findings("--base", "HEAD") == []


def test_hooks_deny_advise_and_protect_the_file(repo):
    no_exec = rule(NO_EVAL.replace("eval", "exec"), name="no-exec")
    repo.commit({FILE: rule(severity="error") + no_exec, "a.rb": "eval(old)\n"})
    agent = Agent(repo)
    agent.prompt()
    refusal = agent.propose("a.rb", "eval(old)\neval(new)\n")
    assert decision(refusal) == "deny"
    assert "parse it (a.rb:2: Runs text) [no-eval]" in said(refusal)
    before, after = agent.write("a.rb", "exec(x)\neval(old)\n")
    assert before == {}
    assert "[no-exec]" in said(after)
    assert decision(agent.propose(FILE, "")) == "ask"
    assert decision(agent.offer(f"rm {FILE}")) == "ask"
    repo.write({FILE: ""})
    assert "[no-exec]" in said(agent.stop())
